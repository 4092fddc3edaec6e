package indexer

import (
	"slices"
	"sync"

	"bd-explore/indexer/snapshot"
)

// job is what a request needs of the pool.
type job struct {
	members []member
	// helpers is how many goroutines may open stores beside the request's own.
	helpers  int
	rebuild  bool
	progress func(done, total int64)
}

// serveOne is serve for a job with one member.
func (p *Pool) serveOne(j job, f func(*Indexer) error) error {
	return p.serve(j, func(_ int, x *Indexer) error { return f(x) }, func(errs []error) error { return errs[0] })
}

// serve lends each member its index, calls open with each one's indexer, and then
// f with the errors. The indexers are valid until f returns.
func (p *Pool) serve(j job, open func(i int, x *Indexer) error, f func(errs []error) error) error {
	indexes := make([]*snapshot.Index, len(j.members))
	for i, m := range j.members {
		borrowed := p.borrow(m.Store)
		defer p.giveBack(borrowed)
		indexes[i] = borrowed.Index
		if j.rebuild {
			startOver(borrowed.Index, borrowed.Clear)
		}
	}
	indexers := make([]*Indexer, len(j.members))
	reports := sumProgress(j.progress, len(j.members))
	use := func(mayPurge bool) error {
		defer p.finish(indexers)
		return snapshot.UseAll(indexes, j.helpers, func(i int) error {
			if failed := indexers[i]; failed != nil {
				failed.close()
			}
			x := newIndexer(j.members[i].Store, indexes[i], p.Config)
			x.pool = p
			x.Label = j.members[i].label
			x.Detour = j.members[i].detour
			x.progress = reports[i]
			x.mayPurge = mayPurge
			indexers[i] = x
			return open(i, x)
		}, f)
	}

	err := use(true)
	mustPurge := func(x *Indexer) bool { return x != nil && x.mustPurge }
	if !slices.ContainsFunc(indexers, mustPurge) {
		return err
	}
	// If another process is writing, a later request purges. The answer is right without.
	for i, ix := range indexes {
		if mustPurge(indexers[i]) {
			startOver(ix, func() { ix.Purge() })
		}
	}
	return use(false)
}

// finish closes the indexers, and has the indexes tidied that they left untidy.
func (p *Pool) finish(indexers []*Indexer) {
	for _, x := range indexers {
		if x == nil {
			continue
		}
		x.close()
		if x.analysed > 0 && x.mode == snapshot.Hurry && x.Index.Untidy() {
			_ = p.Detach(x.Store) // untidy is only slower
		}
	}
}

// sumProgress returns a function for each of n pieces of work that go on at once.
// They tell report how far all have come. If report is nil, so are they.
func sumProgress(report func(done, total int64), n int) []func(done, total int64) {
	reports := make([]func(done, total int64), n)
	if report == nil {
		return reports
	}
	var mu sync.Mutex
	var allDone, all int64
	for i := range reports {
		var lastDone, lastTotal int64
		reports[i] = func(done, total int64) {
			mu.Lock()
			defer mu.Unlock()
			allDone += done - lastDone
			all += total - lastTotal
			lastDone = done
			lastTotal = total
			report(allDone, all)
		}
	}
	return reports
}
