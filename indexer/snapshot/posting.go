package snapshot

import (
	"slices"
	"strconv"

	segmentapi "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"

	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

// Posting says that a version holds a term.
type Posting struct {
	Shape Shape
	Doc   Doc
	// Fields are those that hold the term.
	Fields record.Fields
	// Count is how often it occurs in countedFields, up to maxCount.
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
	edgeTarget = record.Fields(1) << record.NumFields
)

// countedFields are those whose words make up the length of a version. Data is
// left out, so that a large blob neither dilutes the prose nor outweighs it.
const countedFields = record.BodyFields &^ record.DataFields

func frequency(fields record.Fields, count uint8) uint32 {
	return uint32(fields&3) | uint32(count)<<2 | uint32(fields>>2)<<6
}

func fromFrequency(p *ice.Posting) (record.Fields, uint8) {
	f := p.Frequency()
	if f == 1 { // ours never is, for a description comes with a count: see iceOneRow
		f = int(p.Norm()) - 1
	}
	return record.Fields(f&3 | f>>6<<2), uint8(f >> 2 & maxCount)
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
	// identity is the analysis.IDTerm of the id.
	identity
)

func (f Facet) term(value string) string { return string(rune(f)) + bead.Key(value) }

func identityTerm(idTerm string) string { return string(rune(identity)) + idTerm }

// facets calls visit with the term of each of b's facets.
func facets(b *bead.Bead, visit func(term string)) {
	visit(Type.term(b.Type))
	if b.Kind() == record.Bead {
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

func (s *segment) termDictionary() segmentapi.Dictionary {
	if s.terms == nil {
		s.terms = must(s.Dictionary(termsField))
	}
	return s.terms
}

// seek points the segment at a term, and returns how many of its rows have it.
func (s *segment) seek(term []byte) int {
	s.list = must(s.termDictionary().PostingsList(term, nil, s.list))
	return int(s.list.Count())
}

// scan calls visit with each version in present that has the term last sought,
// and reports whether visit always returned true.
func (s *segment) scan(present *Set, visit func(Posting) bool) bool {
	if s.list.Count() == 0 {
		return true
	}
	s.iterator = must(s.list.Iterator(true, true, false, s.iterator))
	it := s.iterator.(*ice.PostingsIterator) // direct calls are much quicker
	for next := must(it.Next()); next != nil; next = must(it.Next()) {
		p := next.(*ice.Posting)
		if doc := s.base + Doc(p.Number()); present.Test(uint(doc)) {
			fields, count := fromFrequency(p)
			if !visit(Posting{Doc: doc, Shape: s.shape(int(p.Number())), Fields: fields, Count: count}) {
				return false
			}
		}
	}
	return true
}

// postings calls visit with each version of the snapshot that has term, in the
// order of their Docs, until it returns false. visit must not look up a term.
func (s *Snapshot) postings(term string, visit func(Posting) bool) {
	s.term = append(s.term[:0], term...)
	for _, seg := range s.ready().segments {
		seg.seek(s.term)
		if !seg.scan(s.present, visit) {
			return
		}
	}
}

// Postings lists the versions that have term in one of fields, tombstones
// included, in the order of their Docs.
func (s *Snapshot) Postings(term string, fields record.Fields) []Posting {
	s.term = append(s.term[:0], term...)
	most := 0
	for _, seg := range s.ready().segments {
		most += seg.seek(s.term)
	}
	list := make([]Posting, 0, most) // growing it would take longer than reading it
	for _, seg := range s.segments {
		seg.scan(s.present, func(p Posting) bool {
			p.Fields &= fields
			if p.Fields != 0 {
				list = append(list, p)
			}
			return true
		})
	}
	return list
}

// Holders appends to list the beads that have term in one of fields. It stops at most, which bounds its cost.
func (s *Snapshot) Holders(list []Posting, term string, fields record.Fields, most int) []Posting {
	s.postings(term, func(p Posting) bool {
		if p.Fields&fields != 0 && p.Shape.IsBead() {
			list = append(list, p)
		}
		return len(list) < most
	})
	return list
}

// Knows reports whether a record that is no tombstone has term in its text.
func (s *Snapshot) Knows(term string) (known bool) {
	s.postings(term, func(p Posting) bool {
		known = p.Fields&record.AllFields != 0 && !p.Shape.Tombstone()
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
		entries := seg.termDictionary().Iterator(nil, []byte(prefix), []byte(prefix+"\xff"))
		for entry := must(entries.Next()); entry != nil; entry = must(entries.Next()) {
			terms = append(terms, entry.Term())
		}
	}
	slices.Sort(terms)
	return slices.DeleteFunc(slices.Compact(terms), func(term string) bool {
		absent := true
		s.postings(term, func(Posting) bool {
			absent = false
			return false
		})
		return absent
	})
}

// Values lists the values of a facet in the snapshot, as bead.Key gives them.
func (s *Snapshot) Values(facet Facet) []string {
	values := s.Terms(facet.term(""))
	for i := range values {
		values[i] = values[i][1:]
	}
	return values
}
