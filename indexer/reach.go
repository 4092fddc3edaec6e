package indexer

import (
	"cmp"

	"bd-explore/query/answer"
)

// describeReach adds to a status where bd sends the project's beads, and the stores that the project names.
func (x *Indexer) describeReach(a *answer.Status) {
	project := cmp.Or(x.Store.Project, x.Store)
	if project != x.Store {
		a.Project = project.Dir
		a.Via = x.Store.Via
	}
	a.Reach = []answer.Reach{}
	for _, link := range project.Reach() {
		entry := answer.Reach{Store: link.Dir, Prefix: link.Prefix, Why: link.Why}
		if link.Err != nil {
			entry.Error = link.Err.Error()
			a.Problems = append(a.Problems, brokenLink(link, link.Err).Error()+"; correct or remove that")
		}
		a.Reach = append(a.Reach, entry)
	}
}
