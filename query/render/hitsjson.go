package render

import (
	"slices"
	"strings"

	"bd-explore/internal/styled"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// hitsJSON fits the JSON form of a. Under a budget it keeps the hits that leave
// room for prose, then the passages that fit, and then the next matches.
func hitsJSON(a *answer.Hits, budget int) (styled.Lines, error) {
	meta := fitStores(a.Meta, budget)
	switch a.Form {
	case answer.AsCount:
		return fitJSON(budget, func() any { return answer.CountDocument{Tally: tally(a), Meta: meta, Caveats: a.Caveats} })
	case answer.AsLines:
		return fitJSON(budget, func() any {
			return answer.ListDocument{Tally: tally(a), Hits: append([]answer.Ref{}, a.Next...), Since: since(a), Meta: meta, Caveats: caveats(a)}
		})
	}
	blocks := convert(a.Hits, newBlock)
	prose := inOrder(blocks, a.Offset)
	if budget != unlimited {
		prose = selectionFor(a, blocks, passage.Spend)
	}
	var hits, passages, whole, listed int
	document := func() any {
		prose.take(passages)
		d := answer.HitsDocument{
			Tally: tally(a), Omitted: len(blocks) - hits,
			Also: []answer.Ref{}, Since: since(a), Meta: meta, Caveats: caveats(a),
		}
		d.Hits = documents(blocks[:hits], whole == 1, a.Offset)
		d.Records = writings(blocks[:hits], whole == 1, a.Offset)
		if d.Omitted == 0 {
			d.Also = append(d.Also, a.Next[:listed]...)
		}
		return d
	}
	return fitJSON(budget, document,
		upTo(&hits, min(1, len(blocks))),
		dial{value: &hits, most: len(blocks), spare: budget / 3},
		upTo(&passages, prose.steps),
		thenUpTo(&whole, 1),
		upTo(&listed, len(a.Next)),
	)
}

// documents returns the JSON forms of the blocks that are lines of a store: with what is
// selected or, if they are to be unabridged, with everything from offset on.
func documents(blocks []*block, unabridged bool, offset int) []answer.FullBead {
	return convert(ofStore(blocks, true, unabridged, offset), func(b *block) answer.FullBead { return b.document(b) })
}

// writings is documents for the other blocks.
func writings(blocks []*block, unabridged bool, offset int) []answer.Writing {
	return convert(ofStore(blocks, false, unabridged, offset), writingDocument)
}

// ofStore returns the blocks that are lines of a store, or those that are not, ready for their JSON.
func ofStore(blocks []*block, inStore, unabridged bool, offset int) (chosen []*block) {
	for _, b := range blocks {
		if b.Record.Kind.InStore() != inStore {
			continue
		}
		b.unabridged = unabridged
		if unabridged {
			b.spans, _ = passage.From(b.texts, offset, unlimited, 0)
		}
		chosen = append(chosen, b)
	}
	return chosen
}

func tally(a *answer.Hits) answer.Tally { return answer.Tally{Total: a.Total, TotalNow: a.TotalNow} }

func since(a *answer.Hits) answer.Since {
	return answer.Since{Uncommitted: append([]answer.Ref{}, a.Uncommitted...), UncommittedOmitted: a.UncommittedTotal - len(a.Uncommitted)}
}

// caveats does not call an answer weak whose good matches are uncommitted.
func caveats(a *answer.Hits) answer.Caveats {
	c := a.Caveats
	c.Weak = c.Weak && len(a.Uncommitted) == 0
	return c
}

// excerpt joins the spans of text, with "…" for each cut.
func excerpt(text string, spans []passage.Span) string {
	var out strings.Builder
	at := 0
	for _, s := range append(slices.Clip(spans), passage.Span{Start: len(text), End: len(text)}) {
		if s.Start > at {
			out.WriteString("…")
		}
		out.WriteString(text[s.Start:s.End])
		at = s.End
	}
	return out.String()
}
