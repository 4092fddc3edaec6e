package indexer

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/dolt"
)

// resolve returns the commit that a revision names: HEAD, a branch, a tag or the
// start of a hash, followed by any number of ~N and ^N.
func (d *doltStore) resolve(ctx context.Context, rev string) (timeline.Point, error) {
	name, steps := rev, ""
	if i := strings.IndexAny(rev, "~^"); i >= 0 {
		name, steps = rev[:i], rev[i:]
	}
	c, err := d.named(ctx, name)
	for err == nil && steps != "" {
		c, steps, err = d.step(c, steps)
	}
	if err != nil {
		return timeline.Point{}, fmt.Errorf("%s%s: %w", timeline.DoltPrefix, rev, err)
	}
	return d.point(c), nil
}

func (d *doltStore) named(ctx context.Context, name string) (dolt.Commit, error) {
	head, err := d.commit(ctx, d.head())
	if err != nil || strings.EqualFold(name, "HEAD") {
		return head, err
	}
	if hash, err := d.db.Branch(name); err == nil {
		return d.db.Commit(hash)
	}
	if d.descends(head, name) { // a whole hash needs no search of every commit
		return d.commit(ctx, name)
	}
	var tips []dolt.Hash
	for _, branch := range d.db.Branches() {
		if hash, err := d.db.Branch(branch); err == nil {
			tips = append(tips, hash)
		}
	}
	var found []dolt.Commit
	err = d.walk(tips, func(c dolt.Commit) bool {
		if name != "" && strings.HasPrefix(c.Hash.String(), strings.ToLower(name)) {
			found = append(found, c)
		}
		return true
	})
	switch {
	case err != nil:
		return dolt.Commit{}, err
	case len(found) == 0:
		return dolt.Commit{}, fmt.Errorf("no branch or commit is called %q; the branches are %s", name, strings.Join(d.db.Branches(), ", "))
	case len(found) > 1:
		return dolt.Commit{}, fmt.Errorf("%d commits start with %q; type more of the hash", len(found), name)
	}
	return found[0], nil
}

// step takes the first ~N or ^N of steps from c, and returns the rest.
func (d *doltStore) step(c dolt.Commit, steps string) (_ dolt.Commit, rest string, err error) {
	rest = strings.TrimLeft(steps[1:], "0123456789")
	n := 1
	if digits := steps[1 : len(steps)-len(rest)]; digits != "" {
		n, err = strconv.Atoi(digits)
	}
	if err != nil || steps[0] != '~' && steps[0] != '^' {
		return c, "", fmt.Errorf("%q is neither ~N nor ^N", steps)
	}
	generations, parent := n, 0
	if steps[0] == '^' && n > 0 {
		generations, parent = 1, n-1
	}
	for ; generations > 0 && err == nil; generations-- {
		if parent >= len(c.Parents) {
			return c, "", fmt.Errorf("commit %s has no such parent", d.point(c).Short())
		}
		c, err = d.db.Commit(c.Parents[parent])
	}
	return c, rest, err
}

// asOf returns the last commit on the first-parent line that was made at or before t.
func (d *doltStore) asOf(ctx context.Context, t time.Time) (timeline.Point, error) {
	var squashed time.Time
	c, err := d.commit(ctx, d.head())
	for ; err == nil && c.AuthorTime.After(t); c, err = d.db.Commit(c.Parents[0]) {
		if len(c.Parents) == 0 {
			return timeline.Point{}, fmt.Errorf("%w as %s; the history begins at %s (%s)",
				store.ErrTooEarly, d.clock(t), d.clock(c.AuthorTime), d.point(c).At())
		}
		if isSquash(c.Message) {
			squashed = c.AuthorTime
		}
	}
	if err == nil && !squashed.IsZero() {
		err = fmt.Errorf("%w as %s: bd flatten or bd compact removed that history on %s", errSquashed, d.clock(t), d.clock(squashed))
	}
	return d.point(c), err
}

// errSquashed means that a date lies in a part of the history that is gone. The
// store had beads then, which sets it apart from store.ErrTooEarly.
var errSquashed = errors.New("no Dolt commit is as old")

// clock writes a time as the user's clock shows it.
func (x *Indexer) clock(t time.Time) string { return t.In(x.Now.Location()).Format(time.DateTime) }

// hadBeads reports whether the database held a bead at p, or at any time before.
func (d *doltStore) hadBeads(ctx context.Context, p timeline.Point) (bool, error) {
	snap, err := d.snapshot(ctx, p)
	if err != nil || countBeads(snap) > 0 {
		return err == nil, err
	}
	t, err := d.timeline(ctx, strand{d, p.ID})
	if err != nil {
		return false, err
	}
	return countBeads(d.Index.Compose(t.Docs(), nil)) > 0, nil
}
