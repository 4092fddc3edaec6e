package indexer

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/health"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/indexer/writings"
	"bd-explore/query/answer"
)

// Store is one store, opened for one request. It serves one goroutine at a time.
type Store struct {
	// found is where it is on disk, with its settings.
	found  *store.Store
	cache  *cache.Cache
	config *Config
	now    time.Time
	// progress is the session's.
	progress *progress

	// sources and health are set by choose, with which every way to read the store starts.
	sources *source.Sources
	health  *health.Checker
	// lag is set once the present has been read, and code once it has been asked for.
	lag  *health.Lag
	code *Code
	// borrow opens another index, within the store's. writings is one, once it has been asked for.
	borrow   func(name string) *cache.Cache
	writings *cache.Cache
	// ofHead returns HEAD's writings, once they have been asked for.
	ofHead func() (*writings.Writings, error)
}

func (s *Store) choose(ctx context.Context) {
	if s.sources == nil {
		s.sources = source.Choose(ctx, s.found, s.cache, s.config.Env, s.now)
		s.health = health.New(s.found, s.sources, s.cache, s.config.Env)
		if s.found.InHead != "" && !wasFound(s.cache, s.found) {
			inHeadNote.Add(s.cache, s.found.InHead)
		}
	}
}

func (s *Store) close() {
	if s.sources != nil {
		s.sources.Close()
	}
	if s.code != nil {
		s.code.close()
	}
}

// Name returns the value of --store that names the store: its path from the
// working directory, or its absolute path if that is shorter.
func (s *Store) Name() string {
	path := s.Path()
	relative, err := filepath.Rel(s.config.Dir, path)
	switch {
	case err != nil || len(relative) > len(path):
		return path
	case relative[0] == '-' || relative[0] == '~': // which would not be taken for a path
		return "." + string(filepath.Separator) + relative
	}
	return relative
}

// Settings returns the store whose routes and external projects bd follows for
// these beads: in a fork the project's, and otherwise this one.
func (s *Store) Settings() *store.Store { return cmp.Or(s.found.Project, s.found) }

// Now returns when the request came. A date without a zone is in its zone.
func (s *Store) Now() time.Time { return s.now }

// KeepsDeferred reports, once a state has been opened, whether the store's bd leaves a bead deferred past its date.
func (s *Store) KeepsDeferred() bool { return s.sources != nil && s.sources.KeepsDeferred() }

// Compose returns a snapshot of any versions of the store's beads. It can read
// every version that the request has met so far.
func (s *Store) Compose(docs snapshot.Docs) *snapshot.Snapshot {
	return s.cache.Index.Compose(docs, nil)
}

// Describe names the state that a commit has, without opening it.
func (s *Store) Describe(p timeline.Point) answer.Snapshot {
	return source.Describe(p, s.now.Location())
}

// Behind says in what ways the present, once it has been opened, is not all that the project has.
func (s *Store) Behind() []string {
	if s.lag == nil {
		return nil
	}
	return s.lag.OfPresent()
}
