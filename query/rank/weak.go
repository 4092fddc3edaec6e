package rank

// weak reports whether the store seems not to cover the question's subject.
func (r *ranker) weak(hits []Hit) bool {
	for _, h := range hits {
		if h.Pin != Unpinned || r.scorer.share(h.candidate) >= weakShare {
			return false
		}
	}
	return len(hits) > 0
}
