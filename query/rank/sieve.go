package rank

import (
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// Restrict returns those of docs that have q's phrases and none of its exclusions.
func Restrict(snap *snapshot.Snapshot, docs *snapshot.Set, q Query) *snapshot.Set {
	s := newSieve(searched{snap, q.Places}, q, docs)
	s.read(s.unread)
	return s.passing
}

// sieve tests versions for a question's phrases and exclusions. The index settles
// most. The rest have to be read, which is slow, and so is left until it is asked for.
type sieve struct {
	snap               *snapshot.Snapshot
	required, excluded []*phrase
	// passing holds the versions that are not known to fail, and unread those of them that yet may.
	passing, unread *snapshot.Set
	// Twins pass or fail together, so one is read for all, except for those in apart.
	apart *snapshot.Set
	// failed holds the verdict on each text that has been read, by its digest.
	failed map[uint64]bool
}

func newSieve(c searched, q Query, docs *snapshot.Set) *sieve {
	s := &sieve{snap: c.snap, passing: docs.Clone(), unread: c.snap.NewSet(), apart: c.snap.NewSet(), failed: map[uint64]bool{}}
	for _, text := range q.Phrases {
		p := c.newPhrase(text)
		s.required = append(s.required, p)
		s.passing = p.possible(s.passing, s.apart)
		s.unread = s.passing.Clone()
	}
	for _, text := range q.Excluded {
		p := c.newPhrase(text)
		s.excluded = append(s.excluded, p)
		s.unread.InPlaceUnion(p.possible(s.passing, s.apart))
	}
	return s
}

// read settles whether each of docs passes.
func (s *sieve) read(docs *snapshot.Set) {
	docs = docs.Intersection(s.unread)
	twins := s.snap.NewSet()
	samples := map[uint64]snapshot.Doc{}
	snapshot.Each(docs.Difference(s.apart), func(doc snapshot.Doc) {
		text := s.snap.TextDigest(doc)
		_, judged := s.failed[text]
		_, sampled := samples[text]
		if judged || sampled {
			twins.Set(uint(doc))
		} else {
			samples[text] = doc
		}
	})
	failing := s.snap.Where(docs.Difference(twins), s.fails)
	for text, doc := range samples {
		s.failed[text] = failing.Test(uint(doc))
	}
	snapshot.Each(twins, func(doc snapshot.Doc) { failing.SetTo(uint(doc), s.failed[s.snap.TextDigest(doc)]) })
	s.passing.InPlaceDifference(failing)
	s.unread.InPlaceDifference(docs)
}

func (s *sieve) fails(r *record.Record) bool {
	return slices.ContainsFunc(s.required, func(p *phrase) bool { return !p.in(r) }) ||
		slices.ContainsFunc(s.excluded, func(p *phrase) bool { return p.in(r) })
}

// admit lets doc pass unread.
func (s *sieve) admit(doc snapshot.Doc) {
	s.passing.Set(uint(doc))
	s.unread.Clear(uint(doc))
}
