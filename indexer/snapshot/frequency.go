package snapshot

import (
	"github.com/RoaringBitmap/roaring"
	"github.com/blugelabs/ice"
)

// What is here asks only which versions have a term. That takes a small part of
// the time that listing their Postings does.

// rowsHaving returns the rows that have term, or nil. They are valid until the next look-up.
func (s *segment) rowsHaving(term []byte) *roaring.Bitmap {
	if s.seek(term) == 0 {
		return nil
	}
	postings := must(s.list.Iterator(false, false, false, nil)).(*ice.PostingsIterator)
	if row, only := postings.DocNum1Hit(); only {
		return roaring.BitmapOf(uint32(row))
	}
	return postings.ActualBitmap()
}

// Frequency counts the versions that have term and are no tombstones.
func (s *Snapshot) Frequency(term string) int {
	s.term = append(s.term[:0], term...)
	var count uint64
	for i, uncounted := range s.uncountedRows() {
		if rows := s.segments[i].rowsHaving(s.term); rows != nil {
			count += rows.GetCardinality() - rows.AndCardinality(uncounted)
		}
	}
	return int(count)
}

// uncountedRows returns, for each of the snapshot's segments, the rows that are
// tombstones or no part of the snapshot.
func (s *Snapshot) uncountedRows() []*roaring.Bitmap {
	if s.uncounted != nil {
		return s.uncounted
	}
	counted := s.docs.Without(s.tombstones)
	for _, seg := range s.ready().segments {
		var rows []uint32
		for doc := range docsBetween(seg.base, seg.end()).Without(counted).All() {
			rows = append(rows, doc-seg.base)
		}
		s.uncounted = append(s.uncounted, roaring.BitmapOf(rows...))
	}
	return s.uncounted
}

// Having returns the versions whose facet has the value, compared as bead.Key.
func (s *Snapshot) Having(facet Facet, value string) *Set {
	s.term = append(s.term[:0], facet.term(value)...)
	set := s.NewSet()
	for _, seg := range s.ready().segments {
		rows := seg.rowsHaving(s.term)
		if rows == nil {
			continue
		}
		rows.Iterate(func(row uint32) bool {
			if doc := uint(seg.base + row); s.present.Test(doc) {
				set.Set(doc)
			}
			return true
		})
	}
	return set
}
