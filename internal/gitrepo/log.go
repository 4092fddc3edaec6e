package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// Log returns the commits reachable from tip and from none of exclude, in which
// commits that no longer exist are ignored. Parents come before their children;
// otherwise the order is by commit time, then by id.
func (r *Repo) Log(ctx context.Context, tip ID, exclude []ID) ([]Commit, error) {
	if _, err := r.Commit(ctx, tip); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(exclude, func(id ID) bool { return !id.valid() }); i >= 0 {
		return nil, fmt.Errorf("%q is not an object id", exclude[i])
	}
	ids, err := r.program.ancestors(ctx, tip, exclude)
	if err != nil {
		return r.logByWalking(ctx, tip, exclude)
	}
	commits, lineage := make([]Commit, 0, len(ids)), r.currentLineage()
	err = r.each(ctx, ids, plumbing.CommitObject, func(id ID, o *object) error {
		data, err := io.ReadAll(o)
		if err != nil {
			return err
		}
		c, err := parseCommit(id, string(data), lineage)
		commits = append(commits, c)
		return err
	})
	if err != nil {
		return nil, err
	}
	return parentsFirst(commits), nil
}

// logByWalking is Log without git. It reads all of the excluded history too.
func (r *Repo) logByWalking(ctx context.Context, tip ID, exclude []ID) ([]Commit, error) {
	seen := map[ID]bool{}
	for _, id := range exclude {
		_, err := r.walk(ctx, id, seen)
		if missing, ok := errors.AsType[*MissingError](err); err != nil && (!ok || missing.ID != id) {
			return nil, err
		}
	}
	commits, err := r.walk(ctx, tip, seen)
	return parentsFirst(commits), err
}

// walk returns the commits reachable from tip that are not yet in seen, and adds them to it.
func (r *Repo) walk(ctx context.Context, tip ID, seen map[ID]bool) ([]Commit, error) {
	var commits []Commit
	for queue := []ID{tip}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		c, err := r.Commit(ctx, queue[0])
		if err != nil {
			return nil, err
		}
		commits, queue = append(commits, c), append(queue, c.Parents...)
	}
	return commits, nil
}

// parentsFirst orders commits by time and id, except that one dated before an
// ancestor waits until right after it. Clocks are wrong often enough to matter.
func parentsFirst(commits []Commit) []Commit {
	byTime := make([]*Commit, len(commits))
	pending := make(map[ID]bool, len(commits))
	for i := range commits {
		byTime[i], pending[commits[i].ID] = &commits[i], true
	}
	slices.SortFunc(byTime, func(a, b *Commit) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })

	ordered := make([]Commit, 0, len(commits))
	waitingFor := map[ID][]*Commit{}
	for _, next := range byTime {
		for queue := []*Commit{next}; len(queue) > 0; queue = queue[1:] {
			c := queue[0]
			if i := slices.IndexFunc(c.Parents, func(p ID) bool { return pending[p] }); i >= 0 {
				waitingFor[c.Parents[i]] = append(waitingFor[c.Parents[i]], c)
				continue
			}
			pending[c.ID] = false
			ordered, queue = append(ordered, *c), append(queue, waitingFor[c.ID]...)
		}
	}
	return ordered
}
