package commits

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/internal/disk"
	"bd-explore/internal/gitrepo"
)

// The commits of other branches are indexed as if each branch had been merged into the tip:
//
//	tip ── Merge branch 'a' ── Merge branch 'b'
//	  a ──┘               b ──┘
//
// So they get their rows after all of the tip's, they are read and kept as any others
// are, and a branch's name says of them what it would in a real merge. The index still
// serves when the tip has gained a few commits that the branches lack.
const (
	// imagined starts the hash of such a merge.
	imagined = "0000000000"
	// imaginedSubject starts its subject, and the branch's name ends it.
	imaginedSubject = "Merge branch "
)

// IsImagined reports whether the commit is a merge that WithBranches made up.
func (c *Commit) IsImagined() bool { return isImagined(gitrepo.ID(c.ID)) }

func isImagined(id gitrepo.ID) bool { return strings.HasPrefix(string(id), imagined) }

// WithBranches returns an index that goes on from its Base with the commits that some branches have and head lacks.
// That is head itself if there are none. Otherwise the caller closes it, before head.
func (c *Cache) WithBranches(ctx context.Context, head *Index, branches []gitrepo.Branch) (*Index, error) {
	branches = slices.DeleteFunc(slices.Clone(branches), func(b gitrepo.Branch) bool { return head.Find(string(b.Tip)) != nil })
	if len(branches) == 0 {
		return head, head.Err()
	}
	tip := imaginedID(branches[0].Tip, branches)
	shelf := c.newShelf()
	ix := newIndex(shelf.stack(tip))
	base := head.Tip()
	isStored := ix.layers != nil && ix.serves(head)
	if isStored {
		base = ix.Base()
	}
	build := func(on footing) (stack, error) {
		b := c.newBuilder(shelf)
		b.dropImagined(head)
		if err := b.imagine(ctx, gitrepo.ID(base.ID), tip, branches); err != nil {
			return nil, err
		}
		return b.build(ctx, tip, on)
	}
	if !isStored {
		layers, err := build(footing{newIndex(head.layers), Row(head.Len())})
		if err != nil {
			shelf.close()
			return nil, fmt.Errorf("index the commits of the branches: %w", err)
		}
		ix = newIndex(layers)
	}
	ix.close = shelf.close
	ix.rebuild = func() (stack, error) { return build(footing{}) }
	return ix, nil
}

// serves reports whether an index of branches has, after its Base, just those of their commits that head lacks.
func (ix *Index) serves(head *Index) bool {
	const mostLater = 100 // of head's commits, each of which is looked for
	base := ix.Base()
	same := head.Find(base.ID)
	if same == nil || same.MergedBy != 0 || head.Tip().Row-same.Row > mostLater {
		return false
	}
	for row := same.Row + 1; row <= head.Tip().Row; row++ {
		if ix.Find(head.Commit(row).ID) != nil {
			return false
		}
	}
	return ix.Err() == nil
}

// Base returns the commit that WithBranches went on from, or the tip of any other index.
// The rows up to its own are those of every index that has it on the main line.
func (ix *Index) Base() *Commit {
	ends := ix.ends()
	return ends[len(ends)-1]
}

// ends returns the real commits whose ancestry the index is: the tips of any branches, and then its Base.
func (ix *Index) ends() (ends []*Commit) {
	c := ix.Tip()
	for ; c.IsImagined(); c = ix.Commit(c.Parents[0]) {
		ends = append(ends, ix.Commit(c.Parents[1]))
	}
	return append(ends, c)
}

// imaginedID returns a hash, as long as like, for whatever is made of like and parts.
func imaginedID(like gitrepo.ID, parts any) gitrepo.ID {
	sum := sha256.Sum256(fmt.Append(nil, like, parts))
	return gitrepo.ID(fmt.Sprintf("%s%x", imagined, sum)[:len(like)])
}

// imagine makes the records of the merges that lead from one commit to tip. The branch
// that was left first is merged first, so that one which builds on it has only its own commits.
func (b *builder) imagine(ctx context.Context, from, tip gitrepo.ID, branches []gitrepo.Branch) error {
	var merges []gitrepo.Commit
	for _, branch := range branches {
		last, err := b.record(ctx, string(branch.Tip))
		if err != nil {
			return fmt.Errorf("%s: %w", branch.Name, err)
		}
		merges = append(merges, gitrepo.Commit{
			ID: imaginedID(tip, branch.Name), Parents: []gitrepo.ID{"", branch.Tip},
			Message: imaginedSubject + branch.Name, AuthorTime: last.Time, Time: last.Time,
		})
	}
	slices.SortStableFunc(merges, func(x, y gitrepo.Commit) int { return x.Time.Compare(y.Time) })
	merges[len(merges)-1].ID = tip
	for _, merge := range merges {
		merge.Parents[0] = from
		r := newRecord(merge)
		r.setChanges(nil)
		b.records[r.ID] = r
		from = merge.ID
	}
	return nil
}

// dropImagined removes the files that are about to be replaced: those that went on from head
// or its ancestors. They are open, so their commits can still be read.
func (b *builder) dropImagined(head *Index) {
	for _, ix := range b.stored {
		old := ix.layers.top()
		if isImagined(old.tip) && (old.below == "" || head.Find(string(old.below)) != nil) {
			_ = disk.Remove(filepath.Join(b.dir, b.shelf.name(old.tip)))
		}
	}
}

// Branch is one that WithBranches has added.
type Branch struct {
	Name string
	Tip  *Commit
	// Length counts the commits that it added.
	Length int
}

// BranchOf returns the branch that WithBranches took a commit from. It is empty for the Base and its ancestors.
func (ix *Index) BranchOf(c *Commit) Branch {
	for c.MergedBy != 0 {
		c = ix.Commit(c.MergedBy)
	}
	if !c.IsImagined() {
		return Branch{}
	}
	return Branch{strings.TrimPrefix(c.Subject, imaginedSubject), ix.Commit(c.Parents[1]), c.Merged}
}
