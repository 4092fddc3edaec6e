package indexer

import (
	"context"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
)

// A source holds the beads as they are now.
type source interface {
	// present indexes what has changed, and returns a state that is the caller's own.
	present(ctx context.Context) (*State, error)
}

// An archive holds the beads as they were at each of its commits.
type archive interface {
	origin() timeline.Origin
	// ancestry changes whenever the same commit may have another timeline.
	ancestry() string
	// isHead reports whether a commit is the one whose history is kept.
	isHead(ctx context.Context, id string) bool
	// log returns the ancestors of tip that known lacks, parents first.
	log(ctx context.Context, known *timeline.Timeline, tip string) ([]timeline.Commit, error)
	// differ indexes what it must to compare the states of fresh with their parents'.
	differ(ctx context.Context, w *snapshot.Writer, fresh []timeline.Commit) (timeline.Differ, error)
	// snapshot returns the state of one commit.
	snapshot(ctx context.Context, p timeline.Point) (*snapshot.Snapshot, error)
	// gaps says what a timeline of its commits is known to lack.
	gaps(t *timeline.Timeline) []string
}

// unusable is the source of a store whose present cannot be had.
type unusable struct{ err error }

func (u unusable) present(context.Context) (*State, error) { return nil, u.err }
