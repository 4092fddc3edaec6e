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
// are, and a branch's name says of them what it would in a real merge.
const (
	// imagined starts the hash of such a merge.
	imagined = "0000000000"
	// imaginedSubject starts its subject, and the branch's name ends it.
	imaginedSubject = "Merge branch "
)

// IsImagined reports whether the commit is a merge that WithBranches made up.
func (c *Commit) IsImagined() bool { return strings.HasPrefix(c.ID, imagined) }

// WithBranches returns an index that goes on from base with the commits of some branches.
// That is base itself if it has them all. Otherwise the caller closes it, before base.
func (c *Cache) WithBranches(ctx context.Context, base *Index, branches []gitrepo.Branch) (*Index, error) {
	branches = slices.DeleteFunc(slices.Clone(branches), func(b gitrepo.Branch) bool { return base.Find(string(b.Tip)) != nil })
	if len(branches) == 0 {
		return base, base.Err()
	}
	from := base.layers.top().tip
	tip := imaginedID(from, branches)
	shelf := &shelf{dir: c.dir, suffix: c.suffix, opened: map[gitrepo.ID]*layer{}}
	build := func(on footing) (stack, error) {
		b := c.newBuilder(shelf)
		b.dropImagined(base)
		if err := b.imagine(ctx, from, tip, branches); err != nil {
			return nil, err
		}
		return b.build(ctx, tip, on)
	}
	ix := newIndex(shelf.stack(tip))
	ix.close = shelf.close
	ix.rebuild = func() (stack, error) { return build(footing{}) }
	if ix.layers == nil {
		ix.layers, ix.err = build(footing{newIndex(base.layers), Row(base.Len())})
	}
	if ix.err != nil {
		shelf.close()
		return nil, fmt.Errorf("index the commits of the branches: %w", ix.err)
	}
	return ix, nil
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

// dropImagined removes the files that are about to be replaced: those that went on from base
// or its ancestors. They are open, so their commits can still be read.
func (b *builder) dropImagined(base *Index) {
	for _, ix := range b.stored {
		old := ix.layers.top()
		if strings.HasPrefix(string(old.tip), imagined) && (old.below == "" || base.Find(string(old.below)) != nil) {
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

// BranchOf returns the branch that WithBranches took a commit from. It is empty for a commit of the base.
func (ix *Index) BranchOf(c *Commit) Branch {
	for c.MergedBy != 0 {
		c = ix.Commit(c.MergedBy)
	}
	if !c.IsImagined() {
		return Branch{}
	}
	return Branch{strings.TrimPrefix(c.Subject, imaginedSubject), ix.Commit(c.Parents[1]), c.Merged}
}
