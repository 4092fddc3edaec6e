package snapshot

import (
	"bd-explore/indexer/export"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

// reader decodes stored lines. It serves one goroutine.
type reader struct {
	decoder export.Decoder
	buffer  []byte
}

func (r *reader) line(rows *cursor, doc Doc) []byte {
	seg, row := rows.at(doc)
	r.buffer = seg.line(row, r.buffer)
	return r.buffer
}

func (r *reader) bead(rows *cursor, doc Doc) *bead.Bead {
	return must(r.decoder.Decode(r.line(rows, doc)))
}

func (r *reader) record(rows *cursor, doc Doc) *record.Record {
	line := r.line(rows, doc)
	if isStored(line) {
		return decodeStored(line).Record
	}
	return must(r.decoder.Decode(line)).Record()
}

// Bead returns a version whole, if it is a line of a store.
func (s *Snapshot) Bead(doc Doc) *bead.Bead { return s.reader.bead(&s.rows, doc) }

// Record returns a version as it is searched and quoted.
func (s *Snapshot) Record(doc Doc) *record.Record { return s.reader.record(&s.rows, doc) }

// Beads calls a visitor with each of the given versions and its index, on all
// cores if there are enough to repay that. Each goroutine gets its own visitor
// from newVisitor, and none may use the snapshot.
func (s *Snapshot) Beads(docs []Doc, newVisitor func() func(i int, b *bead.Bead)) {
	readEach(s, docs, (*reader).bead, newVisitor)
}

// Records is Beads for records.
func (s *Snapshot) Records(docs []Doc, newVisitor func() func(i int, r *record.Record)) {
	readEach(s, docs, (*reader).record, newVisitor)
}

func readEach[T any](s *Snapshot, docs []Doc, read func(*reader, *cursor, Doc) T, newVisitor func() func(int, T)) {
	const worthAGoroutine = 32 << 10 // bytes, as stored
	size := 0
	for _, doc := range docs {
		seg, row := s.rows.at(doc) // which also checks the segment, so that it can be shared
		size += len(seg.value(colLines, row))
	}
	share(len(docs), min(size/worthAGoroutine, len(docs)-1), func(worker int) func(int) {
		r := &s.reader
		if worker > 0 {
			r = &reader{}
		}
		rows := &cursor{segments: s.rows.segments}
		visit := newVisitor()
		return func(i int) { visit(i, read(r, rows, docs[i])) }
	})
}

// Where returns those of docs whose record passes test, which several goroutines
// may call at once.
func (s *Snapshot) Where(docs *Set, test func(*record.Record) bool) *Set {
	var list []Doc
	Each(docs, func(doc Doc) { list = append(list, doc) })
	passed := make([]bool, len(list))
	s.Records(list, func() func(int, *record.Record) {
		return func(i int, r *record.Record) { passed[i] = test(r) }
	})
	found := s.NewSet()
	for i, doc := range list {
		if passed[i] {
			found.Set(uint(doc))
		}
	}
	return found
}
