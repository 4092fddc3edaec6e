package render

import (
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// hitsDocument returns the JSON form of a.
func hitsDocument(a *answer.Hits, budget int) any {
	a = new(*a)
	a.Meta = fitStores(a.Meta, budget)
	switch a.Form {
	case answer.AsCount:
		return answer.CountDocument{Tally: tally(a), Meta: a.Meta, Caveats: a.Caveats}
	case answer.AsLines:
		return answer.ListDocument{Tally: tally(a), Hits: append([]answer.Ref{}, a.Next...), Since: since(a), Meta: a.Meta, Caveats: caveats(a)}
	}
	form := fitHits(a, budget)
	if form.Omitted > 0 {
		return form
	}
	// The next matches get the room that the hits leave.
	named := len(a.Next)
	if budget > 0 {
		named = largest(budget, named, func(n int) string {
			form.Also = a.Next[:n]
			text, _ := plain.JSON(form) // an error will come again, to the caller
			return text
		})
	}
	form.Also = append([]answer.Ref{}, a.Next[:max(named, 0)]...)
	return form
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

// fitHits returns the hits of a as JSON has them. Under a budget it keeps the hits that
// leave room for prose, and the passages that fit, but not the members that
// bd-explore has no use for.
func fitHits(a *answer.Hits, budget int) answer.HitsDocument {
	blocks := make([]*block, len(a.Hits))
	for i := range blocks {
		blocks[i] = newBlock(&a.Hits[i])
	}
	form := func(hits, room int) answer.HitsDocument {
		whole := room == unlimited
		if a.Purpose == answer.Shown || whole {
			for _, b := range blocks[:hits] {
				b.spans, room = passage.From(b.texts, a.Offset, room, passage.Layout{})
			}
		} else {
			choose(a, blocks[:hits], room, passage.Layout{}, func(*block) int { return 0 })
		}
		form := answer.HitsDocument{
			Tally: tally(a), Hits: make([]answer.FullBead, hits), Omitted: len(blocks) - hits,
			Also: []answer.Ref{}, Since: since(a), Meta: a.Meta, Caveats: caveats(a),
		}
		for i := range form.Hits {
			form.Hits[i] = blocks[i].record(whole)
		}
		return form
	}
	text := func(hits, room int) string {
		text, _ := plain.JSON(form(hits, room)) // an error will come again, to the caller
		return text
	}
	if budget == 0 || size(text(len(blocks), unlimited)) <= budget {
		return form(len(blocks), unlimited)
	}
	hits := max(min(1, len(blocks)), largest(budget*2/3, len(blocks), func(n int) string { return text(n, 0) }))
	room := largest(budget, budget, func(room int) string { return text(hits, room) })
	if room < 0 {
		return form(0, 0)
	}
	return form(hits, room)
}

// record returns the block with the prose that it has selected.
func (b *block) record(withExtra bool) answer.FullBead {
	from := b.Bead
	h := answer.FullBead{
		ID: from.ID, Title: from.Title, Status: from.Status, Priority: &from.Priority, Type: from.Type, Assignee: from.Assignee,
		Created: from.Created, Updated: from.Updated, Closed: from.ClosedAt, DeferUntil: from.DeferUntil,
		Pinned: from.Pinned, Ephemeral: from.Ephemeral,
		Labels: append([]string{}, from.Labels...), Comments: []answer.Comment{},
		Hit: b.Hit, Omitted: b.length - b.shown(),
	}
	h.Dependencies = convert(from.Edges, func(e bead.Edge) answer.Dependency { return answer.Dependency{From: from.ID, To: e.To, Type: e.Type} })
	fields := [record.NumFields]*string{
		record.FieldDescription: &h.Description, record.FieldDesign: &h.Design, record.FieldAcceptance: &h.Acceptance,
		record.FieldNotes: &h.Notes, record.FieldCloseReason: &h.CloseReason,
	}
	for i, source := range b.sources {
		text := excerpt(source.Body, b.spans[i])
		switch {
		case record.ExtraFields.Has(source.Field):
			// It keeps the export's form, so it is there whole or not at all.
			if text == source.Body {
				h.Extra = append(h.Extra, from.Member(source.Field.String()))
			} else {
				h.Omitted += b.shownOf(i)
			}
		case source.Field != record.FieldComments:
			*fields[source.Field] = text
		case len(b.spans[i]) > 0:
			h.Comments = append(h.Comments, answer.Comment{Author: source.Author, Text: text, Created: source.Date})
		}
	}
	if from.IsMemory() {
		h.Kind = bead.Memory
		h.Key = from.Title
		h.Value = h.Description
		h.Description = ""
		h.Priority = nil
	}
	if withExtra {
		h.Extra = from.Extra
	}
	return h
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
