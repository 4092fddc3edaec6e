package source

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
)

// An archive holds the beads as they were at each of its commits. The walks in
// this file serve them all.
type archive interface {
	origin() timeline.Origin
	// ancestry changes whenever the same commit may have another timeline.
	ancestry() string
	// Tip returns the commit whose history is kept.
	Tip(ctx context.Context) (string, error)
	// commit reads one commit. Its Key may be left to differ.
	commit(ctx context.Context, id string) (*timeline.Commit, error)
	// differ indexes what it must to compare the states of fresh with their parents'.
	differ(ctx context.Context, w *snapshot.Writer, fresh []timeline.Commit) (timeline.Differ, error)
	// gaps says what a timeline of its commits is known to lack.
	gaps(t *timeline.Timeline) []string
	// errCut says that a time lies in the part of the history that is gone before a commit.
	errCut(t time.Time, cut *timeline.Commit) error
}

// ErrTooEarly means that a date lies before the first commit.
var ErrTooEarly = errors.New("no commit as old")

// log returns tips and their ancestors, parents first. It does not go to or past
// the commits in seen, to which it adds the others.
func log(ctx context.Context, a archive, seen map[string]bool, tips ...string) ([]timeline.Commit, error) {
	var commits []timeline.Commit
	var visit func(ids []string) error
	visit = func(ids []string) error {
		for _, id := range ids {
			if seen[id] {
				continue
			}
			seen[id] = true
			c, err := a.commit(ctx, id)
			if err != nil {
				return err
			}
			if err := visit(c.Parents); err != nil {
				return err
			}
			commits = append(commits, *c)
		}
		return ctx.Err()
	}
	err := visit(tips)
	return commits, err
}

// descends reports whether tip is the commit id or comes after it. It looks at the
// nearest commits first, and gives up after limit of them. What cannot be read is not found.
func descends(ctx context.Context, a archive, tip, id string, limit int) bool {
	queue := []string{tip}
	queued := map[string]bool{tip: true}
	for next := 0; next < min(len(queue), limit) && !queued[id]; next++ {
		c, err := a.commit(ctx, queue[next])
		if err != nil {
			return false
		}
		for _, parent := range c.Parents {
			if !queued[parent] {
				queued[parent] = true
				queue = append(queue, parent)
			}
		}
	}
	return queued[id]
}

// asOf returns the first commit that is dated at or before t, going back from c by
// first parents. It also reports whether it passed a merge.
func asOf(ctx context.Context, a archive, c *timeline.Commit, t time.Time) (_ timeline.Point, passedMerge bool, err error) {
	var cut *timeline.Commit
	for c.Time.After(t) {
		if c.Cut {
			cut = c
		}
		if len(c.Parents) == 0 {
			break
		}
		passedMerge = passedMerge || len(c.Parents) > 1
		if c, err = a.commit(ctx, c.Parents[0]); err != nil {
			return timeline.Point{}, false, err
		}
	}
	switch {
	case c.Time.After(t) && !c.Cut:
		err = fmt.Errorf("%w as %s; the history begins at %s (%s)",
			ErrTooEarly, t.Format(time.DateTime), c.Time.In(t.Location()).Format(time.DateTime), c.At())
	case cut != nil:
		err = a.errCut(t, cut)
	default:
		return c.Point, passedMerge, nil
	}
	return timeline.Point{}, false, err
}
