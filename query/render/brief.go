package render

import (
	"strings"

	"github.com/tailscale/hujson"

	"bd-explore/internal/plain"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// BriefBudget is the budget of a brief in text.
const BriefBudget = 8000

// The characters of prose that each bead around a brief's own is worth, however large the budget.
const (
	// goalRoom is for the nearest ancestor. The second has half, the third a third.
	goalRoom    = 800
	outcomeRoom = 600
	relatedRoom = 400
)

const (
	// The parts around the bead grow together, by degrees. At fullDegree each has
	// all that it is worth, and only the lists of beads grow on.
	fullDegree = 10
	// ownShare is the part of the budget that the bead's own prose may take before any of that.
	ownShare = 0.55
)

// briefing is a brief, being fitted to a budget.
type briefing struct {
	*answer.Brief
	own                          *block
	ancestors, blockers, related []relative
	budget                       int
}

// relative is a bead that a brief quotes from.
type relative struct {
	*block
	relation, through string
	// room is the prose that it is worth, and choose selects that.
	room   int
	choose func(b *block, room int, layout passage.Layout)
}

func newBriefing(a *answer.Brief, budget int) *briefing {
	b := &briefing{Brief: a, own: newBlock(&a.Bead), budget: budget}
	for i, source := range b.own.sources {
		b.own.texts[i].Prior = taskPrior(source.Field)
	}
	for i, r := range a.Ancestors {
		b.ancestors = append(b.ancestors, newRelative(r, goalRoom/(i+1), (*block).introduce))
	}
	for _, r := range a.Blockers {
		room := outcomeRoom
		if r.Bead.Live() {
			room = 0 // it has concluded nothing yet
		}
		b.blockers = append(b.blockers, newRelative(r, room, (*block).conclude))
	}
	for _, r := range a.Related {
		if r.Bead.IsMemory() {
			b.related = append(b.related, newRelative(r, outcomeRoom, (*block).introduce))
		} else {
			b.related = append(b.related, newRelative(r, relatedRoom, (*block).conclude))
		}
	}
	return b
}

func newRelative(r answer.Relative, room int, choose func(*block, int, passage.Layout)) relative {
	return relative{block: newBlock(&r.Hit), relation: r.Relation, through: r.Through, room: room, choose: choose}
}

// taskPrior is how much a field matters to whoever is to do the bead, character for character.
func taskPrior(field record.Field) float64 {
	switch field {
	case record.FieldDescription, record.FieldAcceptance:
		return 1.5
	case record.FieldDesign:
		return 1
	}
	return prior(field)
}

// introduce selects the opening of a bead's description, within room.
func (b *block) introduce(room int, layout passage.Layout) {
	b.spans = make([][]passage.Span, len(b.texts))
	for _, i := range b.textsOf(record.FieldDescription) {
		b.take(i, room, layout)
	}
}

// fillOwn selects the worthiest of the bead's own prose, within room.
func (b *briefing) fillOwn(room int, layout passage.Layout) {
	b.own.spans = passage.Choose([]passage.Document{{Chance: 1, Texts: b.own.texts}}, nil, room, layout)[0]
	b.own.dropDanglingHeadings()
}

// fill selects as much of a relative's prose as a degree allows.
func (r relative) fill(degree int, layout passage.Layout) {
	r.choose(r.block, portion(r.room, degree), layout)
	r.dropDanglingHeadings()
}

// dropDanglingHeadings takes out the lines before a cut that only announce what was cut.
func (b *block) dropDanglingHeadings() {
	for i, spans := range b.spans {
		body := b.texts[i].Body
		for j, span := range spans {
			if span.End < len(body) {
				spans[j].End = span.Start + len(withoutLastHeading(body[span.Start:span.End]))
			}
		}
	}
}

func withoutLastHeading(text string) string {
	const space = " \r\n"
	trimmed := strings.TrimRight(text, space)
	start := strings.LastIndexByte(trimmed, '\n') + 1
	line := trimmed[start:]
	isHeading := strings.HasPrefix(line, "#") || strings.HasSuffix(strings.TrimRight(line, "*"), ":")
	if start == 0 || !isHeading {
		return text
	}
	return strings.TrimRight(trimmed[:start], space)
}

// portion is what a degree allows of something that is worth at most most.
func portion(most, degree int) int {
	return (most*min(degree, fullDegree) + fullDegree - 1) / fullDegree
}

// fit returns the room for the bead's own prose and the degree of the rest, at
// which draw is largest within the budget. The bead has its share first, then the
// rest grows, and what is left goes back to the bead.
func (b *briefing) fit(draw func(room, degree int) string) (room, degree int) {
	degree = fullDegree + max(
		len(b.Ancestors), len(b.Blockers), len(b.Children), len(b.Commits), len(b.Files), 2*len(b.Related),
		len(b.own.texts), len(b.own.Neighbors), len(b.own.Bead.Edges), len(b.own.Bead.Labels),
	)
	if b.own.length < b.budget && size(draw(b.budget, degree)) <= b.budget {
		return b.budget, degree
	}
	share := int(ownShare * float64(b.budget))
	degree = max(0, largest(b.budget, degree, func(degree int) string { return draw(share, degree) }))
	steps := largest(b.budget, b.budget/stepProse, func(steps int) string { return draw(steps*stepProse, degree) })
	return max(0, steps) * stepProse, degree
}

// briefJSON returns the JSON form of a. With no budget, each part has all that it
// is worth. With one, a list has as many entries as there are degrees.
func briefJSON(a *answer.Brief, budget int) (string, error) {
	b := newBriefing(a, budget)
	if budget == 0 {
		return plain.JSON(b.document(unlimited, fullDegree))
	}
	draw := func(room, degree int) string {
		text, _ := plain.JSON(b.document(room, degree)) // an error will come again, below
		tree, _ := hujson.Parse([]byte(text))
		var out strings.Builder
		writeCapped(&out, tree.Value, degree)
		return out.String() + "\n"
	}
	if text := draw(b.fit(draw)); text != "\n" && size(text) <= budget {
		return text, nil
	}
	return jsonText(b.document(0, 0), budget)
}

func (b *briefing) document(room, degree int) answer.BriefDocument {
	b.fillOwn(room, passage.Layout{})
	excerptOf := func(r relative) answer.Excerpt {
		r.fill(degree, passage.Layout{})
		record := r.quoted().record(false)
		return answer.Excerpt{
			Ref: answer.RefOf(&r.Bead.Card), Relation: r.relation, Through: r.through, Progress: r.Progress,
			Description: record.Description, Design: record.Design, Acceptance: record.Acceptance, Notes: record.Notes,
			CloseReason: record.CloseReason, Comments: record.Comments, Value: record.Value, Omitted: record.Omitted,
		}
	}
	return answer.BriefDocument{
		Bead:      b.own.record(room == unlimited),
		Readiness: b.Readiness,
		Ancestors: convert(b.ancestors, excerptOf),
		Blockers:  convert(b.blockers, excerptOf),
		Children:  b.Children,
		Commits:   b.Commits,
		Files:     b.Files,
		Traced:    b.Traced,
		Related:   convert(b.related, excerptOf),
		Meta:      b.Meta,
	}
}

// quoted returns the block with only those texts of which something is selected.
// The others then need no mark each, and count among what is omitted.
func (b *block) quoted() *block {
	q := &block{Hit: b.Hit, title: b.title, length: b.length}
	for i, spans := range b.spans {
		if len(spans) > 0 {
			q.texts = append(q.texts, b.texts[i])
			q.sources = append(q.sources, b.sources[i])
			q.spans = append(q.spans, spans)
		}
	}
	return q
}
