package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bd-explore/graph"
	"bd-explore/query/answer"
)

const (
	// pickLead is how many picks a budget must hold before the other lists get any.
	pickLead = 3
	// resumed caps the work in progress, which stands before the picks.
	resumed = 10
)

// triageText says what to resume and what to pick, then surveys the rest.
func triageText(a *answer.Triage, budget int) string {
	t := &a.Triage
	most := max(len(t.Recommendations), len(t.Blockers), len(t.Stale), len(t.Breaks), namedIDs) + pickLead
	return fitText(budget, most, func(n int) string {
		var p page
		entry := func(r graph.Ref, notes ...string) { p.linef("%s%s%s", indent, refLine(r), aside(notes...)) }
		work := func(_ int, w graph.Work) {
			entry(w.Ref, append([]string{"idle " + count(w.IdleDays, "day", "days")}, blockedNote(w, n)...)...)
		}
		p.linef("%s · %d ready · %d blocked · %d in progress · %d not closed",
			nextPick(t), t.Counts.Ready, t.Counts.Blocked, t.Counts.InProgress, t.Counts.Open)
		listSection(&p, "in progress, to resume", t.InProgress, len(t.InProgress),
			min(n, max(resumed, len(t.Recommendations))), work)
		listSection(&p, "ready, best first", t.Recommendations, t.Totals.Recommendations, n, func(_ int, pick graph.Pick) {
			entry(pick.Ref)
			p.linef("%s  score %.2f: %s", indent, pick.Score, strings.Join(pick.Reasons, "; "))
			if b := pick.Breakdown; a.Explain {
				p.linef("%s  %.4f = priority %.4f + unblocks %.4f + downstream %.4f + pagerank %.4f + critical path %.4f",
					indent, pick.Score, b.Priority, b.Unblocks, b.Downstream, b.PageRank, b.CriticalPath)
			}
		})

		rest := n - pickLead
		listSection(&p, "quick wins", t.QuickWins, t.Totals.QuickWins, rest, func(_ int, w graph.QuickWin) {
			entry(w.Ref, "unblocks "+effectNote(w.Effect))
		})
		listSection(&p, "blockers to clear", t.Blockers, t.Totals.Blockers, rest, func(_ int, b graph.Blocker) {
			note := "unblocks " + effectNote(b.Effect)
			if b.Unblocks == 0 {
				note = "one of several blockers"
			}
			entry(b.Ref, append([]string{note}, blockedNote(b.Work, n)...)...)
		})
		if len(t.CriticalPath) > 0 {
			p.linef("")
			p.linef("critical path, first to last (%d):", len(t.CriticalPath))
			p.linef("%s%s", indent, enumerateIDs(t.CriticalPath, " → ", n))
		}
		p.cycles(t.Cycles, n)
		listSection(&p, fmt.Sprintf("stale, untouched for %d days", graph.StaleDays), t.Stale, t.Totals.Stale, rest, work)
		p.linef("")
		p.linef("%s · %s", statusLine(t.ByStatus, n), reflects(a.Snapshot))
		return p.String()
	})
}

func nextPick(t *answer.Plan) string {
	switch {
	case len(t.Recommendations) > 0:
		return "next: " + t.Recommendations[0].ID
	case t.Counts.Ready > 0:
		return "no ready bead matches"
	}
	return "nothing is ready"
}

func effectNote(e graph.Effect) string {
	const named = 3
	if e.Unblocks > named {
		return count(e.Unblocks, "bead", "beads")
	}
	return strings.Join(e.UnblocksIDs, ", ")
}

func blockedNote(w graph.Work, n int) []string {
	const named = 3
	if len(w.BlockedBy) == 0 {
		return nil
	}
	return []string{"blocked by " + enumerateIDs(w.BlockedBy, ", ", min(n, named))}
}

// statusLine counts the store's beads, and by status if a list may have entries.
func statusLine(byStatus map[string]int, n int) string {
	total := 0
	for _, beads := range byStatus {
		total += beads
	}
	line := count(total, "bead", "beads")
	if n == 0 || total == 0 {
		return line
	}
	return line + aside(enumerate(slices.Sorted(maps.Keys(byStatus)), ", ", namedIDs, func(status string) string {
		return fmt.Sprintf("%d %s", byStatus[status], status)
	}))
}
