package code

import (
	"maps"
	"slices"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/commits"
	"bd-explore/query/answer"
	"bd-explore/query/link"
)

// Work returns the commits that are tied to a bead, oldest first, each with its files outside .beads.
// It also returns the files of the whole bead, by their present paths and the most telling first.
func (c *Code) Work(id string) (links []answer.Link, files []string) {
	work := c.workOn(id)
	for _, l := range work {
		links = append(links, answerLink(l, codeFiles(c.head.Commits, l.Commit)))
	}
	return links, c.filesOf(id, work)
}

// workOn returns the links of a bead, oldest first. Left out are a commit that changed
// only .beads, one that the bead only refers back to, and a merge that its commits stand for.
func (c *Code) workOn(id string) []link.Link {
	links := c.head.OfBead(id, c.beads.FormerIDs(id))
	return inOrderOfWork(slices.DeleteFunc(links, func(l link.Link) bool { return l.Commit.OnlyBeads() || l.Later }))
}

// inOrderOfWork sorts links, which are in the order of their rows, by when their commits
// were written. It leaves out a merge that its commits stand for.
func inOrderOfWork(links []link.Link) (work []link.Link) {
	for _, l := range links {
		firstMerged := l.Commit.Row - commits.Row(l.Commit.Merged)
		if len(work) == 0 || work[len(work)-1].Commit.Row < firstMerged {
			work = append(work, l)
		}
	}
	slices.SortStableFunc(work, func(a, b link.Link) int { return a.Commit.AuthorTime.Compare(b.Commit.AuthorTime) })
	return work
}

// covers reports whether a commit that was written at some time belongs with the beads, which may be of the past.
func (c *Code) covers(written time.Time) bool {
	return !c.beads.State.At.Named() || c.beads.State.At == indexer.Now || !written.After(c.beads.State.Today)
}

// SaidFixed returns, by id, the live beads that a commit says it fixes or closes,
// each with the last such commit. One whose fix was reverted is left out.
func (c *Code) SaidFixed() map[string]answer.Link {
	fixed := map[string]answer.Link{}
	snap := c.beads.Latest().Snapshot
	for _, doc := range snap.Unclosed() {
		id := snap.ID(doc)
		l, found := c.head.Fixing(id, c.beads.FormerIDs(id))
		commit := l.Commit
		stands := found && c.covers(commit.AuthorTime) && c.head.Commits.RevertedBy(commit.Row) == nil
		if stands && snap.Card(doc).Live() && !c.isTakenBack(commit) {
			fixed[id] = answerLink(l, codeFiles(c.head.Commits, commit))
		}
	}
	return fixed
}

// isTakenBack reports whether a commit's files are again as they were before it,
// as after a revert whose message does not say what it is.
func (c *Code) isTakenBack(commit *commits.Commit) bool {
	index := c.head.Commits
	files := codeFiles(index, commit)
	if len(files) == 0 || len(commit.Parents) == 0 {
		return false
	}
	ends := []*commits.Commit{index.Commit(commit.Parents[0]), index.Tip()}
	return !slices.ContainsFunc(files, func(file string) bool {
		if last := index.LastChange(file); last == nil || last.Row <= commit.Row {
			return true
		}
		versions, err := c.linesAt(file, ends)
		return err != nil || !maps.Equal(versions[0], versions[1])
	})
}

func answerLink(l link.Link, files []string) answer.Link {
	a := answer.Link{
		Commit: &l.Commit.ID, Subject: l.Commit.Subject, Date: l.Commit.AuthorTime,
		How: l.How, Fixes: l.Fixes, Later: l.Later, Files: append([]string{}, files...),
	}
	if l.Via != nil {
		a.Via = l.Via.ID
	}
	return a
}
