package snapshot

import (
	"github.com/RoaringBitmap/roaring"

	"bd-explore/internal/wire"
)

// record is a snapshot as it is stored.
type record struct {
	// docs holds one version of each bead and memory, and hidden and memories are
	// those of them that are tombstones and memories.
	docs, hidden, memories *roaring.Bitmap
	// words counts those in all versions but the hidden.
	words    int
	warnings []string
	// unreadable says why an export that has lines has no bead.
	unreadable string
}

func (r *record) encode() []byte {
	var w wire.Writer
	for _, set := range []*roaring.Bitmap{r.docs, r.hidden, r.memories} {
		w.Bytes(EncodeDocs(set))
	}
	w.Int(r.words)
	w.Texts(r.warnings)
	w.Text(r.unreadable)
	return w
}

func decodeRecord(data []byte) (*record, error) {
	in, r := wire.NewReader(data), &record{}
	for _, set := range []**roaring.Bitmap{&r.docs, &r.hidden, &r.memories} {
		var err error
		if *set, err = DecodeDocs(in.Bytes()); err != nil {
			return nil, err
		}
	}
	r.words, r.warnings, r.unreadable = in.Int(), in.Texts(), in.Text()
	return r, in.Err()
}

// EncodeDocs returns a set of Docs as bytes.
func EncodeDocs(docs *roaring.Bitmap) []byte {
	docs.RunOptimize()
	return must(docs.ToBytes())
}

// DecodeDocs is the inverse of EncodeDocs. The set shares data.
func DecodeDocs(data []byte) (*roaring.Bitmap, error) {
	docs := roaring.New()
	_, err := docs.FromBuffer(data)
	return docs, err
}

// count is the number of versions that the record presupposes.
func (r *record) count() Doc {
	if r.docs.IsEmpty() {
		return 0
	}
	return r.docs.Maximum() + 1
}

// newRecord makes the record of the given versions.
func newRecord(segments []*segment, docs *roaring.Bitmap) *record {
	r := &record{docs: docs, hidden: roaring.New(), memories: roaring.New()}
	rows := cursor{segments: segments}
	docs.Iterate(func(doc Doc) bool {
		seg, row := rows.at(doc)
		shape := seg.shape(row)
		if shape.Memory() {
			r.memories.Add(doc)
		}
		if shape.Tombstone() {
			r.hidden.Add(doc)
		} else {
			r.words += shape.Words()
		}
		return true
	})
	return r
}

// cursor is locate for Docs that tend to follow one another.
type cursor struct {
	segments []*segment
	last     *segment
}

func (c *cursor) at(doc Doc) (*segment, int) {
	if c.last == nil || doc-c.last.base >= c.last.count {
		c.last, _ = locate(c.segments, doc)
	}
	return c.last, int(doc - c.last.base)
}
