package code

import (
	"fmt"
	"slices"
	"time"

	"bd-explore/indexer/commits"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/link"
)

// Branches is some beads together with the commits of every local branch.
type Branches struct {
	*Code
	// others has the commits that HEAD lacks, in the rows after base. It may lack HEAD's latest.
	others *link.Linker
	base   commits.Row
}

// Branches adds the other branches to HEAD. If they cannot be read, the answer says so and does without.
func (c *Code) Branches() Branches {
	index, err := c.repo.WithBranches(c.ctx(), c.head.Commits)
	if err != nil {
		c.beads.Store.Warn(fmt.Sprintf("the commits of other branches are left out: %v", err))
		index = c.head.Commits
	}
	return Branches{c, c.linker(index), index.Base().Row}
}

// declared returns the commits that say they are work on a bead, oldest first: HEAD's, and those of other
// branches. To file or edit the bead is none, and nor are a revert and what it reverted.
func (b Branches) declared(card *bead.Card) (ours, theirs []link.Link) {
	formerIDs := b.beads.FormerIDs(card.ID)
	after := func(linker *link.Linker, row commits.Row) []link.Link {
		return inOrderOfWork(slices.DeleteFunc(linker.DeclaredFor(card.ID, card.Title, formerIDs), func(l link.Link) bool {
			c := l.Commit
			return c.Row <= row || c.IsImagined() || c.IsRevert() || linker.Commits.RevertedBy(c.Row) != nil ||
				c.OnlyBeads() && !l.Fixes || !b.covers(c.AuthorTime)
		}))
	}
	if b.others != b.head {
		theirs = after(b.others, b.base)
	}
	return after(b.head, -1), theirs
}

// Begun returns the commits that were made for a live bead since it was last opened, the latest first.
func (b Branches) Begun(card *bead.Card) []answer.Commit {
	ours, theirs := b.declared(card)
	var work []answer.Commit
	for _, l := range ours {
		work = append(work, describe(l.Commit, ""))
	}
	for _, l := range theirs {
		work = append(work, describe(l.Commit, b.others.Commits.BranchOf(l.Commit).Name))
	}
	if work == nil {
		return nil
	}
	slices.SortStableFunc(work, func(x, y answer.Commit) int { return x.Date.Compare(y.Date) })
	// A rebase leaves a copy on its branch, which comes after the one on HEAD.
	work = slices.CompactFunc(work, func(x, y answer.Commit) bool { return x.Subject == y.Subject && x.Date.Equal(y.Date) })
	reopened := b.reopened(card)
	work = slices.DeleteFunc(work, func(c answer.Commit) bool { return c.Date.Before(reopened) })
	slices.Reverse(work)
	return work
}

// reopened returns when a live bead was last reopened, or the zero time. That
// is the time of its first version after the last one that was closed.
func (c *Code) reopened(card *bead.Card) time.Time {
	ever := c.everything().Snapshot
	versions := c.beads.Store.Names().Versions(ever, card.ID)
	reopened := card.Touched()
	var closed time.Time
	for _, doc := range versions {
		if updated := ever.Updated(doc); ever.Shape(doc).Closed() && updated.After(closed) && !updated.After(reopened) {
			closed = updated
		}
	}
	if closed.IsZero() {
		return closed
	}
	for _, doc := range versions {
		if updated := ever.Updated(doc); updated.After(closed) && updated.Before(reopened) {
			reopened = updated
		}
	}
	return reopened
}

func describe(c *commits.Commit, branch string) answer.Commit {
	return answer.Commit{Commit: c.ID, Subject: c.Subject, Date: c.AuthorTime, Branch: branch}
}
