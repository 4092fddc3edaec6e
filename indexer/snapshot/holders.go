package snapshot

import "github.com/blugelabs/ice"

// holders calls visit with the versions that have term, some at a time, whether
// or not the snapshot has them. It takes a small part of the time that listing
// their Postings does.
func (s *Snapshot) holders(term string, visit func([]Doc)) {
	s.term = append(s.term[:0], term...)
	if s.batch == nil {
		s.batch = make([]Doc, 256)
	}
	for _, seg := range s.ready().segments {
		if seg.seek(s.term) == 0 {
			continue
		}
		postings := must(seg.list.Iterator(false, false, false, nil)).(*ice.PostingsIterator)
		if row, only := postings.DocNum1Hit(); only {
			visit(append(s.batch[:0], seg.base+Doc(row)))
			continue
		}
		rows := postings.ActualBitmap().ManyIterator()
		for n := rows.NextMany(s.batch); n > 0; n = rows.NextMany(s.batch) {
			docs := s.batch[:n]
			for i := range docs {
				docs[i] += seg.base
			}
			visit(docs)
		}
	}
}

// Frequency counts the versions that have term and are no tombstones.
func (s *Snapshot) Frequency(term string) int {
	if s.alive == nil {
		s.alive = s.docs.Without(s.tombstones).dense()
	}
	count := 0
	s.holders(term, func(docs []Doc) {
		for _, doc := range docs {
			if s.alive.Test(uint(doc)) {
				count++
			}
		}
	})
	return count
}

// Having returns the versions whose facet has the value, compared as bead.Key.
func (s *Snapshot) Having(facet Facet, value string) *Set {
	set := s.NewSet()
	s.holders(facet.term(value), func(docs []Doc) {
		for _, doc := range docs {
			if s.present.Test(uint(doc)) {
				set.Set(uint(doc))
			}
		}
	})
	return set
}
