package rank

// An answer is weak when no hit has half of the question, and none makes up for
// that with its score. Neither test would do alone: a long question in a user's
// own words shares little with the bead that answers it, and a short one about a
// common word scores low.
const (
	weakShare = 0.5
	// weakScore is in units of the rarity of a word that only one bead has.
	weakScore = 2.15
	// A store with fewer words than this lacks many by chance, so their absence
	// counts for less, down to half.
	fullVocabulary = 10_000
)

// weak reports whether the store seems not to cover the question's subject.
func (r *ranker) weak(hits []Hit) bool {
	excused := 1 - min(1, 0.5+0.5*float64(r.snap.Words())/fullVocabulary)
	asked := r.scorer.asked
	for _, c := range r.scorer.concepts {
		if c.records == 0 && !c.extra {
			asked -= excused * c.weight()
		}
	}
	for _, h := range hits {
		if h.Naming != Unnamed || float64(h.candidate.covered) >= weakShare*asked ||
			float64(h.candidate.score) >= weakScore*rarity(1, r.snap.Size()) {
			return false
		}
	}
	return len(hits) > 0
}
