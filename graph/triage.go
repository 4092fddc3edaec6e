package graph

import (
	"cmp"
	"slices"
	"time"

	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// TriageOptions shapes a triage.
type TriageOptions struct {
	// Keep, if set, narrows the lists of beads. Scores, counts, the critical path
	// and cycles are always those of the whole store.
	Keep func(id string) bool
	// Limit caps each list of beads but the work in progress.
	Limit int
}

// namedEffects caps Effect.UnblocksIDs.
const namedEffects = 20

// Triage ranks the ready work and surveys the rest. A Source has neither labels
// nor closed beads to count, so Pick.Labels and Plan.ByStatus are the caller's to fill.
func (g *Graph) Triage(o TriageOptions) *answer.Plan {
	r := g.rank()
	kept := func(n *node) bool { return o.Keep == nil || o.Keep(n.ID) }
	t := &answer.Plan{
		Counts:       answer.Counts{Open: len(g.allUnclosed()), Ready: len(r.ready)},
		CriticalPath: []string{},
		Cycles:       findCycles(r.components),
	}
	if r.critical != nil {
		t.CriticalPath = r.critical.longestChain()
	}

	var started []*node
	var blockers []*vertex
	for _, v := range r.beads {
		if len(v.before) > 0 {
			t.Counts.Blocked++
		}
		if v.Status == bead.InProgress {
			started = append(started, v.node)
		}
		// What holds back the beads asked about matters even if it is not one of them.
		if slices.ContainsFunc(v.after, func(a arc) bool { return v.precedes(a) && (kept(v.node) || kept(a.node)) }) {
			blockers = append(blockers, v)
		}
	}
	t.Counts.InProgress = len(started)
	slices.SortFunc(started, byUrgency)
	t.InProgress, _ = list(started, len(started), kept, g.work)
	t.Stale, t.Totals.Stale = list(g.stale(), o.Limit, kept, g.work)

	t.Recommendations, t.Totals.Recommendations = list(r.ready, o.Limit,
		func(c *candidate) bool { return kept(c.node) }, r.pick)

	wins := slices.DeleteFunc(slices.Clone(r.ready), func(c *candidate) bool { return c.unblocks == 0 || c.liveChildren > 0 })
	slices.SortStableFunc(wins, func(a, b *candidate) int { return cmp.Compare(b.unblocks, a.unblocks) })
	t.QuickWins, t.Totals.QuickWins = list(wins, o.Limit, func(c *candidate) bool { return kept(c.node) },
		func(c *candidate) answer.QuickWin {
			return answer.QuickWin{Ref: c.ref(), Score: c.score, Reason: unblocksReason(c.vertex), Effect: r.effect(c.vertex)}
		})

	t.Totals.Blockers = len(blockers)
	t.Blockers = []answer.Blocker{}
	for _, v := range least(blockers, o.Limit, byHold) {
		t.Blockers = append(t.Blockers, answer.Blocker{Work: g.work(v.node), Effect: r.effect(v), Ready: g.obstacle(v.node) == ""})
	}
	t.Insights = answer.Insights{
		Unblocks: leaders(blockers, o.Limit, func(v *vertex) float64 { return float64(v.unblocks) }),
		Chain:    leaders(blockers, o.Limit, func(v *vertex) float64 { return float64(v.chain) }),
		PageRank: leaders(blockers, o.Limit, func(v *vertex) float64 { return round(v.pageRank) }),
	}
	return t
}

// list describes the first limit items that keep accepts, and counts them all.
func list[T, D any](items []T, limit int, keep func(T) bool, describe func(T) D) (described []D, total int) {
	described = []D{}
	items = slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
	for _, item := range items[:min(limit, len(items))] {
		described = append(described, describe(item))
	}
	return described, len(items)
}

// leaders returns the limit vertices of greatest value.
func leaders(vertices []*vertex, limit int, value func(*vertex) float64) []answer.Measure {
	byValue := func(a, b *vertex) int { return cmp.Or(cmp.Compare(value(b), value(a)), cmp.Compare(a.ID, b.ID)) }
	measures := []answer.Measure{}
	for _, v := range least(vertices, limit, byValue) {
		measures = append(measures, answer.Measure{ID: v.ID, Value: value(v)})
	}
	return measures
}

// byHold puts first the vertex that holds back most.
func byHold(a, b *vertex) int {
	return cmp.Or(cmp.Compare(b.unblocks, a.unblocks), cmp.Compare(b.pageRank, a.pageRank), cmp.Compare(a.ID, b.ID))
}

// least returns the first limit of vertices in the given order, without sorting them all.
func least(vertices []*vertex, limit int, compare func(a, b *vertex) int) []*vertex {
	var kept []*vertex
	var bound *vertex // limit of them are known to come before it
	for _, v := range vertices {
		if bound == nil || compare(v, bound) < 0 {
			kept = append(kept, v)
		}
		if len(kept)/2 > limit {
			slices.SortFunc(kept, compare)
			bound = kept[limit]
			kept = kept[:limit]
		}
	}
	slices.SortFunc(kept, compare)
	return kept[:min(limit, len(kept))]
}

func (g *Graph) work(n *node) answer.Work {
	w := answer.Work{Ref: n.ref(), BlockedBy: []string{}}
	if touched := n.Touched(); !touched.IsZero() {
		w.IdleDays = max(0, int(g.today.Sub(touched)/(24*time.Hour)))
	}
	for _, l := range g.restraints(n) {
		w.BlockedBy = append(w.BlockedBy, l.ID)
	}
	slices.Sort(w.BlockedBy)
	w.BlockedBy = slices.Compact(w.BlockedBy)
	return w
}

func (r *ranking) effect(v *vertex) answer.Effect {
	e := answer.Effect{Unblocks: v.unblocks, UnblocksIDs: []string{}}
	r.freed(v, func(freed *vertex) {
		if len(e.UnblocksIDs) < namedEffects {
			e.UnblocksIDs = append(e.UnblocksIDs, freed.ID)
		}
	})
	return e
}

func (r *ranking) pick(c *candidate) answer.Pick {
	return answer.Pick{
		Ref: c.ref(), Labels: []string{}, Score: c.score, Reasons: r.reasons(c), Effect: r.effect(c.vertex),
		Downstream: c.downstream, DownstreamPartial: c.partial, Breakdown: c.terms,
	}
}
