package source

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"bd-explore/indexer/timeline"
	"bd-explore/internal/dolt"
	"bd-explore/internal/gitrepo"
)

// resolve returns the commit that a revision names: HEAD, ORIG_HEAD, a branch, a tag or the
// start of a hash, followed by any number of ~N and ^N.
func (d *Dolt) resolve(ctx context.Context, rev string) (timeline.Point, error) {
	c, err := d.follow(ctx, rev)
	if err != nil {
		return timeline.Point{}, fmt.Errorf("%s%s: %w", timeline.DoltPrefix, rev, err)
	}
	return c.Point, nil
}

// follow takes the steps of a revision from the commit that its start names.
func (d *Dolt) follow(ctx context.Context, rev string) (*timeline.Commit, error) {
	name, steps, ok := gitrepo.CutSteps(rev)
	if !ok {
		return nil, fmt.Errorf("%q is neither ~N nor ^N", rev[len(name):])
	}
	c, err := d.named(ctx, name)
	for _, parent := range steps {
		if err != nil {
			break
		}
		if parent >= len(c.Parents) {
			return nil, fmt.Errorf("commit %s has no such parent", c.Short())
		}
		c, err = d.commit(ctx, c.Parents[parent])
	}
	return c, err
}

// named returns the commit that the start of a revision names.
func (d *Dolt) named(ctx context.Context, name string) (*timeline.Commit, error) {
	head, err := d.commit(ctx, d.current.Commit)
	if err != nil || strings.EqualFold(name, "HEAD") {
		return head, err
	}
	if name == origHead {
		return d.beforePull(ctx)
	}
	if hash, err := d.db.Branch(name); err == nil {
		return d.commit(ctx, hash.String())
	}
	// To tell that the start of a hash is only one commit's, all must be read. A whole one is as a rule near.
	if hash, err := dolt.ParseHash(name); err == nil && descends(ctx, d, head.ID, hash.String(), math.MaxInt) {
		return d.commit(ctx, hash.String())
	}
	var tips []string
	for _, branch := range d.db.Branches() {
		if hash, err := d.db.Branch(branch); err == nil {
			tips = append(tips, hash.String())
		}
	}
	all, err := log(ctx, d, map[string]bool{}, tips...)
	if err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(all, func(c timeline.Commit) bool { return name == "" || !strings.HasPrefix(c.ID, strings.ToLower(name)) })
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("no branch or commit is called %q; the branches are %s", name, strings.Join(d.db.Branches(), ", "))
	case 1:
		return &found[0], nil
	}
	return nil, fmt.Errorf("%d commits start with %q; type more of the hash", len(found), name)
}

// beforePull returns the commit that bd's branch was at before the last pull that brought any.
func (d *Dolt) beforePull(ctx context.Context) (*timeline.Commit, error) {
	hash, err := d.db.BeforePull(d.db.Head)
	if errors.Is(err, dolt.ErrNotFound) {
		return nil, errors.New("no `bd dolt pull` has brought anything since the database was made or last garbage-collected; give a date, such as 1d")
	}
	if err != nil {
		return nil, err
	}
	return d.commit(ctx, hash.String())
}
