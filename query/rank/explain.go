package rank

import (
	"fmt"
	"strings"

	"bd-explore/internal/record"
	"bd-explore/query/answer"
)

// explain splits a hit's score into terms that add up to it. top is what each degree of Naming is worth.
func (r *ranker) explain(h *Hit, top float64) (why []answer.Reason) {
	explained := 0.0
	add := func(score float64, format string, args ...any) {
		explained += score
		if score > 0.005 || score < -0.005 {
			why = append(why, answer.Reason{What: fmt.Sprintf(format, args...), Score: score})
		}
	}
	if h.Naming.field() == record.FieldID {
		add(float64(h.Naming)*top, "the question names its id")
	} else {
		add(float64(h.Naming)*top, "the question is its title")
	}
	forNaming := explained
	for _, c := range r.scorer.concepts {
		if p, ok := c.posting(h.candidate.doc); ok {
			var fields []string
			for f := range record.NumFields {
				if p.Fields.Has(f) {
					fields = append(fields, f.String())
				}
			}
			add(c.weight()*r.scorer.gain(p), "%q (rarity %.1f) in %s", c.word, c.rarity, strings.Join(fields, ", "))
		}
	}
	add(windowWeight*h.window, "words near one another")
	add(pairWeight*h.pairs, "words in the question's order")
	share := r.scorer.share(h.candidate)
	add((explained-forNaming)*coverageWeight*share, "has %.0f%% of the question", 100*share)
	if h.candidate.closed {
		add((explained-forNaming)*(closedFactor-1), "closed")
	}
	add(r.Ties[h.Doc]*r.tieUnit, "tied to what was asked about")
	if h.candidate.chatter {
		add((explained-forNaming)*(chatterFactor-1), "a wisp or a message, and not the best of them")
	}
	add(-h.fall, "it no longer holds")
	add(h.Score-explained, "another version of it scores higher")
	return why
}
