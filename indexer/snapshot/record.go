package snapshot

import (
	"path/filepath"

	"bd-explore/internal/wire"
)

// record is a snapshot as it is stored.
type record struct {
	docs Docs
	// These are subsets of docs.
	tombstones, memories, unexported Docs
	// words counts those in all versions but the tombstones.
	words    int
	warnings []string
	// unreadable says why an export that has lines has no bead.
	unreadable string
}

func (r *record) sets() [4]*Docs {
	return [...]*Docs{&r.docs, &r.tombstones, &r.memories, &r.unexported}
}

func (r *record) encode() []byte {
	var w wire.Writer
	for _, set := range r.sets() {
		w.Bytes(set.Encode())
	}
	w.Int(r.words)
	w.Texts(r.warnings)
	w.Text(r.unreadable)
	return w
}

func decodeRecord(data []byte) (*record, error) {
	in := wire.NewReader(data)
	r := &record{}
	for _, set := range r.sets() {
		docs, err := decodeDocs(in.Bytes())
		if err != nil {
			return nil, err
		}
		*set = docs
	}
	r.words = in.Int()
	r.warnings = in.Texts()
	r.unreadable = in.Text()
	return r, in.Err()
}

// newRecord makes the record of the given versions. If they are nearly those of
// the record that was last read or made, it looks only at the difference.
func (ix *Index) newRecord(docs Docs) *record {
	base := ix.lastRecord
	if base == nil || base.docs.Len() > 2*docs.Len() {
		base = &record{}
	}
	added := tally(ix.segments, docs.Without(base.docs))
	removed := tally(ix.segments, base.docs.Without(docs))
	ix.lastRecord = &record{
		docs:       docs,
		tombstones: Union(base.tombstones.Without(removed.docs), added.tombstones),
		memories:   Union(base.memories.Without(removed.docs), added.memories),
		unexported: Union(base.unexported.Without(removed.docs), added.unexported),
		words:      base.words - removed.words + added.words,
	}
	return ix.lastRecord
}

// tally makes the record of the given versions by looking at each.
func tally(segments []*segment, docs Docs) record {
	var tombstones, memories, unexported []Doc
	words := 0
	rows := cursor{segments: segments}
	for doc := range docs.All() {
		seg, row := rows.at(doc)
		shape := seg.shape(row)
		if shape.Memory() {
			memories = append(memories, doc)
		}
		if shape.Unexported() {
			unexported = append(unexported, doc)
		}
		if shape.Tombstone() {
			tombstones = append(tombstones, doc)
		} else {
			words += shape.Words()
		}
	}
	return record{
		docs:       docs,
		tombstones: DocsOf(tombstones...),
		memories:   DocsOf(memories...),
		unexported: DocsOf(unexported...),
		words:      words,
	}
}

func recordName(key string) string { return filepath.Join(recordsName, key+recordSuffix) }

// readRecord returns the record of key, or nil.
func (ix *Index) readRecord(key string) *record {
	r, err := decodeRecord(ix.readNumbered(recordName(key)))
	if err != nil {
		return nil
	}
	return r
}

func (ix *Index) writeRecord(key string, r *record) error {
	return ix.writeNumbered(recordName(key), r.docs.span(), r.encode())
}
