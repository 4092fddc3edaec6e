package indexer

import (
	"context"
	"errors"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// A source holds the beads as they are now.
type source interface {
	// present indexes what has changed, and returns the state.
	present(ctx context.Context) (*State, error)
	// known returns what present would, if that needs no reading, and otherwise nil.
	known() *State
}

// An archive holds the beads as they were at each of its commits.
type archive interface {
	origin() timeline.Origin
	// ancestry changes whenever the same commit may have other ancestors.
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

// presentSource returns what bd itself would read.
//
// A SQLite database is read only if it has no export. The bd and br that use
// one rewrite the export after each change, and their export command can import
// into the database and, before bd 0.49, drops the comments.
func (x *Indexer) presentSource() source {
	if db, _ := x.Store.Database(); db != nil {
		return bdExport{x, db.Dir, db.Fingerprint}
	}
	if _, _, err := x.Store.WorkingExport(); errors.Is(err, store.ErrNoExport) && x.Store.HasSQLite() {
		return bdExport{x, x.Store.Dir, func() (string, bool) { return "", false }}
	}
	return x.file
}

// currentExport returns HEAD if it has an export that is kept current, and otherwise nil.
func (x *Indexer) currentExport(ctx context.Context) (*timeline.Point, error) {
	if x.git == nil || x.hasDatabase() && !x.Store.AutoExport() {
		return nil, nil
	}
	head, err := x.git.head(ctx)
	if errors.Is(err, gitrepo.ErrUnborn) || errors.Is(err, store.ErrNoExport) {
		return nil, nil
	}
	return &head, err
}

func (x *Indexer) hasDatabase() bool {
	db, err := x.Store.Database()
	return db != nil || err != nil
}
