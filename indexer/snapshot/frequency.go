package snapshot

import "github.com/blugelabs/ice"

// Frequency counts the versions that have term and are no tombstones. It takes a
// small part of the time that listing their Postings does.
func (s *Snapshot) Frequency(term string) (n int) {
	s.term = append(s.term[:0], term...)
	live := s.ready().present.Difference(s.Tombstones())
	count := func(seg *segment, row uint32) {
		if live.Test(uint(seg.base + row)) {
			n++
		}
	}
	for _, seg := range s.segments {
		if seg.seek(s.term) == 0 {
			continue
		}
		it := must(seg.list.Iterator(false, false, false, nil)).(*ice.PostingsIterator)
		if row, only := it.DocNum1Hit(); only {
			count(seg, uint32(row))
			continue
		}
		it.ActualBitmap().Iterate(func(row uint32) bool {
			count(seg, row)
			return true
		})
	}
	return n
}
