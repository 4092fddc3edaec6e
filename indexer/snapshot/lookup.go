package snapshot

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/record"
)

// Versions returns the versions that have exactly this id.
func (s *Snapshot) Versions(id string) []Doc {
	return slices.DeleteFunc(s.Named(analysis.IDTerm(id)), func(doc Doc) bool { return string(s.id(doc)) != id })
}

// Find returns the first of Versions, which in an export is the only one, or None.
func (s *Snapshot) Find(id string) (doc Doc, found bool) {
	if docs := s.Versions(id); len(docs) > 0 {
		return docs[0], true
	}
	return None, false
}

// WithIDs returns the versions whose id is among ids. It reads every id,
// which for many is far quicker than a call of Versions for each.
func (s *Snapshot) WithIDs(ids []string) *Set {
	wanted := make(map[string]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	return s.rowsWhere(func(seg *segment, row int) bool { return wanted[string(seg.value(colIDs, row))] })
}

// rowsWhere returns the versions whose row passes test.
func (s *Snapshot) rowsWhere(test func(seg *segment, row int) bool) *Set {
	found := s.NewSet()
	for _, seg := range s.ready().segments {
		for row := range int(seg.count) {
			if doc := uint(seg.base) + uint(row); s.present.Test(doc) && test(seg, row) {
				found.Set(doc)
			}
		}
	}
	return found
}

// Having returns the versions whose facet has the value, compared as bead.Key.
func (s *Snapshot) Having(facet Facet, value string) *Set {
	set := s.NewSet()
	s.postings(facet.term(value), func(p Posting) bool {
		set.Set(uint(p.Doc))
		return true
	})
	return set
}

// OfKinds returns the versions that are records of one of kinds.
func (s *Snapshot) OfKinds(kinds ...record.Kind) *Set {
	return s.rowsWhere(func(seg *segment, row int) bool { return slices.Contains(kinds, seg.shape(row).Kind()) })
}

// Named returns the versions whose id has this analysis.IDTerm.
func (s *Snapshot) Named(term string) (docs []Doc) {
	s.postings(identityTerm(term), func(p Posting) bool {
		docs = append(docs, p.Doc)
		return true
	})
	return docs
}

// Pointing returns the versions with an edge to id, or to an id with its IDTerm.
func (s *Snapshot) Pointing(id string) (docs []Doc) {
	s.postings(analysis.IDTerm(id), func(p Posting) bool {
		if p.Fields&edgeTarget != 0 {
			docs = append(docs, p.Doc)
		}
		return true
	})
	return docs
}

// Unclosed returns the versions whose status is not closed.
func (s *Snapshot) Unclosed() []Doc {
	return listOf(s.rowsWhere(func(seg *segment, row int) bool { return !seg.shape(row).Closed() }))
}

// Containing returns the versions whose id contains text, in any case.
func (s *Snapshot) Containing(text string) *Set {
	needle := []byte(strings.ToLower(text))
	if !analysis.IsASCII(text) { // lowering other letters can change their length, and so the offsets
		return s.rowsWhere(func(seg *segment, row int) bool { return bytes.Contains(bytes.ToLower(seg.value(colIDs, row)), needle) })
	}
	found := s.NewSet()
	for _, seg := range s.ready().segments {
		for offset := range occurrences(lowerASCII(seg.sections[colIDs]), needle) {
			row := sort.Search(int(seg.count), func(i int) bool { return int(seg.word(colIDEnds, i)) > offset })
			if offset+len(needle) <= int(seg.word(colIDEnds, row)) {
				found.Set(uint(seg.base) + uint(row))
			}
		}
	}
	found.InPlaceIntersection(s.present)
	return found
}

func lowerASCII(text []byte) []byte {
	lower := bytes.Clone(text)
	for i, c := range lower {
		if c-'A' < 26 {
			lower[i] = c + 'a' - 'A'
		}
	}
	return lower
}

// Titled returns the versions whose title is the given one, but for case and spacing.
func (s *Snapshot) Titled(title string) []Doc {
	return slices.DeleteFunc(s.withTitleHash(titleHash(title)), func(doc Doc) bool {
		return analysis.TitleKey(s.Card(doc).Title) != analysis.TitleKey(title)
	})
}

// withTitleHash searches the segments for the first few hashes, and then makes a map of them all.
func (s *Snapshot) withTitleHash(hash uint32) (docs []Doc) {
	s.titleSearches++
	if s.titleSearches == maxSearches {
		s.byTitleHash = make(map[uint32][]Doc, s.Size())
		for doc := range s.docs.All() {
			seg, row := s.rows.at(doc)
			own := seg.word(colTitleHash, row)
			s.byTitleHash[own] = append(s.byTitleHash[own], doc)
		}
	}
	if s.byTitleHash != nil {
		return slices.Clone(s.byTitleHash[hash])
	}
	needle := binary.LittleEndian.AppendUint32(nil, hash)
	for _, seg := range s.ready().segments {
		for offset := range occurrences(seg.sections[colTitleHash], needle) {
			if doc := seg.base + Doc(offset/4); offset%4 == 0 && s.present.Test(uint(doc)) {
				docs = append(docs, doc)
			}
		}
	}
	return docs
}

// Where returns those of docs whose record passes test, which several goroutines
// may call at once.
func (s *Snapshot) Where(docs *Set, test func(*record.Record) bool) *Set {
	list := listOf(docs)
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

// occurrences yields each offset at which data has needle.
func occurrences(data, needle []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for start := 0; start < len(data); start++ {
			i := bytes.Index(data[start:], needle)
			if i < 0 {
				return
			}
			start += i
			if !yield(start) {
				return
			}
		}
	}
}
