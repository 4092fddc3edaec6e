package render

import (
	"slices"
	"strings"

	"bd-explore/internal/record"
	"bd-explore/query/answer"
)

// briefReason is how much of a close reason is shown where there is no room for other changes.
const briefReason = 120

// diffText gives the counts, then the beads by what happened to them.
func diffText(d *answer.Diff, budget int) string {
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
		footer = listStates(d.Stores, budget, func(i int) string { return rangeText(d.Ranges[i]) })
	}
	draw := func(n, detail, reason int) string {
		var p page
		entries := func(heading string, entries []answer.Entry) {
			listSection(&p, heading, entries, len(entries), n, func(_ int, e answer.Entry) {
				p.linef("%s%s%s", indent, refLine(e.Ref), summary(e.Changes, detail))
				p.changes(indent+indent, e.Changes, detail)
			})
		}
		p.linef("%d added · %d closed · %d reopened · %d changed · %d removed",
			len(d.Added), len(d.Closed), len(reopened), len(changed), len(d.Removed))
		entries("added", d.Added)
		listSection(&p, "closed", d.Closed, len(d.Closed), n, func(_ int, c answer.Closing) {
			p.linef("%s%s%s", indent, refLine(c.Ref), summary(besides[keyOf(c.Ref)], detail))
			p.closeReason(c.Reason, reason)
			p.changes(indent+indent, besides[keyOf(c.Ref)], detail)
		})
		entries("reopened", reopened)
		entries("changed", changed)
		entries("removed", d.Removed)
		p.linef("")
		p.linef("%s", footer)
		return p.String()
	}
	most := max(len(d.Added), len(d.Closed), len(d.Changed), len(d.Removed))
	// The reasons are the last detail to go.
	lastReason := 0
	if _, fits := drawAll(budget, most, func(n int) string { return draw(n, 0, briefReason) }); fits {
		lastReason = briefReason
	}
	return fitDetail(budget, most, func(n, detail int) string { return draw(n, detail, max(detail, lastReason)) })
}

// beadKey tells a bead from those of its own store and of others.
type beadKey struct{ store, id string }

func keyOf(r answer.Ref) beadKey { return beadKey{r.Store, r.ID} }

func rangeText(r answer.Range) string {
	from := "the start"
	if r.Ends[0] != nil {
		from = briefly(r.Ends[0])
	}
	return from + " → " + reflects(r.Ends[1])
}

func isPartOfClosing(c answer.Change) bool {
	return c.Field == "status" || c.Field == record.FieldCloseReason.String()
}

// closeReason writes at most n characters of a reason, as one line.
func (p *page) closeReason(reason string, n int) {
	reason = strings.Join(strings.Fields(reason), " ")
	if reason != "" && n > 0 {
		p.linef("%s%s%s: %s", indent, indent, record.FieldCloseReason, clip(reason, n))
	}
}
