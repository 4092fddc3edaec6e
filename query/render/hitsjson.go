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
	tally := answer.Tally{Total: a.Total, TotalNow: a.TotalNow}
	since := answer.Since{Uncommitted: append([]answer.Ref{}, a.Uncommitted...), UncommittedOmitted: a.UncommittedTotal - len(a.Uncommitted)}
	caveats := a.Caveats
	caveats.Weak = a.Weak && len(a.Uncommitted) == 0 // the good matches may be among those
	switch a.Form {
	case answer.AsCount:
		return fitJSON(budget, func() any { return answer.CountDocument{Tally: tally, Meta: meta, Caveats: a.Caveats} })
	case answer.AsLines:
		return fitJSON(budget, func() any {
			return answer.ListDocument{Tally: tally, Hits: append([]answer.Ref{}, a.Next...), Since: since, Meta: meta, Caveats: caveats}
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
			Tally: tally, Omitted: len(blocks) - hits,
			Hits: []answer.FullBead{}, Records: []answer.Writing{}, Also: []answer.Ref{},
			Since: since, Meta: meta, Caveats: caveats,
		}
		for _, b := range blocks[:hits] {
			b.setUnabridged(whole == 1, a.Offset)
			if b.Record.Kind.InStore() {
				d.Hits = append(d.Hits, beadDocument(b))
			} else {
				d.Records = append(d.Records, writingDocument(b))
			}
		}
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
