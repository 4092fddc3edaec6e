package render

import (
	"strings"
	"testing"

	"bd-explore/graph"
	"bd-explore/query/answer"
)

func (d deck) triage(keep func(string) bool) *answer.Triage {
	plan := *graph.New(d, graphToday).Triage(graph.TriageOptions{Keep: keep, Limit: 5})
	plan.ByStatus = map[string]int{}
	for _, c := range d {
		plan.ByStatus[c.Status]++
	}
	return &answer.Triage{Triage: plan, Meta: graphMeta()}
}

func TestTriageText(t *testing.T) {
	t.Parallel()
	d := shopDeck()
	d[3].Updated = graphToday.AddDate(0, 0, -40)
	a := d.triage(nil)
	a.Explain = true
	sameText(t, triageText(a, 24000).String(), `next: s-host · 3 ready · 6 blocked · 1 in progress · 9 not closed

in progress, to resume (1):
    s-db [in_progress · P2 · task] Schema (unassigned; idle 0 days; blocked by s-host)

ready, best first (3):
    s-host [open · P2 · task] Provision
      score 0.36: ready, at priority P2; closing it unblocks 1 bead; holds back 5 beads in all; starts the critical path, of 5 beads
      0.3649 = priority 0.1800 + unblocks 0.0375 + downstream 0.0577 + pagerank 0.0397 + critical path 0.0500
    s-law [open · P2 · task] Legal review
      score 0.36: ready, at priority P2; closing it unblocks 1 bead; holds back 5 beads in all; starts a chain of 4 beads
      0.3578 = priority 0.1800 + unblocks 0.0375 + downstream 0.0577 + pagerank 0.0397 + critical path 0.0429
    s-docs [open · P2 · task] Guide
      score 0.18: ready, at priority P2
      0.1800 = priority 0.1800 + unblocks 0.0000 + downstream 0.0000 + pagerank 0.0000 + critical path 0.0000

blockers to clear, besides those above (4):
    s-api [open · P2 · task] Orders API (unblocks s-app; blocked by s-db, s-epic)
    s-app [open · P2 · task] Mobile app (one of several blockers; blocked by s-api)
    … 2 more

critical path, first to last (5):
    s-host → s-db → s-api → s-app → s-web

cycles, each bead waiting for the next (1):
    s-ios → s-web → s-ios
      to break it (blocks): drop the dependency of s-ios on s-web

11 beads (2 closed, 1 in_progress, 8 open) · now (the export file)
`)
}

func TestTriageTextWithoutPicks(t *testing.T) {
	t.Parallel()
	sameText(t, triageText(deck{}.triage(nil), 24000).String(),
		"nothing is ready · 0 ready · 0 blocked · 0 in progress · 0 not closed\n\n0 beads · now (the export file)\n")
	sameText(t, triageText(chainDeck(1).triage(func(string) bool { return false }), 24000).String(),
		"no ready bead matches · 1 ready · 0 blocked · 0 in progress · 1 not closed\n\n1 bead (1 open) · now (the export file)\n")
}

func TestTriageTextUnderABudget(t *testing.T) {
	t.Parallel()
	a := shopDeck().triage(nil)
	checkBudgets(t, func(budget int) string { return triageText(a, budget).String() }, func(budget int, text string) {
		if !strings.HasPrefix(text, "next: s-") || !strings.HasSuffix(text, "now (the export file)\n") {
			t.Fatalf("a budget of %d lost the pick or the snapshot:\n%s", budget, text)
		}
	})
}
