package code

import (
	"maps"
	"slices"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/link"
)

// Unmerged returns, by id, those of the closed beads that pass keep whose work is only on other branches.
func (b Branches) Unmerged(keep func(id string) bool) (found []answer.Unmerged, err error) {
	ids := map[string]bool{}
	index := b.others.Commits
	for row := b.base + 1; int(row) < index.Len(); row++ {
		c := index.Commit(row)
		if c.CodeFiles == 0 || b.isSetAside(index.BranchOf(c)) {
			continue
		}
		for _, l := range b.others.Declared(c) {
			ids[l.Bead] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		if !keep(id) {
			continue
		}
		closed := b.beads.Bead(id)
		work := b.workApart(closed)
		if len(work) == 0 {
			continue
		}
		merged, err := b.wasMerged(id, work)
		if err != nil {
			return found, err
		}
		if merged {
			continue
		}
		u := answer.Unmerged{Ref: answer.RefOf(&closed.Card)}
		for _, c := range slices.Backward(work) {
			u.Commits = append(u.Commits, describe(c, index.BranchOf(c).Name))
		}
		u.Branch = u.Commits[0].Branch
		found = append(found, u)
	}
	return found, b.Err()
}

// isSetAside reports whether nobody means to merge a branch: its name says that it is
// a trial or a copy, or it is a whole line of work that HEAD has long left behind.
func (b Branches) isSetAside(branch commits.Branch) bool {
	const longestTopic = 50
	if branch.Length > longestTopic && branch.Tip.Time.AddDate(0, 0, answer.StaleDays).Before(b.head.Commits.Tip().Time) {
		return true
	}
	// Only the first word tells: fix/backup-restore is meant to be merged.
	kind := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(branch.Name), "main-"), "master-")
	if end := strings.IndexAny(kind, "/-_"); end >= 0 {
		kind = kind[:end]
	}
	return slices.Contains([]string{"poc", "spike", "prototype", "experiment", "experimental", "backup", "archive", "abandoned"}, kind)
}

// workApart returns the commits of a bead that was done, oldest first, unless HEAD has some of its own.
func (b Branches) workApart(done *bead.Bead) (work []*commits.Commit) {
	if done.Status != bead.Closed || done.Dropped() {
		return nil
	}
	ours, theirs := b.declared(&done.Card)
	if slices.ContainsFunc(ours, func(l link.Link) bool { return l.Commit.CodeFiles > 0 }) {
		return nil
	}
	for _, l := range theirs {
		if l.Commit.CodeFiles > 0 && !l.Commit.IsMerge() {
			work = append(work, l.Commit)
		}
	}
	return work
}

// wasMerged reports whether a later commit of HEAD's may have brought a bead's work, as a squash,
// a rebase or a rewrite. Any sign will do, and the cheapest are looked for first.
func (b Branches) wasMerged(id string, work []*commits.Commit) (bool, error) {
	head := b.head.Commits
	mayRepeat := func(c *commits.Commit) bool { return !c.OnlyBeads() && !c.Time.Before(work[0].AuthorTime) }
	isSign := func(l link.Link) bool { return mayRepeat(l.Commit) }
	isCited := func(id string) bool { return slices.ContainsFunc(b.head.CitedFor(id, nil), isSign) }
	if slices.ContainsFunc(append(b.beads.Graph.Descendants(id), id), isCited) {
		return true, nil
	}
	if slices.ContainsFunc(head.Titled(work[0].Subject), func(row commits.Row) bool { return mayRepeat(head.Commit(row)) }) {
		return true, nil
	}
	if arrived, err := b.hasArrived(work); arrived || err != nil {
		return arrived, err
	}
	return slices.ContainsFunc(b.workOn(id), isSign), nil
}
