package code

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/commits"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/link"
)

// Branches is some beads together with the commits of every local branch.
type Branches struct {
	*Code
	all *link.Linker
}

// Branches adds the other branches to HEAD. If they cannot be read, the answer says so and does without.
func (c *Code) Branches() Branches {
	index, err := c.repo.WithBranches(c.ctx(), c.head.Commits)
	if err != nil {
		c.beads.Store.Warn(fmt.Sprintf("the commits of other branches are left out: %v", err))
		return Branches{c, c.head}
	}
	return Branches{c, c.linker(index)}
}

// declared returns the commits that say they are work on a bead, oldest first. To file or
// edit the bead is none, and nor are a revert and what it reverted.
func (b Branches) declared(card *bead.Card) []link.Link {
	links := b.all.DeclaredFor(card.ID, card.Title, b.beads.FormerIDs(card.ID))
	return inOrderOfWork(slices.DeleteFunc(links, func(l link.Link) bool {
		c := l.Commit
		isVoid := strings.HasPrefix(c.Subject, "Revert ") || b.all.Commits.RevertedBy(c.Row) != nil
		return isVoid || c.IsImagined() || c.OnlyBeads() && !l.Fixes || !b.covers(c.AuthorTime)
	}))
}

// Begun returns the commits that were made for a live bead since it was last opened, the latest first.
func (b Branches) Begun(card *bead.Card) (work []answer.Commit) {
	links := b.declared(card)
	if len(links) == 0 {
		return nil
	}
	reopened := b.reopened(card)
	var last *commits.Commit
	for _, l := range links {
		// A rebase leaves a copy on its branch, which comes after the one on HEAD.
		isCopy := last != nil && last.Subject == l.Commit.Subject && last.AuthorTime.Equal(l.Commit.AuthorTime)
		last = l.Commit
		if !isCopy && !last.AuthorTime.Before(reopened) {
			work = append(work, b.describe(last))
		}
	}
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

func (b Branches) describe(c *commits.Commit) answer.Commit {
	return answer.Commit{Commit: c.ID, Subject: c.Subject, Date: c.AuthorTime, Branch: b.all.Commits.BranchOf(c).Name}
}
