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
	// Fields are the fields to match in.
	Fields bead.Fields
	// Allowed holds the versions that pass the filters.
	Allowed *snapshot.Set
	// WantedTombstones holds the tombstones that were asked for. Others are hidden.
	WantedTombstones *snapshot.Set
	// Limit is the number of hits.
	Limit int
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
	// Total counts the beads that match.
	Total int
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
	Matches []answer.Match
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
	snap       *snapshot.Snapshot
	vocabulary *vocabulary
	scorer     *scorer
}

func newRanker(snap *snapshot.Snapshot, q Query) *ranker {
	return &ranker{Query: q, snap: snap, vocabulary: &vocabulary{snap: snap, fields: q.Fields, byTerm: map[string]*concept{}}}
}

// Matching returns the versions that [Search] would score.
func Matching(snap *snapshot.Snapshot, q Query) *snapshot.Set {
	r := newRanker(snap, q)
	return r.matching(r.interpret(), &Result{})
}

// Search answers q from snap.
func Search(snap *snapshot.Snapshot, q Query) *Result {
	r := newRanker(snap, q)
	named := r.interpret()
	r.scorer = newScorer(snap, r.vocabulary.concepts)

	result := &Result{}
	candidates := r.scorer.candidates(snap, r.matching(named, result), named)
	if q.Like != nil {
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.naming == Unnamed && r.scorer.share(c) < leastLikeness })
		result.Caveats = answer.Caveats{} // few of the hidden beads would be like it
	}
	if q.Versions != nil {
		candidates = r.bestVersions(candidates)
	}
	result.Total = len(candidates)
	if q.HasChatter {
		r.setChatterBack(candidates)
	}

	hits := r.choose(candidates)
	r.reread(hits)
	result.Weak = len(q.Phrases) == 0 && r.weak(hits[:min(len(hits), rereadCount)])
	result.Hits = r.finish(hits, candidates)
	for _, c := range r.vocabulary.concepts {
		result.Weights = append(result.Weights, c.weight())
		if c.typed != "" {
			result.Repairs = append(result.Repairs, answer.Repair{From: c.typed, To: c.word})
		}
		// In a weak answer a repair is probably wrong.
		if q.Like == nil && (c.beads == 0 || c.typed != "" && result.Weak) {
			result.Unknown = append(result.Unknown, cmp.Or(c.typed, c.word))
		}
	}
	return result
}

// interpret finds the question's concepts, and returns the beads that it names.
func (r *ranker) interpret() map[snapshot.Doc]Naming {
	v := r.vocabulary
	if r.Like != nil {
		return r.interpretLike()
	}
	named, ids := namedBeads(r.snap, r.Plain)
	maps.DeleteFunc(named, func(_ snapshot.Doc, n Naming) bool { return !r.Fields.Has(n.field()) })
	for _, doc := range r.Tied {
		named[doc] = max(named[doc], CitedID)
	}
	v.guesses = maxGuesses
	for _, prefix := range r.Prefixes {
		v.addPrefix(prefix)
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
	docs = Restrict(r.snap, docs, r.Question, r.Fields)
	hidden := r.snap.Tombstones().Difference(r.WantedTombstones)
	for doc, naming := range named {
		// A whole title may look like syntax, and a tombstone answers to its id.
		docs.SetTo(uint(doc), naming > CitedID || docs.Test(uint(doc)))
		hidden.Clear(uint(doc))
	}
	visible := docs.Difference(hidden)
	shown := visible.Intersection(r.Allowed)
	total := r.countBeads(shown)
	result.Filtered = r.countBeads(visible) - total
	result.Tombstones = r.countBeads(docs.Intersection(r.Allowed)) - total
	return shown
}

// Restrict returns those of docs that have the question's phrases and none of
// its exclusions.
func Restrict(snap *snapshot.Snapshot, docs *snapshot.Set, q syntax.Question, fields bead.Fields) *snapshot.Set {
	for _, phrase := range q.Phrases {
		docs = withPhrase(snap, docs, phrase, fields)
	}
	for _, phrase := range q.Excluded {
		docs = docs.Difference(withPhrase(snap, docs, phrase, fields))
	}
	return docs
}

func (r *ranker) countBeads(docs *snapshot.Set) int {
	if r.Versions == nil {
		return int(docs.Count())
	}
	return r.Versions.Count(docs)
}
