package render

import (
	"slices"
	"strings"

	"bd-explore/internal/record"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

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
	own                                     *block
	ancestors, blockers, documents, related []relative
	budget                                  int
	ownProse                                selection
	// The dials: the passages of the bead itself, and the degree of the rest.
	passages, degree int
}

// relative is a record that a brief quotes from.
type relative struct {
	*block
	relation, through string
	// room is the prose that it is worth, and choose selects that.
	room   int
	choose func(b *block, room, lineCost int)
}

func newBriefing(a *answer.Brief, budget int) *briefing {
	b := &briefing{Brief: a, own: newBlock(a.Bead), budget: budget}
	b.ownProse = byWorth([]*block{b.own}, nil, passage.Task)
	b.ancestors = convert(a.Ancestors, newRelative)
	for i := range b.ancestors {
		b.ancestors[i].room = goalRoom / (i + 1)
		b.ancestors[i].choose = (*block).introduce
	}
	b.blockers = convert(a.Blockers, newRelative)
	for i, r := range b.blockers {
		if r.isLive {
			b.blockers[i].room = 0 // it has concluded nothing yet
		}
	}
	b.documents = convert(a.Documents, newRelative)
	b.related = convert(a.Related, newRelative)
	for i, r := range b.related {
		if r.isWork || r.Bead == nil {
			b.related[i].room = relatedRoom
		}
	}
	return b
}

// newRelative quotes what work came to, the passages that match, or else the opening of any other record.
func newRelative(from answer.Relative) relative {
	r := relative{block: newBlock(from.Hit), relation: from.Relation, through: from.Through, room: outcomeRoom, choose: (*block).introduce}
	if r.isWork {
		r.choose = (*block).conclude
	} else if from.Weights != nil {
		r.choose = matching(byWorth([]*block{r.block}, from.Weights, passage.Spend))
	}
	return r
}

// matching returns a relative's choose that takes as many steps of its selection as room allows.
func matching(s selection) func(*block, int, int) {
	return func(b *block, room, _ int) {
		s.take(largest(0, s.steps, func(n int) bool {
			s.take(n)
			return b.shown() <= room
		}))
	}
}

// introduce selects the opening of a record's description, within room.
func (b *block) introduce(room, lineCost int) {
	b.spans = make([][]passage.Span, len(b.texts))
	if i := slices.IndexFunc(b.texts, func(t passage.Text) bool { return t.Field == record.FieldDescription }); i >= 0 {
		b.take(i, room, lineCost)
	}
}

// fillOwn selects the worthiest of the bead's own prose.
func (b *briefing) fillOwn() {
	b.ownProse.take(b.passages)
	b.own.dropDanglingHeadings()
}

// fill selects as much of a relative's prose as a degree allows.
func (r relative) fill(degree, lineCost int) {
	r.choose(r.block, portion(r.room, degree), lineCost)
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

// dials gives the bead its share first. Then the rest grows, and what is left goes back to the bead.
func (b *briefing) dials() []dial {
	longestList := max(
		len(b.Ancestors), len(b.Blockers), len(b.Children), len(b.Commits), len(b.Files), len(b.Documents), 2*len(b.Related),
		len(b.own.texts), len(b.own.Neighbors), len(b.own.ref.Edges), len(b.own.labels),
	)
	return []dial{
		{value: &b.passages, most: b.ownProse.steps, share: int(ownShare * float64(b.budget))},
		upTo(&b.degree, fullDegree+longestList),
		upTo(&b.passages, b.ownProse.steps),
	}
}

// briefJSON fits the JSON form of a. With no budget, each part has all that it
// is worth. With one, a list has as many entries as there are degrees.
func briefJSON(a *answer.Brief, budget int) (styled.Lines, error) {
	b := newBriefing(a, budget)
	b.own.unabridged = budget == unlimited
	return fitJSON(budget, func() any {
		if budget == unlimited {
			return b.document()
		}
		return shortened{b.document(), b.degree}
	}, b.dials()...)
}

func (b *briefing) document() answer.BriefDocument {
	b.fillOwn()
	excerptOf := func(r relative) answer.Excerpt {
		r.fill(b.degree, 0)
		prose := beadDocument(r.quoted())
		return answer.Excerpt{
			Ref: r.ref, Relation: r.relation, Through: r.through, Progress: r.Progress,
			Description: prose.Description, Design: prose.Design, Acceptance: prose.Acceptance, Notes: prose.Notes,
			CloseReason: prose.CloseReason, Comments: prose.Comments, Value: prose.Value, Omitted: prose.Omitted,
		}
	}
	related := []answer.Excerpt{}
	records := []answer.Writing{}
	for _, r := range slices.Concat(b.documents, b.related) {
		if r.Bead != nil {
			related = append(related, excerptOf(r))
			continue
		}
		r.fill(b.degree, 0)
		records = append(records, writingDocument(r.block))
	}
	return answer.BriefDocument{
		Bead:      beadDocument(b.own),
		Readiness: b.Readiness,
		Ancestors: convert(b.ancestors, excerptOf),
		Blockers:  convert(b.blockers, excerptOf),
		Children:  b.Children,
		Commits:   b.Commits,
		Files:     b.Files,
		Traced:    b.Traced,
		Related:   related,
		Records:   records,
		Nearby:    b.Nearby,
		Check:     b.Check,
		Meta:      b.Meta,
	}
}
