package rank

import (
	"cmp"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// bestVersions keeps one version of each bead: the one that has most of the
// question's words, most often. It ranks as the best of them, since a text that
// has only grown has not become a worse answer.
func (r *ranker) bestVersions(candidates []candidate) []candidate {
	best := candidates[:0]
	places := slices.Repeat([]int32{-1}, r.snap.Span()) // in best, by bead
	for _, c := range candidates {
		place := &places[r.Versions.Bead(c.doc)]
		if *place < 0 {
			*place = int32(len(best))
			best = append(best, c)
			continue
		}
		old := best[*place]
		order := cmp.Or(cmp.Compare(c.naming, old.naming), cmp.Compare(c.covered, old.covered), cmp.Compare(c.occurrences, old.occurrences))
		if order > 0 || order == 0 && r.Prefer(c.doc, old.doc) > 0 {
			best[*place] = c
		}
		best[*place].score = max(c.score, old.score)
	}
	return best
}

// setChatterBack lowers the score of every wisp and message but the best.
func (r *ranker) setChatterBack(candidates []candidate) {
	var best *candidate
	for i := range candidates {
		c := &candidates[i]
		if c.naming != Unnamed || !r.snap.Shape(c.doc).Unexported() {
			continue
		}
		if best == nil || r.compare(*c, *best) < 0 {
			best, c = c, best
		}
		if c != nil {
			c.chatter = true
			c.score *= chatterFactor
		}
	}
}

// compare puts the better candidate first.
func (r *ranker) compare(a, b candidate) int {
	if r.order != nil {
		if order := r.order(a.doc, b.doc); order != 0 {
			return order
		}
	}
	switch {
	case a.naming != b.naming:
		return cmp.Compare(b.naming, a.naming)
	case a.score != b.score:
		return cmp.Compare(b.score, a.score)
	case a.closed && !b.closed:
		return 1
	case b.closed && !a.closed:
		return -1
	}
	return r.snap.CompareBeads(a.doc, b.doc)
}

// places is how many candidates are put in order.
func (r *ranker) places() int { return max(r.Limit+r.Next, rereadCount) }

// choose returns the best candidate of each of the best texts.
func (r *ranker) choose(candidates []candidate) (hits []Hit) {
	var best float32
	for _, c := range candidates {
		best = max(best, c.score)
	}
	chosen := map[uint64]bool{}
	// Most candidates are far from the best, and as a rule need never be ordered.
	for _, near := range [...]bool{true, false} {
		var band []candidate
		for _, c := range candidates {
			if near == (c.score >= best/3 || c.naming != Unnamed || r.order != nil) {
				band = append(band, c)
			}
		}
		for c := range Ordered(band, r.compare) {
			text := r.snap.TextDigest(c.doc)
			if !chosen[text] || r.standsAlone(c) {
				chosen[text] = true
				hits = append(hits, Hit{Doc: c.doc, Naming: c.naming, candidate: c})
			}
			if len(hits) == r.places() {
				return hits
			}
		}
	}
	return hits
}

// standsAlone reports whether c has a place of its own even if it has a twin, as
// one that was asked for by id has, and each of those that are sorted.
func (r *ranker) standsAlone(c candidate) bool { return c.naming == CitedID || r.order != nil }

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
	shared := newMatcher(v.concepts, r.corpus)
	r.snap.Beads(docs, func() func(int, *bead.Bead) {
		m := shared.fork()
		return func(i int, b *bead.Bead) {
			h := &hits[i]
			h.Bead = b
			h.Matches = m.find(b)
			if i < rereadCount {
				h.window = r.scorer.window(h.Matches)
				h.pairs = r.scorer.pairs(pairs, h.Matches)
				h.candidate.score += float32(r.nearness(h))
			}
		}
	})
	slices.SortFunc(hits, func(a, b Hit) int { return r.compare(a.candidate, b.candidate) })
}

func (r *ranker) nearness(h *Hit) float64 {
	return (windowWeight*h.window + pairWeight*h.pairs) * r.scorer.factor(h.candidate)
}

// finish parts hits into those within the limit, each with its twins and its
// final score, and the next matches.
func (r *ranker) finish(hits []Hit, candidates []candidate) (finished []Hit, next []snapshot.Doc) {
	top := 0.0
	for _, h := range hits {
		top = max(top, float64(h.candidate.score))
	}
	place := func(h Hit) {
		if len(finished) < r.Limit {
			if h.Bead == nil {
				h.Bead = r.snap.Bead(h.Doc)
			}
			finished = append(finished, h)
		} else if len(next) < r.Next {
			next = append(next, h.Doc)
		}
	}
	for i, twins := range r.twins(hits, candidates) {
		h := hits[i]
		// Each degree of Naming is worth the best score, so that scores fall as the hits do.
		h.Score = float64(h.candidate.score) + float64(h.Naming)*top
		if r.Explain && i < r.Limit {
			h.Why = r.explain(&h, top)
		}
		if !r.SeparateTwins {
			h.Twins = twins
			place(h)
			continue
		}
		place(h)
		for _, twin := range twins {
			h.Doc = twin
			h.Bead = nil
			place(h)
		}
	}
	return finished, next
}

// twins returns, for each hit, the other candidates with its text, best first.
func (r *ranker) twins(hits []Hit, candidates []candidate) [][]snapshot.Doc {
	places := map[uint64]int{}
	for i, h := range slices.Backward(hits) {
		places[r.snap.TextDigest(h.Doc)] = i
	}
	found := make([][]candidate, len(hits))
	for _, c := range candidates {
		i, ok := places[r.snap.TextDigest(c.doc)]
		if ok && c.doc != hits[i].Doc && !r.standsAlone(c) {
			found[i] = append(found[i], c)
		}
	}
	twins := make([][]snapshot.Doc, len(hits))
	for i := range found {
		slices.SortFunc(found[i], r.compare)
		for _, c := range found[i] {
			twins[i] = append(twins[i], c.doc)
		}
	}
	return twins
}
