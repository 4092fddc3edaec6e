package render

import (
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// What is shown when no budget is given. docs/contributing/ranking.md says how these were chosen and checked.
const (
	// price is the least chance of holding the answer for which a character is shown.
	price = 1.0 / 8000
	// thriftFocus takes the place of scoreFocus. It is higher because a hit that
	// loses its text keeps its title, by which the reader can ask for it.
	thriftFocus = 4.0
)

// thrifty lays out what is likely to help, however much room there is: the
// passages that are worth their price, and the neighbours of the hits that have any.
func thrifty(a *answer.Hits, budget int) *sheet {
	s := &sheet{Hits: a, listed: len(a.Next), budget: budget}
	for i := range a.Hits {
		s.blocks = append(s.blocks, newBlock(&a.Hits[i]))
	}
	docs := documents(s.blocks, thriftFocus, func(*block) int { return 0 })
	for i, spans := range passage.Worth(docs, a.Weights, price, layout()) {
		b := s.blocks[i]
		b.spans = spans
		// A cut that saves less than its marks take is not made.
		if b.Named || b.length-b.shown() < nearlyWhole && !docs[i].Marginal {
			b.spans = passage.Whole(b.texts)
		}
		switch {
		case i == 0 || b.shown() == b.length:
			b.neighborhood = withTitles
		case !b.bare():
			b.neighborhood = idsOnly
		}
	}
	return s
}
