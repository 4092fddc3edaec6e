package render

import (
	"slices"

	"bd-explore/internal/record"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// shortReason is how much of a close reason is shown where there is no room for other changes.
const shortReason = 120

// diffText gives the counts, then the beads by what happened to them.
func diffText(d *answer.Diff, budget int) styled.Lines {
	closings := map[beadKey]answer.Closing{}
	for _, c := range d.Closed {
		closings[keyOf(c.Ref)] = c
	}
	// A closed bead's other changes go under it.
	besides := map[beadKey][]answer.Change{}
	var reopened, changed []answer.Entry
	for _, e := range d.Changed {
		_, isClosed := closings[keyOf(e.Ref)]
		switch {
		case isClosed:
			besides[keyOf(e.Ref)] = slices.DeleteFunc(slices.Clone(e.Changes), isPartOfClosing)
		case e.Kind == answer.KindReopened:
			reopened = append(reopened, e)
		default:
			changed = append(changed, e)
		}
	}
	footer := rangeText(d.Range)
	if d.Ranges != nil {
		footer = listStates(d.Stores, convert(d.Ranges, rangeText), budget)
	}
	var n, withReasons, level int
	draw := func(p *page) {
		detail := detailAt(level, budget)
		entries := func(heading string, entries []answer.Entry) {
			listSection(p, heading, entries, n, func(e answer.Entry) {
				p.entry(indent, e.Ref, changedFields(e.Changes, detail)...)
				p.changes(indent+indent, e.Changes, detail)
			})
		}
		p.headingf("%d added · %d closed · %d reopened · %d changed · %d removed",
			len(d.Added), len(d.Closed), len(reopened), len(changed), len(d.Removed))
		entries("added", d.Added)
		listSection(p, "closed", d.Closed, n, func(c answer.Closing) {
			p.entry(indent, c.Ref, changedFields(besides[keyOf(c.Ref)], detail)...)
			p.closeReason(c.Reason, max(detail, withReasons*shortReason))
			p.changes(indent+indent, besides[keyOf(c.Ref)], detail)
		})
		entries("reopened", reopened)
		entries("changed", changed)
		entries("removed", d.Removed)
		p.blank()
		p.faintf("", "%s", footer)
	}
	most := max(len(d.Added), len(d.Closed), len(d.Changed), len(d.Removed))
	// The reasons are the last detail to go.
	return fitText(budget, draw, upTo(&n, most), thenUpTo(&withReasons, 1), thenUpTo(&level, fullDetail))
}

// beadKey tells a bead from those of its own store and of others.
type beadKey struct{ store, id string }

func keyOf(r answer.Ref) beadKey { return beadKey{r.Store, r.ID} }

func rangeText(r answer.Range) styled.Text {
	from := "the start"
	if r.Ends[0] != nil {
		from = briefly(r.Ends[0])
	}
	return styled.Format("%s → %s", from, reflects(r.Ends[1]))
}

func isPartOfClosing(c answer.Change) bool {
	return c.Field == "status" || c.Field == record.FieldCloseReason.String()
}

// closeReason draws at most n characters of a reason, as one line.
func (p *page) closeReason(reason string, n int) {
	reason = oneLine(reason)
	if reason != "" && n > 0 {
		p.entryf(indent+indent, "%s %s", asHeading(record.FieldCloseReason.String()+":"), clip(reason, n))
	}
}
