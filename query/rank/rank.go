// Package rank orders the beads of a snapshot by how well they answer a question.
//
// The question's words become concepts, with their split, joined and repaired
// spellings. Every bead that has one is scored from the postings by BM25F. The
// best few are then read, and gain for having the words near one another. An id
// or a title in the question overrides the scores, and ties go to the lower id.
package rank

import (
	"cmp"
	"maps"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/syntax"
)

// Query is a question and what narrows it.
type Query struct {
	syntax.Question
	// Like, if set, asks for the beads that resemble it instead.
	Like *bead.Bead
	// Tied holds the versions that the question names through a commit's hash.
	Tied []snapshot.Doc
	// Fields are the fields to match in. A memory is also matched in MemoryFields.
	Fields, MemoryFields record.Fields
	// Allowed holds the versions that pass the filters.
	Allowed *snapshot.Set
	// WantedTombstones holds the tombstones that were asked for. Others are hidden.
	WantedTombstones *snapshot.Set
	// Limit is the number of hits, and Next that of the matches to name after them.
	// With neither, the matches are only counted.
	Limit, Next int
	// Order, if set, returns the order of the hits among docs, in which relevance
	// only breaks ties. Beads with under half of the question are then no matches,
	// unless all are such.
	Order func(docs *snapshot.Set) func(a, b snapshot.Doc) int
	// LeastTotal allows a Total that is too low, where the true one takes long.
	LeastTotal bool
	// SeparateTwins makes each of several beads with the same text a hit of its own.
	SeparateTwins bool
	Explain       bool
	// HasChatter is set if the snapshot has the wisps and messages that agents
	// write by the hundred. Only the best of them then stands among the other hits.
	HasChatter bool
	// Versions is set if the snapshot may have several versions of a bead. Of two
	// that match equally well, the greater by Prefer is then the hit.
	Versions Versions
	Prefer   func(a, b snapshot.Doc) int
}

// Versions tells which of a snapshot's versions are of the same bead.
type Versions interface {
	// Bead returns a number, below the snapshot's Span, that the versions of one bead share.
	Bead(doc snapshot.Doc) int
	// Count returns the number of beads that docs are versions of.
	Count(docs *snapshot.Set) int
}

// Result is the best beads for a Query.
type Result struct {
	Hits []Hit
	// Next holds the matches that follow the hits.
	Next []snapshot.Doc
	// Total counts the beads that match. If AtLeast is set, more may.
	Total   int
	AtLeast bool
	answer.Caveats
	// Weights holds the weight of each bit of a Match's Words.
	Weights []float64
}

// Hit is one bead of a Result.
type Hit struct {
	Doc     snapshot.Doc
	Bead    *bead.Bead
	Score   float64
	Naming  Naming
	Matches []record.Match
	// Twins are the other beads with the same text, best first.
	Twins []snapshot.Doc
	// Why holds the terms of Score, if the Query asks to explain.
	Why []answer.Reason

	candidate candidate
	// What nearness is worth, before its weights.
	window, pairs float64
}

type ranker struct {
	Query
	corpus
	vocabulary *vocabulary
	scorer     *scorer
	// order is what Order has returned.
	order func(a, b snapshot.Doc) int
}

func newRanker(snap *snapshot.Snapshot, q Query) *ranker {
	c := newCorpus(snap, q)
	return &ranker{Query: q, corpus: c, vocabulary: &vocabulary{corpus: c, byTerm: map[string]*concept{}}}
}

// Search answers q from snap.
func Search(snap *snapshot.Snapshot, q Query) *Result {
	r := newRanker(snap, q)
	named := r.interpret()
	r.scorer = newScorer(snap, r.vocabulary.concepts)

	result := &Result{}
	docs := r.matching(named, result)
	candidates := r.scorer.candidates(snap, docs, named)
	if q.Like != nil {
		candidates = r.covering(candidates, leastLikeness)
		result.Caveats = answer.Caveats{} // few of the hidden beads would be like it
	}
	if q.Versions != nil {
		candidates = r.bestVersions(candidates)
	}
	if q.Order != nil {
		r.order = q.Order(docs)
		if slices.ContainsFunc(candidates, func(c candidate) bool { return r.covers(c, weakShare) }) {
			candidates = r.covering(candidates, weakShare)
		}
	}
	result.Total = len(candidates)
	if q.HasChatter {
		r.setChatterBack(candidates)
	}

	hits := r.choose(candidates)
	r.reread(hits[:min(len(hits), max(r.Limit, rereadCount))])
	result.Weak = len(q.Phrases) == 0 && r.weak(hits[:min(len(hits), rereadCount)])
	result.Hits, result.Next = r.finish(hits, candidates)
	r.reportWords(result)
	return result
}

// covers reports whether c is named, or has that share of the question.
func (r *ranker) covers(c candidate, share float64) bool {
	return c.naming != Unnamed || r.scorer.share(c) >= share
}

// covering keeps the candidates that cover a share of the question.
func (r *ranker) covering(candidates []candidate, share float64) []candidate {
	return slices.DeleteFunc(candidates, func(c candidate) bool { return !r.covers(c, share) })
}

// reportWords tells result what became of the question's words.
func (r *ranker) reportWords(result *Result) {
	for _, c := range r.vocabulary.concepts {
		result.Weights = append(result.Weights, c.weight())
		if c.typed != "" {
			result.Repairs = append(result.Repairs, answer.Repair{From: c.typed, To: c.word})
		}
		// In a weak answer a repair is probably wrong.
		if r.Like == nil && (c.beads == 0 || c.typed != "" && result.Weak) {
			result.Unknown = append(result.Unknown, cmp.Or(c.typed, c.word))
		}
	}
}

// interpret finds the question's concepts, and returns the beads that it names.
func (r *ranker) interpret() map[snapshot.Doc]Naming {
	v := r.vocabulary
	if r.Like != nil {
		return r.interpretLike()
	}
	named, ids := namedBeads(r.snap, r.Plain)
	maps.DeleteFunc(named, func(doc snapshot.Doc, n Naming) bool { return !r.fields(r.snap.Shape(doc).Memory()).Has(n.field()) })
	for _, doc := range r.Tied {
		named[doc] = max(named[doc], CitedID)
	}
	v.guesses = maxGuesses
	for _, prefix := range r.Prefixes {
		v.addPrefix(prefix)
	}
	for _, choice := range r.Choices {
		v.addChoice(choice)
	}
	v.addText(r.Text, 1, ids)
	v.weigh(maxConcepts)
	return named
}

// matching returns the versions that are hits, and counts in result what is hidden.
func (r *ranker) matching(named map[snapshot.Doc]Naming, result *Result) *snapshot.Set {
	docs := r.snap.NewSet()
	for _, c := range r.vocabulary.concepts {
		for _, p := range c.postings {
			docs.Set(uint(p.Doc))
		}
	}
	if len(r.Phrases) > 0 {
		docs = r.snap.All()
	}
	for doc := range named {
		docs.Set(uint(doc))
	}
	s := newSieve(r.corpus, r.Query, docs)
	hidden := r.snap.Tombstones().Difference(r.WantedTombstones)
	for doc, naming := range named {
		if naming > CitedID {
			s.admit(doc) // a whole title may look like syntax
		}
		hidden.Clear(uint(doc)) // a tombstone answers to its id
	}
	showable := r.Allowed.Difference(hidden)

	byScoreAlone := r.Versions == nil && r.Order == nil
	if r.LeastTotal && byScoreAlone && s.unread.IntersectionCardinality(showable) > alwaysRead {
		r.readBest(s, r.scorer.candidates(r.snap, s.passing.Intersection(showable), named))
		result.AtLeast = s.unread.IntersectionCardinality(showable) > 0
		if result.AtLeast {
			return s.passing.Intersection(showable).Difference(s.unread)
		}
	}
	s.read(s.unread)
	shown := s.passing.Intersection(showable)
	total := r.countBeads(shown)
	result.Filtered = r.countBeads(s.passing.Difference(hidden)) - total
	result.Tombstones = r.countBeads(s.passing.Intersection(r.Allowed)) - total
	return shown
}

func (r *ranker) countBeads(docs *snapshot.Set) int {
	if r.Versions == nil {
		return int(docs.Count())
	}
	return r.Versions.Count(docs)
}
