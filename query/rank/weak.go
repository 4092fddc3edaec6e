package rank

import (
	"slices"

	"bd-explore/indexer/snapshot"
)

// An answer is weak when no hit has half of the question or of a wording, and none
// makes up for that with its score. Neither test would do alone: a long question in a
// user's own words shares little with the record that answers it, and a short one
// about a common word scores low.
const (
	weakShare = 0.5
	// weakScore is in units of the rarity of a word that only one record has. A question
	// whose every word is known is more likely on the subject, and needs only familiarScore.
	weakScore     = 2.15
	familiarScore = 1.8
	// A store with fewer words than this lacks many by chance, so their absence
	// counts for less, down to half.
	fullVocabulary = 10_000
)

// weak reports whether nothing seems to be on the question's subject.
func (r *ranker) weak(hits []Hit) bool {
	enough := familiarScore
	if slices.ContainsFunc(r.scorer.concepts, func(c *concept) bool { return c.records == 0 || c.typed != "" }) {
		enough = weakScore
	}
	for _, h := range hits {
		if h.Naming != Unnamed || float64(h.candidate.score) >= enough*Rarest(r.snap) || r.hasHalf(h.Doc, 0, func(c *concept) bool { return c.asked }) {
			return false
		}
		for i, missed := range r.vocabulary.missed {
			if r.hasHalf(h.Doc, missed, func(c *concept) bool { return c.wordings&(1<<i) != 0 }) {
				return false
			}
		}
	}
	return len(hits) > 0
}

// hasHalf reports whether a version has half the weight of the concepts that count, and of some more words that nothing has.
func (r *ranker) hasHalf(doc snapshot.Doc, missed int, counts func(*concept) bool) bool {
	absence := min(1, 0.5+0.5*float64(r.snap.Words())/fullVocabulary)
	asked := absence * float64(missed) * rarity(0, r.snap.Size())
	covered := 0.0
	for _, c := range r.scorer.concepts {
		_, has := c.posting(doc)
		switch {
		case c.extra || !counts(c):
		case c.records == 0:
			asked += absence * c.weight()
		case has:
			asked += c.weight()
			covered += c.weight()
		default:
			asked += c.weight()
		}
	}
	return covered > 0 && covered >= weakShare*asked
}
