package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

func triageOf(beads string) *answer.Plan { return graphOf(beads).Triage(TriageOptions{Limit: 10}) }

func TestOrder(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, beads, order string }{
		{"priority, then id", "a P3; b P0; c; d", "[b c d a]"},
		{"unblocking", "a; b; x >b", "[b a]"},
		{"alone rather than with another", "a; b; c; x >a >b; y >c", "[c a b]"},
		{"transitively", "a; b; x >a; y >b; z >y", "[b a]"},
		{"through a blocked parent", "a; b; x >a; y >b; z ^y", "[b a]"},
		{"one dependent is not urgency", "a; b P1; x >a", "[b a]"},
		{"many dependents are", "a P1; b; v >b; w >b; x >b; y >x", "[b a]"},
		{"an epic comes after its work", "e P0 type=epic; a ^e; f P0 type=epic; b closed ^f", "[f a e]"},
	} {
		var order []string
		for _, pick := range graphOf(c.beads).Triage(TriageOptions{Limit: 100}).Recommendations {
			order = append(order, pick.ID)
		}
		want(t, c.name, order, c.order)
	}
}

const project = `key; api P0 >key; cli >api; web >api; docs >cli >wip idle=40; polish P3;
	wip in_progress P3 idle=45; stuck in_progress P1 >key; later P0 until=9; done closed`

func TestTriage(t *testing.T) {
	t.Parallel()
	got := triageOf(project)
	want(t, "counts", got.Counts, "{9 2 5 2}")
	want(t, "in progress", each(got.InProgress, func(w answer.Work) string { return fmt.Sprint(w.ID, w.BlockedBy, w.IdleDays) }), "[stuck[key] 0 wip[] 45]")
	want(t, "picks", each(got.Recommendations, func(p answer.Pick) string { return fmt.Sprint(p.ID, p.Effect, p.Downstream) }), "[key{2 [api stuck]} 5 polish{0 []} 0]")
	want(t, "reasons", strings.Join(got.Recommendations[0].Reasons, "; "),
		"ready, at priority P2; closing it unblocks 2 beads; holds back 5 beads in all; starts the critical path, of 4 beads")
	want(t, "quick wins", each(got.QuickWins, func(w answer.QuickWin) string { return w.ID }), "[key]")
	want(t, "blockers", each(got.Blockers, func(b answer.Blocker) string { return fmt.Sprintf("%s:%d:%t", b.ID, b.Unblocks, b.Ready) }),
		"[key:2:true api:2:false cli:0:false wip:0:false]")
	want(t, "critical path", got.CriticalPath, "[key api cli docs]")
	want(t, "stale", each(got.Stale, func(w answer.Work) string { return w.ID }), "[wip docs]")
	want(t, "chains", got.Insights.Chain, "[{key 4} {api 3} {cli 2} {wip 2}]")
}

func TestNarrowingKeepsTheGraph(t *testing.T) {
	t.Parallel()
	whole := triageOf(project)
	got := graphOf(project).Triage(TriageOptions{Limit: 1, Keep: func(id string) bool { return id == "key" || id == "docs" }})
	want(t, "picks", got.Recommendations, fmt.Sprint(whole.Recommendations[:1]))
	want(t, "counts", got.Counts, fmt.Sprint(whole.Counts))
	want(t, "in progress", got.InProgress, "[]")
	want(t, "totals", got.Totals, "{1 1 3 1}") // cli and wip hold back docs
	want(t, "blockers shown", len(got.Blockers), "1")
}

func TestCriticalPath(t *testing.T) {
	t.Parallel()
	for beads, path := range map[string]string{
		"a; b":                                  "[]",
		"a closed; b >a; c >b":                  "[b c]",
		"a; e >a; k ^e":                         "[a e]",
		"a; e >a; k ^e; l ^e >k":                "[a k l]",
		"s; k ^s; w waits-for>s; z >w":          "[k w z]",
		"a; x >a >y; y >x; p >q; q >p; r >q >s": "[a x]",
	} {
		want(t, beads, triageOf(beads).CriticalPath, path)
	}
}

func TestCycles(t *testing.T) {
	t.Parallel()
	for beads, cycles := range map[string]string{
		"a >b; b closed >a; c blocked-by>d; d >c": "{[] []}",
		"a >b; b P0 >c; c >a; x >y; y >x":         "{[[x y] [a b c]] [{x y blocks 2} {b c blocks 3}]}",
		"a >b >c; b >c; c >a":                     "{[[a c]] [{a c blocks 3}]}",
		"e >a; a P0 ^e":                           "{[[a e]] [{e a blocks 2}]}",
		"s; k ^s >w; w P0 waits-for>s":            "{[[k w]] [{w s waits-for 2}]}",
		"a >a":                                    "{[[a]] [{a a blocks 1}]}",
	} {
		found := triageOf(beads).Cycles
		breaks := each(found.Breaks, func(b answer.Break) string { return fmt.Sprintf("{%s %s %s %d}", b.From, b.To, b.Type, b.Tangle) })
		want(t, beads, fmt.Sprintf("{%v %v}", found.Cycles, breaks), cycles)
	}
}

func TestPageRank(t *testing.T) {
	t.Parallel()
	for beads, ranks := range map[string]string{
		"a; b >a":                "[{a 1.85}]",
		"a; b >a; c >b":          "[{a 2.5725} {b 1.85}]",
		"a; x >a; y >a":          "[{a 2.7}]",
		"a; b; x >a >b":          "[{a 1.425} {b 1.425}]",
		"a; b >a; c >a; d >b >c": "[{a 3.4225} {b 1.425} {c 1.425}]",
		"a; e >a; k ^e":          "[{a 2.5725}]",
		"s; k ^s; w waits-for>s": "[{k 1.85}]",
		"a >b; b >a":             "[{a 6.6667} {b 6.6667}]",
		"a >b; b >a; x >a":       "[{a 9.7297} {b 9.2703}]",
	} {
		want(t, beads, triageOf(beads).Insights.PageRank, ranks)
	}
}

func randomBeads(r *rand.Rand) []*bead.Card {
	pick := func(words ...string) string { return words[r.IntN(len(words))] }
	size := 2 + r.IntN(12)
	return generate(size, func(int) string {
		spec := pick("", "", "", "", "closed", "in_progress", "pinned") + fmt.Sprint(" P", r.IntN(5))
		for _, to := range r.Perm(size)[:r.IntN(3)] {
			spec += fmt.Sprint(" ", pick(">", ">", ">", "^", "^", "waits-for>", "any>", "also>", "blocked-by>"), "n", to)
		}
		return spec
	})
}

// Each measure is checked against the slow way to take it, on graphs with cycles.
func TestMeasuresOnRandomGraphs(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2000) {
		cards := randomBeads(rand.New(rand.NewPCG(seed, 0)))
		g := New(newStore(cards), today)
		blocked := g.Blocked()
		got := g.Triage(TriageOptions{Limit: len(cards)})
		what := func(text string) string { return fmt.Sprintf("seed %d: %s", seed, text) }

		for _, c := range cards {
			// A bead settled alone, or in another order, is settled alike.
			b, _ := New(newStore(cards), today).Blast(c.ID)
			want(t, what(c.ID+" blocked"), b.Blocked, fmt.Sprint(slices.Contains(blocked, c.ID)))
			want(t, what(c.ID+" has causes"), len(b.BlockedBy) > 0, fmt.Sprint(b.Blocked))
		}
		for _, p := range got.Recommendations {
			after := slices.Clone(cards)
			i := slices.IndexFunc(after, func(c *bead.Card) bool { return c.ID == p.ID })
			after[i] = &bead.Card{ID: p.ID, Status: bead.Closed, Edges: p.Edges}
			still := New(newStore(after), today).Blocked()
			freed := slices.DeleteFunc(slices.Clone(blocked), func(id string) bool { return slices.Contains(still, id) })
			if len(got.Breaks) == 0 {
				want(t, what(p.ID+" unblocks"), sorted(p.UnblocksIDs), fmt.Sprint(freed))
			}

			waiting := 0
			for _, id := range blocked {
				if slices.Contains(reachable(g.find(id), g.restraints), g.find(p.ID)) {
					waiting++
				}
			}
			want(t, what(p.ID+" downstream"), p.Downstream, fmt.Sprint(waiting))

			b := p.Breakdown
			if sum := b.Priority + b.Unblocks + b.Downstream + b.PageRank + b.CriticalPath; math.Abs(sum-p.Score) > 1e-9 {
				t.Errorf("seed %d: %s scores %v, but its terms add up to %v", seed, p.ID, p.Score, sum)
			}
		}
		for _, cut := range got.Breaks {
			if !slices.ContainsFunc(g.find(cut.From).Edges, func(e bead.Edge) bool { return e.To == cut.To && e.Type == cut.Type }) {
				t.Errorf("seed %d: %v is not an edge", seed, cut)
			}
		}
		if len(got.CriticalPath) > 0 {
			want(t, what("critical path"), len(got.CriticalPath), fmt.Sprint(g.rank().critical.chain))
		}
	}
}
