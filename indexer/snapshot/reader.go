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
func (t *table) Bead(doc Doc) *bead.Bead { return t.reader.bead(&t.rows, doc) }

// Record returns a version as it is searched and quoted.
func (t *table) Record(doc Doc) *record.Record { return t.reader.record(&t.rows, doc) }

// Beads calls a visitor with each of the given versions and its index, on all
// cores if there are enough to repay that. Each goroutine gets its own visitor
// from newVisitor, and none may use the snapshot.
func (t *table) Beads(docs []Doc, newVisitor func() func(i int, b *bead.Bead)) {
	readEach(t, docs, (*reader).bead, newVisitor)
}

// Records is Beads for records.
func (t *table) Records(docs []Doc, newVisitor func() func(i int, r *record.Record)) {
	readEach(t, docs, (*reader).record, newVisitor)
}

func readEach[T any](t *table, docs []Doc, read func(*reader, *cursor, Doc) T, newVisitor func() func(int, T)) {
	const worthAGoroutine = 32 << 10 // bytes, as stored
	size := 0
	for _, doc := range docs {
		seg, row := t.rows.at(doc) // which also checks the segment, so that it can be shared
		size += len(seg.value(colLines, row))
	}
	share(len(docs), min(size/worthAGoroutine, len(docs)-1), func(worker int) func(int) {
		r := &t.reader
		if worker > 0 {
			r = &reader{}
		}
		rows := &cursor{segments: t.rows.segments}
		visit := newVisitor()
		return func(i int) { visit(i, read(r, rows, docs[i])) }
	})
}
