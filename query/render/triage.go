package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

const (
	// pickLead is how many picks a budget must hold before the other lists get any.
	pickLead = 3
	// resumed caps the work in progress and the beads to check, which stand before the picks.
	resumed = 10
	// notedIDs caps the ids in a note on a bead.
	notedIDs = 3
)

// triageText says what to resume, what to check and what to pick, then surveys the rest. It lists each bead once.
func triageText(a *answer.Triage, budget int) styled.Lines {
	t := &a.Triage
	most := max(len(t.Recommendations), len(t.Blockers), len(t.Stale), len(t.Breaks), namedIDs) + pickLead
	state := reflectsAll(&a.Meta, budget)
	n := 0
	return fitText(budget, func(p *page) {
		l := listing{p, map[beadKey]bool{}}
		p.linef("", "%s · %d ready · %d blocked · %d in progress · %d not closed",
			nextPick(t), t.Counts.Ready, t.Counts.Blocked, t.Counts.InProgress, t.Counts.Open)
		leading := min(n, max(resumed, len(t.Recommendations)))
		listSection(p, "in progress, to resume", t.InProgress, leading, l.work)
		listSection(p, "check first, as they may be done", t.CheckFirst, leading, func(c answer.Check) {
			l.bead(c.Ref)
			p.entryf(indent+"  ", "%s", c.Reason)
			p.workCommits(indent+"  ", c.Commits, n-pickLead)
		})
		partSection(p, "ready, best first", t.Recommendations, t.Totals.Recommendations, n, func(pick answer.Pick) {
			l.pick(pick, slices.Contains(t.Undone, pick.ID), a.Explain)
		})
		if n > pickLead {
			l.survey(t, n-pickLead)
		} else if t.Totals.Blockers+len(t.Breaks)+t.Totals.Stale > 0 {
			p.blank()
			p.faintf("", "… not shown: %s, %s, %d stale",
				plain.Count(t.Totals.Blockers, "blocker", "blockers"), plain.Count(len(t.Breaks), "cycle", "cycles"), t.Totals.Stale)
		}
		p.blank()
		p.faintf("", "%s · %s", statusLine(t.ByStatus, n), state)
	}, upTo(&n, most))
}

// listing is a page that remembers the beads that it has listed.
type listing struct {
	*page
	listed map[beadKey]bool
}

func (l listing) bead(r answer.Ref, notes ...string) {
	l.listed[keyOf(r)] = true
	l.entry(indent, r, notes...)
}

// otherSection is partSection for the items that are not listed yet.
func otherSection[T any](l listing, heading string, items []T, total, n int, ref func(T) answer.Ref, draw func(T)) {
	others := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return l.listed[keyOf(ref(item))] })
	if len(others) < len(items) {
		heading += ", besides those above"
	}
	partSection(l.page, heading, others, total-len(items)+len(others), n, draw)
}

func (l listing) pick(pick answer.Pick, isUndone, explain bool) {
	l.bead(pick.Ref)
	reasons := strings.Join(pick.Reasons, "; ")
	if isUndone {
		reasons += "; part of it was lost, so see audit first"
	}
	l.entryf(indent+"  ", "%s %s", styled.As(styled.Faint, fmt.Sprintf("score %.2f:", pick.Score)), reasons)
	if explain {
		b := pick.Breakdown
		l.linef(indent+"  ", "%.4f = priority %.4f + unblocks %.4f + downstream %.4f + pagerank %.4f + critical path %.4f",
			pick.Score, b.Priority, b.Unblocks, b.Downstream, b.PageRank, b.CriticalPath)
	}
}

// survey draws the sections after the picks, with n entries to a list.
func (l listing) survey(t *answer.Plan, n int) {
	otherSection(l, "quick wins", t.QuickWins, t.Totals.QuickWins, n,
		func(w answer.QuickWin) answer.Ref { return w.Ref },
		func(w answer.QuickWin) { l.bead(w.Ref, effectNote(w.Effect)) })
	otherSection(l, "blockers to clear", t.Blockers, t.Totals.Blockers, n,
		func(b answer.Blocker) answer.Ref { return b.Ref },
		func(b answer.Blocker) {
			l.bead(b.Ref, append([]string{effectNote(b.Effect)}, blockedNote(b.BlockedBy)...)...)
		})
	if len(t.CriticalPath) > 0 {
		l.blank()
		l.headingf("critical path, first to last (%d%s):", len(t.CriticalPath), inStore(t.CriticalPathStore))
		l.linef(indent, "%s", enumerateIDs(t.CriticalPath, " → ", n))
	}
	l.cycles(t.Cycles, n)
	otherSection(l, fmt.Sprintf("stale, untouched for %d days", answer.StaleDays), t.Stale, t.Totals.Stale, n,
		func(w answer.Work) answer.Ref { return w.Ref }, l.work)
}

func (l listing) work(w answer.Work) {
	var notes []string
	switch {
	case w.Assignee != "":
		notes = append(notes, "held by "+clip(w.Assignee, listedTitle))
	case w.Status == bead.InProgress:
		notes = append(notes, "unassigned")
	}
	notes = append(notes, "idle "+plain.Count(w.IdleDays, "day", "days"))
	l.bead(w.Ref, append(notes, blockedNote(w.BlockedBy)...)...)
}

func nextPick(t *answer.Plan) styled.Text {
	switch {
	case len(t.Recommendations) > 0:
		return styled.Format("%s %s%s", asHeading("next:"), asID(t.Recommendations[0].ID), inStore(t.Recommendations[0].Store))
	case len(t.CheckFirst) > 0:
		return styled.Format("what is ready may be done already")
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

func blockedNote(blockers []string) []string {
	if len(blockers) == 0 {
		return nil
	}
	return []string{"blocked by " + enumerateIDs(blockers, ", ", notedIDs)}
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
