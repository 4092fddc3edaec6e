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
	// Prefer is set if the snapshot has several versions of a bead. It orders
	// those that match equally well, with the one to show last.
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
	candidates := r.scorer.candidates(snap, r.matching(pinned, result))
	for doc, pin := range pinned {
		if i, ok := slices.BinarySearchFunc(candidates, doc, func(c candidate, doc snapshot.Doc) int { return cmp.Compare(c.doc, doc) }); ok {
			candidates[i].pin = pin
		}
	}
	if q.Like != nil {
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.pin == Unpinned && r.scorer.share(c) < leastLikeness })
		result.Filtered, result.Buried = 0, 0
	}
	if q.Prefer != nil {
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
	result.Filtered = r.countBeads(visible) - r.countBeads(shown)
	result.Buried = r.countBeads(docs.Intersection(r.Allowed)) - r.countBeads(shown)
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
	if r.Prefer == nil {
		return int(docs.Count())
	}
	return r.snap.CountBeads(docs)
}

// bestVersions keeps one version of each bead: the one that has most of the
// question's words, most often. It ranks as the best of them, since a text that
// has only grown has not become a worse answer.
func (r *ranker) bestVersions(candidates []candidate) []candidate {
	best, places := candidates[:0], make(map[uint64]int32, len(candidates)/2)
	for _, c := range candidates {
		id := r.snap.IDHash(c.doc)
		place, seen := places[id]
		if !seen {
			places[id], best = int32(len(best)), append(best, c)
			continue
		}
		old := best[place]
		if cmp.Or(
			cmp.Compare(c.pin, old.pin), cmp.Compare(c.covered, old.covered), cmp.Compare(c.hits, old.hits), r.Prefer(c.doc, old.doc),
		) > 0 {
			best[place] = c
		}
		best[place].score = max(c.score, old.score)
	}
	return best
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (r *ranker) compare(a, b candidate) int {
	switch {
	case a.pin != b.pin:
		return cmp.Compare(b.pin, a.pin)
	case a.score > b.score:
		return -1
	case a.score < b.score:
		return 1
	case a.closed != b.closed:
		return compareBool(a.closed, b.closed)
	}
	return r.snap.CompareIDs(a.doc, b.doc)
}

// choose returns the best candidate of each of the best texts.
func (r *ranker) choose(candidates []candidate) (hits []Hit) {
	chosen := map[uint64]bool{}
	for c := range Ordered(candidates, r.compare) {
		if len(hits) == max(r.Limit, rereadCount) {
			break
		}
		// A bead that was asked for by id gets a place of its own.
		if text := r.snap.TextDigest(c.doc); !chosen[text] || c.pin == CitedID {
			chosen[text], hits = true, append(hits, Hit{Doc: c.doc, Pin: c.pin, candidate: c})
		}
	}
	return hits
}

// reread finds the matches in each hit, and reorders the first by nearness. A
// bonus only adds, so the order of the rest stands.
func (r *ranker) reread(hits []Hit) {
	v := r.vocabulary
	var pairs [][2]int
	for _, pair := range v.pairs {
		indexes := [2]int{slices.Index(v.concepts, pair[0]), slices.Index(v.concepts, pair[1])}
		if min(indexes[0], indexes[1]) >= 0 && !slices.Contains(pairs, indexes) {
			pairs = append(pairs, indexes)
		}
	}
	docs := make([]snapshot.Doc, len(hits))
	for i := range hits {
		docs[i] = hits[i].Doc
	}
	shared := newMatcher(v.concepts, r.Fields)
	r.snap.Beads(docs, func() func(int, *bead.Bead) {
		m := shared.fork()
		return func(i int, b *bead.Bead) {
			h := &hits[i]
			if h.Bead, h.Matches = b, m.find(b); i < rereadCount {
				h.window, h.pairs = r.scorer.window(h.Matches), r.scorer.pairs(pairs, h.Matches)
				h.candidate.score += float32(r.nearness(h))
			}
		}
	})
	slices.SortFunc(hits, func(a, b Hit) int { return r.compare(a.candidate, b.candidate) })
}

func (r *ranker) nearness(h *Hit) float64 {
	return (windowWeight*h.window + pairWeight*h.pairs) * r.scorer.factor(h.candidate)
}

// finish cuts hits to the limit, and gives each its twins and its final score.
func (r *ranker) finish(hits []Hit, candidates []candidate) []Hit {
	top := 0.0
	for _, h := range hits {
		top = max(top, float64(h.candidate.score))
	}
	hits = hits[:min(len(hits), r.Limit)]
	places, twins := map[uint64]int{}, make([][]candidate, len(hits))
	for i := range slices.Backward(hits) {
		places[r.snap.TextDigest(hits[i].Doc)] = i
	}
	for _, c := range candidates {
		if i, ok := places[r.snap.TextDigest(c.doc)]; ok && c.doc != hits[i].Doc && c.pin != CitedID {
			twins[i] = append(twins[i], c)
		}
	}
	var finished []Hit
	for i, h := range hits {
		// A pin is worth the best score, so that scores fall as the hits do.
		h.Score = float64(h.candidate.score) + float64(h.Pin)*top
		if r.Explain {
			h.Why = r.explain(&h, top)
		}
		slices.SortFunc(twins[i], r.compare)
		finished = append(finished, h)
		for _, twin := range twins[i] {
			if !r.KeepTwins {
				finished[i].Twins = append(finished[i].Twins, twin.doc)
			} else if len(finished) < r.Limit {
				h.Doc, h.Bead = twin.doc, r.snap.Bead(twin.doc)
				finished = append(finished, h)
			}
		}
	}
	return finished[:min(len(finished), r.Limit)]
}
