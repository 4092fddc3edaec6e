package rank

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// Places says where a question's words are looked for: the fields of each kind of record.
type Places [record.NumKinds]record.Fields

// In returns the same fields of every kind.
func In(fields record.Fields) (places Places) {
	for kind := range places {
		places[kind] = fields
	}
	return places
}

// With returns the places that are in p or in other.
func (p Places) With(other Places) Places {
	for kind := range p {
		p[kind] |= other[kind]
	}
	return p
}

// Without returns the places of p that are not in other.
func (p Places) Without(other Places) Places {
	for kind := range p {
		p[kind] &^= other[kind]
	}
	return p
}

// searched is the part of a snapshot that a question is matched against.
type searched struct {
	snap   *snapshot.Snapshot
	places Places
}

// postings lists the versions that have term.
func (t searched) postings(term string) []snapshot.Posting {
	all := t.snap.Postings(term, record.AllFields)
	kept := all[:0]
	for _, p := range all {
		p.Fields &= t.places[p.Shape.Kind()]
		if p.Fields != 0 {
			kept = append(kept, p)
		}
	}
	return kept
}

// has reports whether a text of r passes test.
func (t searched) has(r *record.Record, test func(text string) bool) bool {
	return r.AnyText(t.places[r.Kind], test)
}
