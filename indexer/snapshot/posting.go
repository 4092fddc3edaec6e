package snapshot

import (
	"slices"
	"strconv"

	segapi "github.com/blugelabs/bluge_segment_api"

	"bd-explore/internal/bead"
)

// Posting says that a version holds a term.
type Posting struct {
	Doc   Doc
	Shape Shape
	// Fields are those that hold the term.
	Fields bead.Fields
	// Count is how often it occurs outside the title, up to maxCount.
	Count uint8
}

// All fields of a bead share one field of ice, so that a term costs one lookup
// and one list. Where the term occurs goes into ice's frequency, laid out so
// that the usual value fits one byte:
//
//	bits 0-1   description, title
//	bits 2-5   Count
//	bits 6-    the other fields, then edgeTarget
const (
	maxCount = 15
	// edgeTarget marks the id that one of the version's edges leads to.
	edgeTarget = bead.Fields(1) << bead.NumFields
)

func frequency(fields bead.Fields, count uint8) uint16 {
	return uint16(fields&3) | uint16(count)<<2 | uint16(fields>>2)<<6
}

func fromFrequency(p segapi.Posting) (bead.Fields, uint8) {
	f := p.Frequency()
	if f == 1 { // ours never is, for a description comes with a count: see iceOneRow
		f = int(p.Norm()) - 1
	}
	return bead.Fields(f&3 | f>>6<<2), uint8(f >> 2 & maxCount)
}

// Facet is a property of a bead that filters select by its whole value.
type Facet byte

// The facets. Their terms start with a control character, which no word does.
const (
	Status Facet = iota + 1
	Type
	Priority
	Label
	Assignee
)

func (f Facet) term(value string) string { return string(rune(f)) + bead.Key(value) }

// facets calls visit with the term of each of b's facets.
func facets(b *bead.Bead, visit func(term string)) {
	visit(Type.term(b.Type))
	if !b.IsMemory() {
		visit(Status.term(b.Status))
		visit(Priority.term(strconv.Itoa(b.Priority)))
	}
	if b.Assignee != "" {
		visit(Assignee.term(b.Assignee))
	}
	for _, label := range b.Labels {
		visit(Label.term(label))
	}
}

// postings calls visit with each version of the snapshot that has term, in the
// order of their Docs, until it returns false. visit must not look up a term.
func (s *Snapshot) postings(term string, visit func(Posting) bool) {
	key := []byte(term)
	for _, seg := range s.ready().segments {
		if seg.list = must(seg.terms.PostingsList(key, nil, seg.list)); seg.list.Count() == 0 {
			continue
		}
		seg.iterator = must(seg.list.Iterator(true, true, false, seg.iterator))
		for p := must(seg.iterator.Next()); p != nil; p = must(seg.iterator.Next()) {
			row := int(p.Number())
			if doc := seg.base + Doc(row); s.present.Test(uint(doc)) {
				fields, count := fromFrequency(p)
				if !visit(Posting{Doc: doc, Shape: seg.shape(row), Fields: fields, Count: count}) {
					return
				}
			}
		}
	}
}

// Postings lists the versions that have term in one of fields, tombstones
// included, in the order of their Docs.
func (s *Snapshot) Postings(term string, fields bead.Fields) []Posting {
	var list []Posting
	s.postings(term, func(p Posting) bool {
		if p.Fields &= fields; p.Fields != 0 {
			if len(list) == cap(list) {
				list = append(make([]Posting, 0, max(32, 4*len(list))), list...)
			}
			list = append(list, p)
		}
		return true
	})
	return list
}

// Knows reports whether a bead that is no tombstone has term in its text.
func (s *Snapshot) Knows(term string) (known bool) {
	s.postings(term, func(p Posting) bool {
		known = p.Fields&bead.AllFields != 0 && !p.Shape.Tombstone()
		return !known
	})
	return known
}

// Terms returns the terms that start with prefix and that some version of the
// snapshot has, sorted.
func (s *Snapshot) Terms(prefix string) []string {
	var terms []string
	for _, seg := range s.ready().segments {
		// No term has the byte 0xff, which UTF-8 does not use.
		entries := seg.terms.Iterator(nil, []byte(prefix), []byte(prefix+"\xff"))
		for entry := must(entries.Next()); entry != nil; entry = must(entries.Next()) {
			terms = append(terms, entry.Term())
		}
	}
	slices.Sort(terms)
	return slices.DeleteFunc(slices.Compact(terms), func(term string) bool {
		absent := true
		s.postings(term, func(Posting) bool { absent = false; return false })
		return absent
	})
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

// Values lists the values of a facet in the snapshot, as bead.Key gives them.
func (s *Snapshot) Values(facet Facet) []string {
	values := s.Terms(facet.term(""))
	for i := range values {
		values[i] = values[i][1:]
	}
	return values
}
