package rank

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/order"
)

// retrieve returns the versions that match, and counts in result those that are hidden.
func (r *ranker) retrieve(result *Result) *snapshot.Set {
	s := newSieve(r.searched, r.Query, r.having())
	hidden := r.snap.Tombstones().Difference(r.WantedTombstones)
	for doc, naming := range r.named {
		if naming > CitedID {
			s.admit(doc) // a whole title may look like syntax
		}
		hidden.Clear(uint(doc)) // a tombstone answers to its id
	}
	showable := r.Allowed.Difference(hidden)

	byScoreAlone := r.Versions == nil && r.Order == nil
	if r.LeastTotal && byScoreAlone && s.unread.IntersectionCardinality(showable) > alwaysRead {
		r.readBest(s, r.scorer.candidates(r.snap, s.passing.Intersection(showable), r.named))
		result.AtLeast = s.unread.IntersectionCardinality(showable) > 0
		if result.AtLeast {
			return s.passing.Intersection(showable).Difference(s.unread)
		}
	}
	s.read(s.unread)

	shown := s.passing.Intersection(showable)
	total := Count(shown, r.Versions)
	result.Filtered = Count(s.passing.Difference(hidden), r.Versions) - total
	result.Tombstones = Count(s.passing.Intersection(r.Allowed), r.Versions) - total
	return shown
}

// having returns the versions that have a concept, are named or are tied. A phrase may have no concept, and so may be anywhere.
func (r *ranker) having() *snapshot.Set {
	if len(r.Phrases) > 0 {
		return r.snap.All()
	}
	docs := r.snap.NewSet()
	for _, c := range r.vocabulary.concepts {
		for _, p := range c.postings {
			docs.Set(uint(p.Doc))
		}
	}
	for doc := range r.named {
		docs.Set(uint(doc))
	}
	for doc := range r.Ties {
		docs.Set(uint(doc))
	}
	return docs
}

const (
	// alwaysRead is how many versions are few enough to read for the sake of a true total.
	alwaysRead = 1000
	// firstBatch is how many are read at first when there are more. Each batch doubles.
	firstBatch = 32
)

// readBest reads candidates from the best down, until as many texts have passed
// as the Query has room for, and then the twins of those.
func (r *ranker) readBest(s *sieve, candidates []candidate) {
	passed := map[uint64]bool{}
	batch := r.snap.NewSet()
	size := firstBatch
	read := 0
	// The wisps and messages that pass decide each other's places.
	for doc := range r.snap.Unexported().All() {
		batch.Set(uint(doc))
	}
	for c := range order.Lazily(candidates, r.compare) {
		batch.Set(uint(c.doc))
		read++
		if read < size {
			continue
		}
		s.read(batch)
		snapshot.Each(batch.Intersection(s.passing), func(doc snapshot.Doc) {
			if !r.snap.Shape(doc).Unexported() {
				passed[r.snap.TextDigest(doc)] = true
			}
		})
		if len(passed) >= r.room() {
			break
		}
		size *= 2
	}
	for _, c := range candidates {
		if passed[r.snap.TextDigest(c.doc)] {
			batch.Set(uint(c.doc))
		}
	}
	s.read(batch)
}
