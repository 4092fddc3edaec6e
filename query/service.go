// Package query is the core: a request goes in and an answer comes out. The
// command line and the MCP server are adapters over it, so defaults and
// validation live here.
package query

import (
	"cmp"
	"sync"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
)

// Config is what the core needs of the process it runs in.
type Config struct {
	// Dir is where the search for a store begins.
	Dir string
	Env environ.Env
	Now func() time.Time
	// Detach starts `bd-explore index` for a store, and does not wait for it.
	Detach func(*store.Store) error
}

// Service answers requests. It is safe for concurrent use. It keeps indexes
// open between requests, and checks on each that they are current.
type Service struct {
	config Config

	// working has room for the requests that may be at work together.
	working chan struct{}

	mu sync.Mutex
	// idle holds an open index for each store, by its CacheKey.
	idle map[string]*snapshot.Index
}

// maxWorking bounds the memory of a burst of requests, each of which may build an index.
const maxWorking = 4

// New returns a Service.
func New(config Config) *Service {
	return &Service{config: config, working: make(chan struct{}, maxWorking), idle: map[string]*snapshot.Index{}}
}

// with finds the store of scope and calls f with its indexer. f is called again
// if the index turns out to be damaged.
func (s *Service) with(scope Scope, f func(*indexer.Indexer) error) error {
	st, err := store.Find(store.Options{Dir: s.config.Dir, Path: scope.Store, Env: s.config.Env})
	if err != nil {
		return err
	}
	defer st.Close()
	return s.withStore(st, scope, f)
}

func (s *Service) withStore(st *store.Store, scope Scope, f func(*indexer.Indexer) error) error {
	ix := s.borrow(st)
	defer s.giveBack(st, ix)
	if scope.Rebuild {
		ix.Clear()
	}
	return ix.Use(func() error {
		x := &indexer.Indexer{Store: st, Index: ix, Env: s.config.Env, Progress: scope.Progress}
		err := f(x)
		if x.Analysed > 0 && x.Mode == snapshot.Hurry && ix.Untidy() {
			_ = s.config.Detach(st) // untidy is only slower
		}
		return err
	})
}

// borrow returns an index that no other request is using. Requests that overlap
// each open their own, as processes do, so a long build holds no other up.
func (s *Service) borrow(st *store.Store) *snapshot.Index {
	s.working <- struct{}{}
	s.mu.Lock()
	defer s.mu.Unlock()
	if ix := s.idle[st.CacheKey()]; ix != nil {
		delete(s.idle, st.CacheKey())
		return ix
	}
	return snapshot.New(indexer.CacheDir(s.config.Env, st))
}

func (s *Service) giveBack(st *store.Store, ix *snapshot.Index) {
	defer func() { <-s.working }()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.idle[st.CacheKey()] == nil {
		s.idle[st.CacheKey()] = ix
	} else {
		ix.Close()
	}
}

// at returns which snapshot a scope asks for.
func (s *Service) at(scope Scope) string {
	return cmp.Or(scope.At, s.config.Env.Get("BD_EXPLORE_AT"))
}
