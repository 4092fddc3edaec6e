package rank

import (
	"math"
	"math/bits"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// reread reorders the first hits by nearness, and sets back those that no longer hold.
func (r *ranker) reread(hits []Hit) {
	v := r.vocabulary
	var pairs [][2]int
	for _, pair := range v.pairs {
		indexes := [2]int{slices.Index(v.concepts, pair[0]), slices.Index(v.concepts, pair[1])}
		if min(indexes[0], indexes[1]) >= 0 && !slices.Contains(pairs, indexes) {
			pairs = append(pairs, indexes)
		}
	}
	first := hits[:min(len(hits), rereadCount)]
	r.read(first)
	for i := range first {
		h := &first[i]
		h.window = r.scorer.window(h.Matches)
		h.pairs = r.scorer.pairs(pairs, h.Matches)
		h.candidate.score += float32(r.nearness(h))
	}
	if r.Successor != nil {
		r.setOutdatedBack(hits)
	}
	r.sort(hits)
}

// read gives those hits that lack them their records and matches.
func (r *ranker) read(hits []Hit) {
	var unread []*Hit
	var docs []snapshot.Doc
	for i := range hits {
		if hits[i].Record == nil {
			unread = append(unread, &hits[i])
			docs = append(docs, hits[i].Doc)
		}
	}
	r.snap.Records(docs, func() func(int, *record.Record) {
		m := newMatcher(r.vocabulary.concepts, r.Places)
		return func(i int, read *record.Record) {
			unread[i].Record = read
			unread[i].Matches = m.find(read)
		}
	})
}

// setOutdatedBack lowers the hits that no longer hold, and each to below what replaced it.
func (r *ranker) setOutdatedBack(hits []Hit) {
	places := make(map[snapshot.Doc]int, len(hits))
	for i, h := range hits {
		places[h.Doc] = i
	}
	settled := make([]bool, len(hits))
	var settle func(i int) float32
	settle = func(i int) float32 {
		h := &hits[i]
		if settled[i] { // or is being, in a ring of beads that replace one another
			return h.candidate.score
		}
		settled[i] = true
		by, isOutdated := r.Successor(h.Doc)
		if !isOutdated {
			return h.candidate.score
		}
		lowered := h.candidate.score * outdatedFactor
		if successor, isHit := places[by]; isHit {
			lowered = min(lowered, math.Nextafter32(settle(successor), 0))
		}
		h.fall = float64(h.candidate.score - lowered)
		h.candidate.score = lowered
		return lowered
	}
	for i := range hits {
		settle(i)
	}
}

func (r *ranker) nearness(h *Hit) float64 {
	return (windowWeight*h.window + pairWeight*h.pairs) * r.scorer.factor(h.candidate)
}

// window returns the most weight that lies within windowWords words of one text,
// not counting the weightiest word there: one word is near nothing.
func (s *scorer) window(matches []record.Match) (best float64) {
	from := 0
	for to, last := range matches {
		for matches[from].Text != last.Text || last.Pos-matches[from].Pos >= windowWords {
			from++
		}
		var inside uint64
		for _, m := range matches[from : to+1] {
			inside |= m.Words
		}
		var sum, top float64
		for ; inside != 0; inside &= inside - 1 {
			// The words of some code stand together where it was pasted, and not where it is explained.
			if c := s.concepts[bits.TrailingZeros64(inside)]; !c.ofCode {
				sum += c.weight()
				top = max(top, c.weight())
			}
		}
		best = max(best, sum-top)
	}
	return best
}

// pairs returns the weight of the question's pairs that also stand together in a text.
func (s *scorer) pairs(pairs [][2]int, matches []record.Match) (weight float64) {
	// follows[i] holds the concepts that come shortly after concept i.
	var follows [maxConcepts]uint64
	for i, first := range matches {
		for _, second := range matches[i+1:] {
			if second.Text != first.Text || second.Pos-first.Pos > pairGap+1 {
				break
			}
			for set := first.Words; set != 0 && second.Start >= first.End; set &= set - 1 {
				follows[bits.TrailingZeros64(set)] |= second.Words
			}
		}
	}
	for _, pair := range pairs {
		if follows[pair[0]]&(1<<pair[1]) != 0 {
			weight += min(s.concepts[pair[0]].weight(), s.concepts[pair[1]].weight())
		}
	}
	return weight
}
