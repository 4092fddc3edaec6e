// Package rank orders the records of a snapshot by how well they answer a question.
//
// The question's words become concepts, with their split, joined and repaired
// spellings. Then come three steps, each in the file of its name:
//
//	retrieve  finds the records that have a concept, and pass the filters and phrases
//	score     rates each from the postings alone, by BM25F, and takes the best
//	reread    reads those, which gain for having the words near one another
//
// An id or a title in the question overrides the scores, and ties go to the lower id.
package rank

import (
	"cmp"
	"maps"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/syntax"
)

// Query is a question and what narrows it.
type Query struct {
	syntax.Question
	// Wordings are guesses at how the answer is put. They are plain text.
	Wordings []string
	// Code is a text whose most telling words are asked for too.
	Code string
	// Cited holds the versions that the question names through a commit's hash.
	Cited []snapshot.Doc
	// Ties holds what is known to bear on the question, whatever its words. Each
	// version gains that share of the best score that words have earned.
	Ties   map[snapshot.Doc]float64
	Places Places
	// Allowed holds the versions that pass the filters.
	Allowed *snapshot.Set
	// WantedTombstones holds the tombstones that were asked for. Others are hidden.
	WantedTombstones *snapshot.Set
	// Limit is the number of hits, and Next that of a store's records to name after
	// them. With neither, the matches are only counted.
	Limit, Next int
	// Writings, unless it is 0, is the number of commit messages and documents among
	// the hits. Limit then counts only a store's records.
	Writings int
	// Order, if set, returns the order of the hits among docs, in which relevance
	// only breaks ties. Records with under half of the question are then no matches,
	// unless all are such.
	Order func(docs *snapshot.Set) func(a, b snapshot.Doc) int
	// LeastTotal allows a Total that is too low, where the true one takes long.
	LeastTotal bool
	// SeparateTwins makes each of several records with the same text a hit of its own.
	SeparateTwins bool
	Explain       bool
	// Chatter holds the wisps and messages that agents write by the hundred. Only
	// the best of them stands among the other hits. It may be nil.
	Chatter *snapshot.Set
	// Versions is set if the snapshot may have several versions of a record.
	Versions Versions
	// Successor, if set, reports whether a version no longer holds, and what replaced it.
	Successor func(doc snapshot.Doc) (by snapshot.Doc, isOutdated bool)
}

// Versions tells which of a snapshot's versions are of the same record.
type Versions interface {
	// Identity returns a number, below the snapshot's Span, that the versions of one record share.
	Identity(doc snapshot.Doc) int
	// Prefer orders two of those. If they match equally well, the greater is the hit.
	Prefer(a, b snapshot.Doc) int
}

// Count returns the number of records that docs are versions of. versions may be nil.
func Count(docs *snapshot.Set, versions Versions) int {
	if versions == nil {
		return int(docs.Count())
	}
	var identities snapshot.Set
	snapshot.Each(docs, func(doc snapshot.Doc) { identities.Set(uint(versions.Identity(doc))) })
	return int(identities.Count())
}

// Result is the best records for a Query.
type Result struct {
	Hits []Hit
	// Next holds the matches that follow the hits.
	Next []snapshot.Doc
	// Total counts a store's records that match, and Writings the others. If AtLeast is set, more may.
	Total, Writings int
	AtLeast         bool
	answer.Caveats
	// Weights holds the weight of each bit of a Match's Words.
	Weights []float64
}

// Hit is one record of a Result.
type Hit struct {
	Doc     snapshot.Doc
	Record  *record.Record
	Score   float64
	Naming  Naming
	Matches []record.Match
	// Twins are the other records with the same text, best first.
	Twins []snapshot.Doc
	// Why holds the terms of Score, if the Query asks to explain.
	Why []answer.Reason

	candidate candidate
	// What nearness is worth, before its weights.
	window, pairs float64
	// fall is what it has lost for no longer holding.
	fall float64
}

// ranker is one Query at work.
type ranker struct {
	Query
	searched
	vocabulary *vocabulary
	// named holds the records that the question names.
	named  map[snapshot.Doc]Naming
	scorer *scorer
	// tieUnit is what a tie of 1 is worth.
	tieUnit float64
	// order is what Order has returned.
	order func(a, b snapshot.Doc) int
}

// Search answers q from snap.
func Search(snap *snapshot.Snapshot, q Query) *Result { return newRanker(snap, q).search() }

// Searcher returns Search for one part of q.Allowed after another, each with its Limit. It looks up q's words only once.
func Searcher(snap *snapshot.Snapshot, q Query) func(among *snapshot.Set, limit int) *Result {
	prepared := newRanker(snap, q)
	return func(among *snapshot.Set, limit int) *Result {
		r := *prepared
		r.Allowed = q.Allowed.Intersection(among)
		r.Limit = limit
		return r.search()
	}
}

func (r *ranker) search() *Result {
	result := &Result{}

	matching := r.retrieve(result)
	candidates := r.score(matching)
	hits := r.best(candidates)
	r.reread(hits)

	for _, c := range candidates {
		if c.isWriting {
			result.Writings++
		} else {
			result.Total++
		}
	}
	result.Weak = len(r.Phrases)+len(r.Ties) == 0 && r.weak(hits[:min(len(hits), rereadCount)])
	result.Hits, result.Next = r.finish(hits, candidates)
	r.reportWords(result)
	return result
}

// newRanker finds the question's concepts, and the records that it names.
func newRanker(snap *snapshot.Snapshot, q Query) *ranker {
	within := searched{snap, q.Places}
	r := &ranker{Query: q, searched: within, vocabulary: &vocabulary{searched: within, byTerm: map[string]*concept{}}}
	r.interpret()
	r.scorer = newScorer(snap, r.vocabulary.concepts)
	return r
}

func (r *ranker) interpret() {
	var ids []string
	r.named, ids = namedIn(r.snap, r.Plain)
	maps.DeleteFunc(r.named, func(doc snapshot.Doc, n Naming) bool { return !r.Places[r.snap.Shape(doc).Kind()].Has(n.field()) })
	for _, doc := range r.Cited {
		r.named[doc] = max(r.named[doc], CitedID)
	}
	v := r.vocabulary
	v.guesses = maxGuesses
	for _, prefix := range r.Prefixes {
		v.addPrefix(prefix)
	}
	for _, choice := range r.Choices {
		v.addChoice(choice)
	}
	v.addText(r.Text, 1, ids)
	v.guesses = 0 // only the question's own words are corrected
	for _, wording := range r.Wordings {
		v.addWording(wording)
	}
	v.addCode(r.Code)
	v.weigh()
}

// reportWords tells result what became of the question's words.
func (r *ranker) reportWords(result *Result) {
	for _, c := range r.vocabulary.concepts {
		result.Weights = append(result.Weights, c.weight())
		if c.typed != "" {
			result.Repairs = append(result.Repairs, answer.Repair{From: c.typed, To: c.word})
		}
		// In a weak answer a repair is probably wrong.
		if c.asked && (c.records == 0 || c.typed != "" && result.Weak) {
			result.Unknown = append(result.Unknown, cmp.Or(c.typed, c.word))
		}
	}
}
