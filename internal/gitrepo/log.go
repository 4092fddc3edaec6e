package gitrepo

import (
	"context"
	"slices"
)

// Log returns the commits reachable from tip and from none of exclude, in which
// commits that no longer exist are ignored. Parents come before their children.
//
// Like git, it walks back from all the starting points at once, the newest
// commit first, and so reads little of the excluded history.
func (r *Repo) Log(ctx context.Context, tip ID, exclude []ID) ([]Commit, error) {
	w := &walk{repo: r, reached: map[ID]*step{}}
	if err := w.reach(ctx, tip, false); err != nil {
		return nil, err
	}
	for _, id := range exclude {
		if err := w.reach(ctx, id, true); err != nil {
			return nil, err
		}
	}
	if err := w.run(ctx, tip); err != nil {
		return nil, err
	}
	return w.appendParentsFirst(make([]Commit, 0, len(w.reached)), tip), nil
}

// A walk is one run of Log.
type walk struct {
	repo    *Repo
	reached map[ID]*step
	queue   []*step // those whose parents are still to be reached, the newest last
}

type step struct {
	Commit
	excluded bool
	listed   bool
}

func (w *walk) run(ctx context.Context, tip ID) error {
	// A wrong clock can put a commit after its ancestors in the queue, so the walk
	// goes this many commits past the point where the dates say that it is done.
	const margin = 50
	lastWanted := w.reached[tip].Time
	for spare := margin; spare > 0 && len(w.queue) > 0; spare-- {
		s := w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		for _, parent := range s.Parents {
			if err := w.reach(ctx, parent, s.excluded); err != nil {
				return err
			}
		}
		if !s.excluded {
			lastWanted = s.Time
		}
		mayMatter := func(next *step) bool { return !next.excluded || !next.Time.Before(lastWanted) }
		if slices.ContainsFunc(w.queue, mayMatter) {
			spare = margin
		}
	}
	return nil
}

// reach queues a commit that is new to the walk, and passes an exclusion on to one that is not.
func (w *walk) reach(ctx context.Context, id ID, excluded bool) error {
	if w.reached[id] == nil {
		c, err := w.repo.Commit(ctx, id)
		if excluded && isMissing(err) {
			return nil
		}
		if err != nil {
			return err
		}
		s := &step{Commit: c}
		at, _ := slices.BinarySearchFunc(w.queue, s, func(a, b *step) int { return a.Time.Compare(b.Time) })
		w.queue = slices.Insert(w.queue, at, s)
		w.reached[id] = s
	}
	if excluded {
		w.exclude(id)
	}
	return nil
}

// exclude marks a commit and those of its ancestors that have been reached.
func (w *walk) exclude(id ID) {
	s := w.reached[id]
	if s == nil || s.excluded {
		return
	}
	s.excluded = true
	for _, parent := range s.Parents {
		w.exclude(parent)
	}
}

// appendParentsFirst appends a wanted commit that is not yet listed, after its ancestors.
func (w *walk) appendParentsFirst(commits []Commit, id ID) []Commit {
	s := w.reached[id]
	if s == nil || s.excluded || s.listed {
		return commits
	}
	s.listed = true
	for _, parent := range s.Parents {
		commits = w.appendParentsFirst(commits, parent)
	}
	return append(commits, s.Commit)
}
