package snapshot

import (
	"runtime"
	"sync"
	"sync/atomic"

	"bd-explore/indexer/export"
	"bd-explore/internal/bead"
)

// reader decodes stored lines. It serves one goroutine.
type reader struct {
	decoder export.Decoder
	buffer  []byte
}

func (r *reader) bead(segments []*segment, doc Doc) *bead.Bead {
	seg, row := locate(segments, doc)
	r.buffer = seg.line(row, r.buffer)
	return must(r.decoder.Decode(r.buffer))
}

// Bead returns a version whole.
func (s *Snapshot) Bead(doc Doc) *bead.Bead { return s.reader.bead(s.all, doc) }

// Beads calls a visitor with each of the given versions and its index, on all
// cores if there are enough to repay that. Each goroutine gets its own visitor
// from newVisitor, and none may use the snapshot.
func (s *Snapshot) Beads(docs []Doc, newVisitor func() func(i int, b *bead.Bead)) {
	const worthAGoroutine = 64
	for _, doc := range docs {
		locate(s.all, doc) // only an open segment can be shared
	}
	var next atomic.Int64
	work := func(r *reader) error {
		visit := newVisitor()
		for i := int(next.Add(1)) - 1; i < len(docs); i = int(next.Add(1)) - 1 {
			visit(i, r.bead(s.all, docs[i]))
		}
		return nil
	}
	var others sync.WaitGroup
	failures := make([]error, min(runtime.GOMAXPROCS(0), 1+len(docs)/worthAGoroutine))
	for i := 1; i < len(failures); i++ {
		others.Go(func() { failures[i] = guard(func() error { return work(&reader{}) }) })
	}
	failures[0] = guard(func() error { return work(&s.reader) })
	others.Wait()
	for _, err := range failures {
		must(0, err)
	}
}

// Where returns those of docs whose bead passes test, which several goroutines
// may call at once.
func (s *Snapshot) Where(docs *Set, test func(*bead.Bead) bool) *Set {
	var list []Doc
	Each(docs, func(doc Doc) { list = append(list, doc) })
	passed := make([]bool, len(list))
	s.Beads(list, func() func(int, *bead.Bead) {
		return func(i int, b *bead.Bead) { passed[i] = test(b) }
	})
	found := s.NewSet()
	for i, doc := range list {
		if passed[i] {
			found.Set(uint(doc))
		}
	}
	return found
}
