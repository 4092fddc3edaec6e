package indexer

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
)

// Config is what indexing needs of the process it runs in.
type Config struct {
	// Dir is where the search for a store begins.
	Dir string
	Env environ.Env
	Now func() time.Time
	// Detach starts `bd-explore index` for a store, and does not wait for it.
	Detach func(*store.Store) error
}

// Target says which store a request is about.
type Target struct {
	// Store is a repository, a .beads directory or an export; "" looks for one.
	Store string
	// Rebuild throws the store's index away first.
	Rebuild bool
	// Progress, if set, is told how far a long indexing has come.
	Progress func(done, total int64)
}

// Pool lends indexes to requests. It is safe for concurrent use. It keeps them
// open between requests, and each request checks that its own is current.
type Pool struct {
	Config
	// working has room for the requests that may be at work together.
	working chan struct{}

	mu sync.Mutex
	// idle holds at most one open index for a store, the most recently used last.
	idle []openIndex
}

type openIndex struct {
	*snapshot.Index
	// key is its store's CacheKey.
	key string
}

const (
	// maxWorking bounds the memory of a burst of requests, each of which may build an index.
	maxWorking = 4
	// maxIdle bounds the memory of a server that is asked about many stores.
	maxIdle = 32
)

// NewPool returns an empty pool.
func NewPool(config Config) *Pool {
	return &Pool{Config: config, working: make(chan struct{}, maxWorking)}
}

// With finds the target's store and calls f with its indexer.
func (p *Pool) With(target Target, f func(*Indexer) error) error {
	return p.Serve(context.Background(), Options{target.Rebuild, target.Progress}, func(s *Session) error {
		st, err := s.Find(target.Store)
		if err != nil {
			return err
		}
		return f(st.x)
	})
}

// withStore serves the beads that bd lists for project.
func (p *Pool) withStore(project *store.Store, _ Target, f func(*Indexer) error) error {
	return p.Serve(context.Background(), Options{}, func(s *Session) error {
		st, err := s.listed(project)
		if err != nil {
			return err
		}
		return f(st.x)
	})
}

// takeHelpers takes room for as many of the wanted helpers as it can at once. No
// request waits while it holds room, so none can wait for ever.
func (p *Pool) takeHelpers(wanted int) (helpers int, done func()) {
	// Some room is always left, so that a wide question holds no other up.
	for range min(wanted, maxWorking-2) {
		select {
		case p.working <- struct{}{}:
			helpers++
		default:
		}
	}
	return helpers, func() {
		for range helpers {
			<-p.working
		}
	}
}

// borrow returns an index that no other request is using. Requests that overlap
// each open their own, as processes do, so a long build holds no other up.
func (p *Pool) borrow(st *store.Store) openIndex {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := p.find(st.CacheKey())
	if i < 0 {
		return openIndex{snapshot.New(cacheDir(p.Env, st)), st.CacheKey()}
	}
	ix := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return ix
}

func (p *Pool) giveBack(ix openIndex) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.find(ix.key) >= 0 {
		ix.Close()
		return
	}
	if len(p.idle) == maxIdle {
		p.idle[0].Close()
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	p.idle = append(p.idle, ix)
}

func (p *Pool) find(key string) int {
	return slices.IndexFunc(p.idle, func(ix openIndex) bool { return ix.key == key })
}

// nameOf returns the value of --store that names a store: its path from the
// working directory, or its absolute path if that is shorter.
func (c Config) nameOf(st *store.Store) string {
	path := cmp.Or(st.File, st.Dir)
	if st.File == "" && filepath.Base(path) == ".beads" {
		path = st.Root()
	}
	relative, err := filepath.Rel(c.Dir, path)
	switch {
	case err != nil || len(relative) > len(path):
		return path
	case relative[0] == '-' || relative[0] == '~': // which would not be taken for a path
		return "." + string(filepath.Separator) + relative
	}
	return relative
}

// Name returns the value of --store that names x's store.
func (x *Indexer) Name() string { return x.pool.nameOf(x.Store) }
