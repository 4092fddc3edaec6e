package rank

import (
	"cmp"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/order"
)

// score returns a candidate for each record that docs are versions of.
func (r *ranker) score(docs *snapshot.Set) []candidate {
	candidates := r.scorer.candidates(r.snap, docs, r.named)
	r.addTies(candidates)
	if r.Versions != nil {
		candidates = r.bestVersions(candidates)
	}
	if r.Order != nil {
		r.order = r.Order(docs)
		if slices.ContainsFunc(candidates, r.covers) {
			candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !r.covers(c) })
		}
	}
	if r.Chatter != nil {
		r.setChatterBack(candidates)
	}
	return candidates
}

// addTies raises the scores of the candidates that are tied.
func (r *ranker) addTies(candidates []candidate) {
	if len(r.Ties) == 0 {
		return
	}
	r.tieUnit = 1
	for _, c := range candidates {
		r.tieUnit = max(r.tieUnit, float64(c.score))
	}
	for i := range candidates {
		candidates[i].score += float32(r.Ties[candidates[i].doc] * r.tieUnit)
	}
}

// covers reports whether c is named, or has half of the question.
func (r *ranker) covers(c candidate) bool {
	return c.naming != Unnamed || r.scorer.share(c) >= weakShare
}

// bestVersions keeps one version of each record: the one that has most of the
// question's words, most often. It ranks as the best of them, since a text that
// has only grown has not become a worse answer.
func (r *ranker) bestVersions(candidates []candidate) []candidate {
	best := candidates[:0]
	places := slices.Repeat([]int32{-1}, r.snap.Span()) // in best, by identity
	for _, c := range candidates {
		place := &places[r.Versions.Identity(c.doc)]
		if *place < 0 {
			*place = int32(len(best))
			best = append(best, c)
			continue
		}
		old := best[*place]
		order := cmp.Or(cmp.Compare(c.naming, old.naming), cmp.Compare(c.covered, old.covered), cmp.Compare(c.occurrences, old.occurrences))
		if order > 0 || order == 0 && r.Versions.Prefer(c.doc, old.doc) > 0 {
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
		if c.naming != Unnamed || !r.Chatter.Test(uint(c.doc)) {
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
	case a.closed != b.closed:
		return order.Bools(a.closed, b.closed)
	}
	return r.snap.CompareBeads(a.doc, b.doc)
}

// room is how many candidates are put in order.
func (r *ranker) room() int { return max(r.Limit+r.Next, rereadCount) }

// best returns the best candidate of each of the best texts, in order.
func (r *ranker) best(candidates []candidate) (hits []Hit) {
	if r.Writings == 0 {
		return r.bestOf(candidates, r.room())
	}
	inStore := 0
	for i, c := range candidates {
		if !c.isWriting {
			candidates[inStore], candidates[i] = c, candidates[inStore]
			inStore++
		}
	}
	hits = slices.Concat(r.bestOf(candidates[:inStore], r.room()), r.bestOf(candidates[inStore:], max(r.Writings, rereadCount)))
	r.sort(hits)
	return hits
}

func (r *ranker) bestOf(candidates []candidate, room int) (hits []Hit) {
	chosen := map[uint64]bool{}
	for c := range order.Lazily(candidates, r.compare) {
		text := r.snap.TextDigest(c.doc)
		if !chosen[text] || r.standsAlone(c) {
			chosen[text] = true
			hits = append(hits, Hit{Doc: c.doc, Naming: c.naming, candidate: c})
		}
		if len(hits) == room {
			break
		}
	}
	return hits
}

func (r *ranker) sort(hits []Hit) {
	slices.SortFunc(hits, func(a, b Hit) int { return r.compare(a.candidate, b.candidate) })
}

// standsAlone reports whether c has a place of its own even if it has a twin, as
// one that was asked for by id has, and each of those that are sorted.
func (r *ranker) standsAlone(c candidate) bool { return c.naming == CitedID || r.order != nil }
