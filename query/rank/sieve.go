package rank

import (
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// Restrict returns those of docs that have q's phrases and none of its exclusions.
func Restrict(snap *snapshot.Snapshot, docs *snapshot.Set, q Query) *snapshot.Set {
	s := newSieve(newCorpus(snap, q), q, docs)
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

func newSieve(c corpus, q Query, docs *snapshot.Set) *sieve {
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

func (s *sieve) fails(b *bead.Bead) bool {
	return slices.ContainsFunc(s.required, func(p *phrase) bool { return !p.in(b) }) ||
		slices.ContainsFunc(s.excluded, func(p *phrase) bool { return p.in(b) })
}

// admit lets doc pass unread.
func (s *sieve) admit(doc snapshot.Doc) {
	s.passing.Set(uint(doc))
	s.unread.Clear(uint(doc))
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
	for c := range Ordered(candidates, r.compare) {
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
		if len(passed) >= r.places() {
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
