// Package source reads a store's beads into its cache, wherever bd keeps them.
//
// There are two small interfaces. A source gives the present: the working file, a
// Dolt database, or bd export. An archive gives a history: git's commits of the
// export, or Dolt's commits. Choose says which of them a store has, and Sources
// makes them look alike to the packages above.
//
// Every method first looks for what it needs in the cache and builds only what is
// missing, so hooks and questions share one path and no answer depends on a hook having run.
package source

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
	"bd-explore/query/answer"
)

// A source holds the beads as they are now.
type source interface {
	// present indexes what has changed.
	present(ctx context.Context) (Beads, error)
	// lastKey names the snapshot that it had when it was last read, or is "".
	lastKey() string
}

// unusable is the source of a store whose present cannot be had.
type unusable struct{ err error }

func (u unusable) present(context.Context) (Beads, error) { return Beads{}, u.err }

func (unusable) lastKey() string { return "" }

// Sources is where one store's beads are read, for one request.
type Sources struct {
	// Git and File are there for every store. Outside a repository Git has no commits.
	Git  *Git
	File *File
	Choice

	cache *cache.Cache
	// now is when the request came. A date without a zone is in its zone.
	now time.Time
	// opened holds every Dolt database that Choose has looked at.
	opened []*Dolt
}

// Close releases the databases.
func (s *Sources) Close() {
	for _, d := range s.opened {
		d.close()
	}
}

// Present returns the store as it is. The error is store.ErrNoExport if it has no beads on disk.
func (s *Sources) Present(ctx context.Context) (Beads, error) { return s.source.present(ctx) }

// LastKey names the snapshot that the present had when it was last read, or is "".
func (s *Sources) LastKey() string { return s.source.lastKey() }

// EditedFrom returns HEAD, if it has an export and about names the working file.
func (s *Sources) EditedFrom(ctx context.Context, about answer.Snapshot) (head timeline.Point, ok bool) {
	if about.Source != answer.FromFile {
		return head, false
	}
	head, err := s.Git.Head(ctx)
	return head, err == nil
}

// CurrentExport returns HEAD if it has an export that is kept current, and otherwise nil.
func (s *Sources) CurrentExport(ctx context.Context) (*timeline.Point, error) {
	if !s.ExportIsCurrent {
		return nil, nil
	}
	head, err := s.Git.Head(ctx)
	hasNone := errors.Is(err, gitrepo.ErrNoRepository) || errors.Is(err, gitrepo.ErrUnborn) || errors.Is(err, store.ErrNoExport)
	if hasNone || s.IsDatabase && IsBackup(head.Key) {
		return nil, nil
	}
	return &head, err
}

// Committed returns the export at HEAD, or nil if the present is to be read instead:
// the export is not kept current, a commit emptied it, or only the working file can be read.
func (s *Sources) Committed(ctx context.Context) (*Beads, error) {
	point, err := s.CurrentExport(ctx)
	if point == nil || err != nil {
		return nil, err
	}
	head, err := s.Open(ctx, *point)
	if err != nil && s.Git.isFiltered(ctx) && s.File.exists() {
		return nil, nil
	}
	if err != nil || head.Snapshot.Size() == 0 && s.IsDatabase {
		return nil, err
	}
	return &head, nil
}

// IsHead reports whether a commit is checked out, and has an export.
func (s *Sources) IsHead(ctx context.Context, p timeline.Point) bool {
	head, err := s.Git.Head(ctx)
	return err == nil && head.ID == p.ID
}

// Open returns what a commit of either archive holds.
func (s *Sources) Open(ctx context.Context, p timeline.Point) (Beads, error) {
	b := Beads{About: Describe(p, s.now.Location())}
	b.About.Digest = p.Key
	var err error
	switch {
	case p.Key == "":
		b.Snapshot = s.cache.Index.Compose(snapshot.Docs{}, nil)
	case s.IsHead(ctx, p):
		b.Snapshot, err = s.File.readHead(ctx, p)
	case p.Origin == timeline.Dolt:
		b.Snapshot, err = s.Dolt.Snapshot(ctx, p)
	default:
		b.Snapshot, err = s.Git.Snapshot(ctx, p)
	}
	return b, err
}

// Acts returns what the store's own log says of who changed a bead, oldest first.
func (s *Sources) Acts(ctx context.Context, id string) []timeline.Act {
	if s.Dolt == nil {
		return nil
	}
	return s.Dolt.acts(ctx, id)
}

// KeepsDeferred reports whether the store's bd is known to leave a bead deferred past its date.
func (s *Sources) KeepsDeferred() bool {
	if s.Dolt != nil {
		return s.Dolt.current.Survey.KeepsDeferred
	}
	return s.Git.store.HasSQLite() && !s.Git.store.UsesDolt()
}

// Tidy bounds the cache. Snapshots obtained before are void afterwards.
func (s *Sources) Tidy() error {
	if s.Dolt == nil {
		return s.cache.Tidy()
	}
	// Dolt's commits have no snapshots, so one stands for them all.
	t := storedTimeline(s.cache, s.Dolt, condensed)
	key := "history-" + t.Tip().ID
	err := s.cache.Write(func(w *snapshot.Writer) error {
		w.KeepDocs(key, t.Docs())
		return nil
	})
	return errors.Join(err, s.cache.Tidy(key))
}

// readable returns the snapshot of key, which has just been built, unless none
// of its lines is a bead.
func readable(c *cache.Cache, key string) (*snapshot.Snapshot, error) {
	snap := c.Index.MustSnapshot(key)
	if cause := snap.Unreadable(); cause != "" {
		return nil, fmt.Errorf("%s; it should be the JSONL that bd export writes", cause)
	}
	return snap, nil
}
