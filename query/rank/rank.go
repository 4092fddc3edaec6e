// Package rank orders the beads of a snapshot by how well they answer a question.
//
// The question's words become concepts, with their split, joined and repaired
// spellings. Every bead that has one is scored from the postings by BM25F. The
// best few are then read, and gain for having the words near one another. An id
// or a title in the question overrides the scores, and ties go to the lower id.
package rank

import (
	"cmp"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/passage"
	"bd-explore/query/syntax"
)

// Query is a question and what narrows it.
type Query struct {
	syntax.Question
	// Like, if set, asks for the beads that resemble it instead.
	Like *bead.Bead
	// Fields are the fields to match in.
	Fields bead.Fields
	// Allowed holds the versions that pass the filters, and Unburied the
	// tombstones that were asked for.
	Allowed, Unburied *snapshot.Set
	// Limit is the number of hits. Unless KeepTwins is set, twins share one.
	Limit     int
	KeepTwins bool
	Explain   bool
	// Past is set if the snapshot is that of a whole history. Prefer then orders
	// the versions of a bead that match equally well, with the one to show last.
	Past   *timeline.Past
	Prefer func(a, b snapshot.Doc) int
}

// Result is the best beads for a Query.
type Result struct {
	Hits []Hit
	// Total counts the beads that match. Filtered and Buried count those that
	// would but for the filters, or but for being tombstones.
	Total, Filtered, Buried int
	// Weak is set if the store seems not to cover the subject.
	Weak bool
	// Unknown lists the words that are nowhere in the store.
	Unknown []string
	Repairs []Repair
	// Weights holds the weight of each bit of a passage.Match's Words.
	Weights []float64
}

// Repair is a word that was taken for another.
type Repair struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Hit is one bead of a Result.
type Hit struct {
	Doc     snapshot.Doc
	Bead    *bead.Bead
	Score   float64
	Pin     Pin
	Matches []passage.Match
	// Twins are the other beads with the same text, best first.
	Twins []snapshot.Doc
	// Why holds the terms of Score, if the Query asks to explain.
	Why []Reason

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

// Search answers q from snap.
func Search(snap *snapshot.Snapshot, q Query) *Result {
	v := &vocabulary{snap: snap, fields: q.Fields, byTerm: map[string]*concept{}}
	r := &ranker{Query: q, snap: snap, vocabulary: v}
	pinned := r.interpret()
	r.scorer = newScorer(snap, v.concepts)

	result := &Result{}
	candidates := r.scorer.candidates(r.matching(pinned, result))
	for doc, pin := range pinned {
		if i, ok := slices.BinarySearchFunc(candidates, doc, func(c candidate, doc snapshot.Doc) int { return cmp.Compare(c.doc, doc) }); ok {
			candidates[i].pin = pin
		}
	}
	if q.Like != nil {
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.pin == Unpinned && r.scorer.share(c) < leastLikeness })
		result.Filtered, result.Buried = 0, 0
	}
	if q.Past != nil {
		candidates = r.bestVersions(candidates)
	}
	result.Total = len(candidates)

	hits := r.choose(candidates)
	r.reread(hits)
	result.Weak = len(q.Phrases) == 0 && r.weak(hits[:min(len(hits), rereadCount)])
	result.Hits = r.finish(hits, candidates)
	for _, c := range v.concepts {
		result.Weights = append(result.Weights, c.weight())
		if c.typed != "" {
			result.Repairs = append(result.Repairs, Repair{c.typed, c.word})
		}
		// In a weak answer a repair is probably wrong.
		if q.Like == nil && (!c.known() || c.typed != "" && result.Weak) {
			result.Unknown = append(result.Unknown, cmp.Or(c.typed, c.word))
		}
	}
	return result
}

// interpret finds the question's concepts, and returns the beads that it names.
func (r *ranker) interpret() map[snapshot.Doc]Pin {
	v := r.vocabulary
	if r.Like != nil {
		return r.interpretLike()
	}
	pinned, ids := pins(r.snap, r.Plain)
	for doc, pin := range pinned {
		if field := [...]bead.Field{CitedID: bead.FieldID, SimilarTitle: bead.FieldTitle, ExactTitle: bead.FieldTitle, ExactID: bead.FieldID}[pin]; !r.Fields.Has(field) {
			delete(pinned, doc)
		}
	}
	v.guesses = maxGuesses
	for _, prefix := range r.Prefixes {
		v.addPrefix(prefix)
	}
	v.addText(r.Text, 1, ids)
	v.weigh(maxConcepts)
	return pinned
}

// matching returns the versions that are hits, and counts in result what is hidden.
func (r *ranker) matching(pinned map[snapshot.Doc]Pin, result *Result) *snapshot.Set {
	docs := r.snap.NewSet()
	for _, c := range r.vocabulary.concepts {
		for _, p := range c.postings {
			docs.Set(uint(p.Doc))
		}
	}
	if len(r.Phrases) > 0 {
		docs = r.snap.All()
	}
	for doc := range pinned {
		docs.Set(uint(doc))
	}
	docs = Restrict(r.snap, docs, r.Question, r.Fields)
	hidden := r.snap.Tombstones().Difference(r.Unburied)
	for doc, pin := range pinned {
		// A whole title may look like syntax, and a tombstone answers to its id.
		docs.SetTo(uint(doc), pin > CitedID || docs.Test(uint(doc)))
		hidden.Clear(uint(doc))
	}
	visible := docs.Difference(hidden)
	shown := visible.Intersection(r.Allowed)
	total := r.countBeads(shown)
	result.Filtered, result.Buried = r.countBeads(visible)-total, r.countBeads(docs.Intersection(r.Allowed))-total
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
	if r.Past == nil {
		return int(docs.Count())
	}
	return r.Past.Count(docs)
}
