package rank

import (
	"slices"

	"bd-explore/indexer/snapshot"
)

// finish parts hits into those within the limit, each with its twins and its
// final score, and the next matches.
func (r *ranker) finish(hits []Hit, candidates []candidate) (finished []Hit, next []snapshot.Doc) {
	top := 0.0
	for _, h := range hits {
		top = max(top, float64(h.candidate.score))
	}
	room := r.Limit
	roomForWritings := r.Writings
	place := func(h Hit) {
		left := &room
		if r.Writings > 0 && h.candidate.isWriting {
			left = &roomForWritings
		}
		if *left > 0 {
			*left--
			finished = append(finished, h)
		} else if len(next) < r.Next && !h.candidate.isWriting {
			next = append(next, h.Doc)
		}
	}
	for i, twins := range r.twins(hits, candidates) {
		h := hits[i]
		// Each degree of Naming is worth the best score, so that scores fall as the hits do.
		h.Score = float64(h.candidate.score) + float64(h.Naming)*top
		if !r.SeparateTwins || h.candidate.isWriting {
			h.Twins = twins
			twins = nil
		}
		place(h)
		for _, twin := range twins {
			h.Doc = twin
			h.Record = nil
			place(h)
		}
	}
	r.read(finished)
	if r.Explain {
		for i := range finished {
			finished[i].Why = r.explain(&finished[i], top)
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
		if ok && c.doc != hits[i].Doc && !r.standsAlone(c) && c.isWriting == hits[i].candidate.isWriting {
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
