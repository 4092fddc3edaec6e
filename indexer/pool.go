package indexer

import (
	"slices"
	"sync"
	"time"

	"bd-explore/indexer/cache"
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

// Pool lends indexes to requests. It is safe for concurrent use. It keeps them
// open between requests, and each request checks that its own is current.
type Pool struct {
	Config
	// working has room for the requests that may be at work together.
	working chan struct{}

	mu sync.Mutex
	// idle holds at most one open index for a place, the most recently used last.
	idle []openIndex
}

type openIndex struct {
	*snapshot.Index
	place cache.Place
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

// Close releases the indexes that are open between requests.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, ix := range p.idle {
		ix.Close()
	}
	p.idle = nil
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
func (p *Pool) borrow(place cache.Place) openIndex {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := p.find(place)
	if i < 0 {
		return openIndex{snapshot.New(place.Dir), place}
	}
	ix := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return ix
}

func (p *Pool) giveBack(ix openIndex) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.find(ix.place) >= 0 {
		ix.Close()
		return
	}
	if len(p.idle) == maxIdle {
		p.idle[0].Close()
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	p.idle = append(p.idle, ix)
}

func (p *Pool) find(place cache.Place) int {
	return slices.IndexFunc(p.idle, func(ix openIndex) bool { return ix.place == place })
}
