package indexer

import (
	"context"
	"fmt"
	"sync"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/indexer/store"
)

// Options are what a request asks of indexing.
type Options struct {
	// Rebuild throws away the index of each store before it is first read.
	Rebuild bool
	// Progress, if set, is told how far a long indexing has come. It is called by
	// one goroutine at a time, and the total grows as more work is found.
	Progress func(done, total int64)
}

// Session is the stores of one request. It opens each on need, and holds it until
// the request ends. It is safe for concurrent use, but a Store is not.
type Session struct {
	pool     *Pool
	ctx      context.Context
	group    *snapshot.Group
	progress progress
	// borrowed outlasts the session, which is made anew if an index is damaged.
	borrowed map[cache.Place]openIndex
	rebuild  bool

	mu     sync.Mutex
	stores map[cache.Place]*Store
	// caches holds each index that is in use, with the store that it belongs to.
	caches map[*cache.Cache]*store.Store
	// found holds the stores that are to be closed.
	found []*store.Store
}

// Serve calls f with a session. Nothing that comes of its stores is valid once f has
// returned. f is called again only if an index turns out to be damaged or replaced.
func (p *Pool) Serve(ctx context.Context, o Options, f func(*Session) error) error {
	p.working <- struct{}{}
	defer func() { <-p.working }()

	borrowed := map[cache.Place]openIndex{}
	defer func() {
		for _, ix := range borrowed {
			p.giveBack(ix)
		}
	}()
	return snapshot.Use(func(group *snapshot.Group) error {
		s := &Session{
			pool: p, ctx: ctx, group: group, borrowed: borrowed, rebuild: o.Rebuild,
			stores: map[cache.Place]*Store{}, caches: map[*cache.Cache]*store.Store{},
		}
		s.progress.report = o.Progress
		defer s.close()
		return f(s)
	})
}

// ServeOne is Serve for a request that needs only the store at path.
func (p *Pool) ServeOne(ctx context.Context, path string, o Options, f func(*Store) error) error {
	return p.Serve(ctx, o, func(s *Session) error {
		st, err := s.Find(path)
		if err != nil {
			return err
		}
		return f(st)
	})
}

// Find returns the store whose beads bd lists at a path: a repository, a .beads
// directory or an export. "" looks for one. However a store is reached, it is the same *Store.
func (s *Session) Find(path string) (*Store, error) {
	project, err := s.keep(store.Find(store.Options{Dir: s.pool.Dir, Path: path, Env: s.pool.Env, WasFound: s.wasFound}))
	if err != nil {
		return nil, err
	}
	return s.listed(project)
}

// inHeadNote holds the store.Store.InHead of the searches that led to a store.
const inHeadNote cache.Recent[string] = "inhead"

func (s *Session) wasFound(st *store.Store) bool {
	return wasFound(cache.New(snapshot.New(cache.PlaceOf(s.pool.Env, st).Dir), st), st)
}

func wasFound(c *cache.Cache, st *store.Store) bool {
	_, found := inHeadNote.Find(c, func(search string) bool { return search == st.InHead })
	return found
}

// listed returns the store whose beads bd lists for project, which in a fork is another.
func (s *Session) listed(project *store.Store) (*Store, error) {
	st, err := project.Listed(s.ctx, cache.PlaceOf(s.pool.Env, project).Within(source.DoltDir).Dir)
	if err != nil {
		return nil, err
	}
	return s.open(st), nil
}

// Follow returns a store that another names.
func (s *Session) Follow(link store.Link) (*Store, error) {
	st, err := s.keep(link.Open())
	if err != nil {
		return nil, brokenLink(link, err)
	}
	return s.open(st), nil
}

func brokenLink(link store.Link, err error) error { return fmt.Errorf("%w (%s)", err, link.Why) }

// Project returns, for a store whose beads bd lists in a fork, the project's own
// store. For any other it returns st.
func (s *Session) Project(st *Store) *Store { return s.open(st.Settings()) }

// Each calls f for each of n stores, several at a time, and returns the errors in
// their order. A call may use no other of those stores than its own.
func (s *Session) Each(n int, f func(i int) error) []error {
	helpers, done := s.pool.takeHelpers(n - 1)
	defer done()
	errs := make([]error, n)
	snapshot.Share(n, helpers, func(i int) { errs[i] = f(i) })
	return errs
}

// keep has a store that was just found closed with the session.
func (s *Session) keep(st *store.Store, err error) (*store.Store, error) {
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.found = append(s.found, st)
	return st, nil
}

func (s *Session) open(st *store.Store) *Store {
	s.mu.Lock()
	defer s.mu.Unlock()
	place := cache.PlaceOf(s.pool.Env, st)
	if s.stores[place] == nil {
		within := func(name string) *cache.Cache {
			s.mu.Lock()
			defer s.mu.Unlock()
			return s.borrow(place.Within(name), st)
		}
		s.stores[place] = &Store{found: st, cache: s.borrow(place, st), borrow: within, progress: &s.progress, config: &s.pool.Config, now: s.pool.Now()}
	}
	return s.stores[place]
}

// borrow opens an index of a store's for the rest of the session. If it is damaged
// it is repaired, and if it is left untidy it is tidied. The caller holds mu.
func (s *Session) borrow(place cache.Place, st *store.Store) *cache.Cache {
	ix, isRetry := s.borrowed[place]
	if !isRetry {
		ix = s.pool.borrow(place)
		s.borrowed[place] = ix
	}
	c := cache.New(ix.Index, st)
	c.Progress = s.progress.part()
	if s.rebuild && !isRetry {
		c.Clear()
	}
	s.group.Open(ix.Index)
	s.caches[c] = st
	return c
}

func (s *Session) close() {
	for _, st := range s.stores {
		st.close()
	}
	for c, st := range s.caches {
		if c.Analysed > 0 && c.Mode == snapshot.Hurry && c.Index.Untidy() {
			_ = s.pool.Detach(st) // untidy is only slower
		}
		if c.Mode == snapshot.Unsaved {
			c.Index.Close() // or the next request would go on in memory too
		}
	}
	for _, st := range s.found {
		_ = st.Close() // only read
	}
}
