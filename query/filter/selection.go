package filter

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
	"bd-explore/query/corpus"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

// Selection is what some filters come to in a corpus.
type Selection struct {
	corpus *corpus.Corpus
	// allowed holds the versions that pass, and wantedTombstones the tombstones that were asked for.
	allowed, wantedTombstones *snapshot.Set
	// wantedTypes holds the versions whose type was asked for.
	wantedTypes *snapshot.Set
	// sort holds the keys to sort by, the first foremost.
	sort []sortKey
	// byTriage is set if a listing that is not sorted has the order of triage.
	byTriage bool
	// within and without are the places that in: names, and those that -in: does.
	within, without rank.Places
}

// Select applies filters. The values of one are alternatives, and all must pass.
func Select(c *corpus.Corpus, filters ...syntax.Filter) (*Selection, error) {
	snap := c.Snapshot
	s := &Selection{corpus: c, allowed: snap.All(), wantedTombstones: snap.NewSet(), wantedTypes: snap.NewSet()}
	for _, f := range filters {
		if err := declarationOf(f).apply(s, f); err != nil {
			return nil, err
		}
	}
	if len(filters) > 0 {
		s.allowed = c.Judged(s.allowed)
	}
	return s, nil
}

// Keep narrows the selection to docs.
func (s *Selection) Keep(docs *snapshot.Set) { s.allowed.InPlaceIntersection(docs) }

// Drop takes docs out of the selection.
func (s *Selection) Drop(docs *snapshot.Set) { s.allowed.InPlaceDifference(docs) }

// Query returns a ranking's query for a question, with all that the filters and the corpus settle.
func (s *Selection) Query(q syntax.Question) rank.Query {
	query := rank.Query{
		Question: q, Places: s.places(), Allowed: s.allowed, WantedTombstones: s.wantedTombstones,
		Chatter: s.corpus.Chatter(), Versions: s.corpus.Versions(), Successor: s.corpus.Successor,
	}
	if s.sort != nil {
		query.Order = func(docs *snapshot.Set) func(a, b snapshot.Doc) int { return s.sorted(docs, s.sort...) }
	}
	return query
}

// Matching returns the versions that a question without words asks for: those that
// pass, have none of its exclusions, and have text where in: says. Tombstones are among them.
func (s *Selection) Matching(q syntax.Question) *snapshot.Set {
	snap := s.corpus.Snapshot
	docs := rank.Restrict(snap, s.allowed, s.Query(q))
	if places := s.places(); places != rank.In(record.AllFields) {
		snapshot.Each(docs, func(doc snapshot.Doc) {
			shape := snap.Shape(doc)
			docs.SetTo(uint(doc), shape.Fields()&places[shape.Kind()] != 0)
		})
	}
	return docs
}

// Passing returns the versions that pass, for a command that has no question.
func (s *Selection) Passing() *snapshot.Set { return s.Matching(syntax.Question{}) }

// Shown returns docs without the tombstones that were not asked for.
func (s *Selection) Shown(docs *snapshot.Set) *snapshot.Set {
	return docs.Difference(s.corpus.Snapshot.Tombstones().Difference(s.wantedTombstones))
}
