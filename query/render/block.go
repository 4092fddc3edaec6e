package render

import (
	"cmp"
	"slices"
	"strings"

	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// block is one hit on its way to the page: its record's prose, and what is selected of it.
type block struct {
	*answer.Hit
	traits
	title  passage.Text
	labels []string
	// texts is its prose, and length their size.
	texts  []passage.Text
	length int
	// spans is what is selected of each text.
	spans [][]passage.Span
	// unabridged is set if its JSON is to have even the members that bd-explore has no use for.
	unabridged bool
}

func newBlock(h answer.Hit) *block {
	b := &block{Hit: &h, traits: traitsOf(&h)}
	matches := h.Matches
	for index, t := range h.Record.Texts {
		n := 0
		for n < len(matches) && matches[n].Text == index {
			n++
		}
		text := passage.Text{Text: t, Matches: matches[:n]}
		matches = matches[n:]
		switch t.Field {
		case record.FieldID:
		case record.FieldTitle:
			b.title = text
		case record.FieldLabels:
			b.labels = append(b.labels, t.Body)
		default:
			if heading := headingOf(t); heading != "" {
				text.Heading = len(indent) + size(heading) + 1
			}
			b.texts = append(b.texts, text)
			b.length += size(t.Body)
		}
	}
	b.spans = make([][]passage.Span, len(b.texts))
	return b
}

// headingOf introduces a text. The description has none: it follows the title.
func headingOf(t record.Text) string {
	switch {
	case t.Field == record.FieldDescription || t.Field == record.FieldCode:
		return ""
	case t.Field != record.FieldComments:
		return strings.ToUpper(strings.ReplaceAll(t.Field.String(), "_", " ")) + ":"
	case t.Date.IsZero():
		return "COMMENT (" + cmp.Or(clip(t.Author, listedTitle), "unknown") + "):"
	}
	return "COMMENT (" + strings.TrimSpace(clip(t.Author, listedTitle)+" "+day(t.Date)) + "):"
}

// shown returns the size of the prose that is selected.
func (b *block) shown() (n int) {
	for i := range b.texts {
		n += b.shownOf(i)
	}
	return n
}

// shownOf returns the size of what is selected of one text.
func (b *block) shownOf(text int) (n int) {
	for _, s := range b.spans[text] {
		n += size(b.texts[text].Body[s.Start:s.End])
	}
	return n
}

// bare reports whether the block has prose and shows none of it.
func (b *block) bare() bool {
	return b.length > 0 && !slices.ContainsFunc(b.spans, func(spans []passage.Span) bool { return len(spans) > 0 })
}

// setUnabridged says whether its JSON is to have everything from offset on, in place of what is selected.
func (b *block) setUnabridged(unabridged bool, offset int) {
	b.unabridged = unabridged
	if unabridged {
		b.spans, _ = passage.From(b.texts, offset, unlimited, 0)
	}
}

// quoted returns the block with only those texts of which something is selected.
// The others then need no mark each, and count among what is omitted.
func (b *block) quoted() *block {
	q := *b
	q.texts, q.spans = nil, nil
	for i, spans := range b.spans {
		if len(spans) > 0 {
			q.texts = append(q.texts, b.texts[i])
			q.spans = append(q.spans, spans)
		}
	}
	return &q
}

// selection is the prose of some blocks, which they show more of in steps.
type selection struct {
	steps int
	// take sets the blocks' spans to the first n steps.
	take func(n int)
}

// byWorth selects passages, the worthiest first.
func byWorth(blocks []*block, weights []float64, aim passage.Aim) selection {
	order := passage.NewOrder(convert(blocks, func(b *block) passage.Document {
		return passage.Document{Score: b.Score, Named: b.Named, Writing: !b.Record.Kind.InStore(), Texts: b.texts}
	}), weights, aim)
	return selection{order.Len(), func(n int) {
		for i, spans := range order.First(n) {
			blocks[i].spans = spans
		}
	}}
}

// inOrder selects one block's prose after another's, each from offset on.
func inOrder(blocks []*block, offset int) selection {
	const step = 10 // characters
	return selection{unlimited, func(n int) {
		room := n * step
		for _, b := range blocks {
			b.spans, room = passage.From(b.texts, offset, room, 0)
		}
	}}
}

// selectionFor returns the selection that suits the purpose of some hits.
func selectionFor(a *answer.Hits, blocks []*block, aim passage.Aim) selection {
	if a.Purpose == answer.Shown {
		return inOrder(blocks, a.Offset)
	}
	return byWorth(blocks, a.Weights, aim)
}
