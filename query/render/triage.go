package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

const (
	// pickLead is how many picks a budget must hold before the other lists get any.
	pickLead = 3
	// resumed caps the work in progress, which stands before the picks.
	resumed = 10
	// notedIDs caps the ids in a note on a bead.
	notedIDs = 3
)

// triageText says what to resume and what to pick, then surveys the rest.
func triageText(a *answer.Triage, budget int) styled.Lines {
	t := &a.Triage
	most := max(len(t.Recommendations), len(t.Blockers), len(t.Stale), len(t.Breaks), namedIDs) + pickLead
	state := reflectsAll(&a.Meta, budget)
	n := 0
	return fitText(budget, func(p *page) {
		p.linef("", "%s · %d ready · %d blocked · %d in progress · %d not closed",
			nextPick(t), t.Counts.Ready, t.Counts.Blocked, t.Counts.InProgress, t.Counts.Open)
		if len(t.Undone) > 0 {
			p.linef("", "undone by a stale export or a merge, so see audit first: %s", enumerateIDs(t.Undone, ", ", min(n, resumed)))
		}
		listSection(p, "in progress, to resume", t.InProgress, len(t.InProgress),
			min(n, max(resumed, len(t.Recommendations))), p.work)
		listSection(p, "ready, best first", t.Recommendations, t.Totals.Recommendations, n, func(_ int, pick answer.Pick) {
			p.entry(indent, pick.Ref)
			p.entryf(indent+"  ", "%s %s", styled.As(styled.Faint, fmt.Sprintf("score %.2f:", pick.Score)), strings.Join(pick.Reasons, "; "))
			if a.Explain {
				b := pick.Breakdown
				p.linef(indent+"  ", "%.4f = priority %.4f + unblocks %.4f + downstream %.4f + pagerank %.4f + critical path %.4f",
					pick.Score, b.Priority, b.Unblocks, b.Downstream, b.PageRank, b.CriticalPath)
			}
		})
		if n > pickLead {
			p.survey(t, n-pickLead)
		} else if t.Totals.Blockers+len(t.Breaks)+t.Totals.Stale > 0 {
			p.blank()
			p.faintf("", "… not shown: %s, %s, %d stale",
				plain.Count(t.Totals.Blockers, "blocker", "blockers"), plain.Count(len(t.Breaks), "cycle", "cycles"), t.Totals.Stale)
		}
		p.blank()
		p.faintf("", "%s · %s", statusLine(t.ByStatus, n), state)
	}, upTo(&n, most))
}

// survey draws the sections after the picks, with n entries to a list.
func (p *page) survey(t *answer.Plan, n int) {
	listSection(p, "quick wins", t.QuickWins, t.Totals.QuickWins, n, func(_ int, w answer.QuickWin) {
		p.entry(indent, w.Ref, effectNote(w.Effect))
	})
	listSection(p, "blockers to clear", t.Blockers, t.Totals.Blockers, n, func(_ int, b answer.Blocker) {
		p.entry(indent, b.Ref, append([]string{effectNote(b.Effect)}, blockedNote(b.Work)...)...)
	})
	if len(t.CriticalPath) > 0 {
		p.blank()
		p.headingf("critical path, first to last (%d%s):", len(t.CriticalPath), inStore(t.CriticalPathStore))
		p.linef(indent, "%s", enumerateIDs(t.CriticalPath, " → ", n))
	}
	p.cycles(t.Cycles, n)
	listSection(p, fmt.Sprintf("stale, untouched for %d days", answer.StaleDays), t.Stale, t.Totals.Stale, n, p.work)
}

func (p *page) work(_ int, w answer.Work) {
	p.entry(indent, w.Ref, append([]string{"idle " + plain.Count(w.IdleDays, "day", "days")}, blockedNote(w)...)...)
}

func nextPick(t *answer.Plan) styled.Text {
	switch {
	case len(t.Recommendations) > 0:
		return styled.Format("%s %s%s", asHeading("next:"), asID(t.Recommendations[0].ID), inStore(t.Recommendations[0].Store))
	case t.Counts.Ready > 0:
		return styled.Format("no ready bead matches")
	}
	return styled.Format("nothing is ready")
}

func effectNote(e answer.Effect) string {
	switch {
	case e.Unblocks == 0:
		return "one of several blockers"
	case e.Unblocks > notedIDs:
		return fmt.Sprintf("unblocks %d beads", e.Unblocks)
	}
	return "unblocks " + strings.Join(e.UnblocksIDs, ", ")
}

func blockedNote(w answer.Work) []string {
	if len(w.BlockedBy) == 0 {
		return nil
	}
	return []string{"blocked by " + enumerateIDs(w.BlockedBy, ", ", notedIDs)}
}

// statusLine counts the store's beads, and by status if a list may have entries.
func statusLine(byStatus map[string]int, n int) string {
	total := 0
	for _, beads := range byStatus {
		total += beads
	}
	line := plain.Count(total, "bead", "beads")
	if n == 0 || total == 0 {
		return line
	}
	return line + aside(enumerate(slices.Sorted(maps.Keys(byStatus)), ", ", namedIDs, func(status string) string {
		return fmt.Sprintf("%d %s", byStatus[status], status)
	}))
}
