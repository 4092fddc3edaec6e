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
	// Begun holds ready beads that are not to be offered as new work.
	Begun map[string]bool
	// Limit caps each list of beads but the work in progress.
	Limit int
}

// namedEffects caps Effect.UnblocksIDs.
const namedEffects = 20

// Triage ranks the ready work and surveys the rest. A Source has only cards, so
// Pick.Labels, Work.Assignee, Plan.CheckFirst and Plan.ByStatus are the caller's to fill.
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
	t.InProgress, _ = list(started, len(started), kept, byUrgency, g.work)
	t.Stale, t.Totals.Stale = list(g.stale(), o.Limit, kept, byIdleness, g.work)

	isPick := func(c *candidate) bool { return kept(c.node) && !o.Begun[c.ID] }
	t.Recommendations, t.Totals.Recommendations = list(r.ready, o.Limit, isPick, byScore, r.pick)

	isWin := func(c *candidate) bool { return c.unblocks > 0 && c.liveChildren == 0 && isPick(c) }
	byGain := func(a, b *candidate) int { return cmp.Or(cmp.Compare(b.unblocks, a.unblocks), byScore(a, b)) }
	t.QuickWins, t.Totals.QuickWins = list(r.ready, o.Limit, isWin, byGain, func(c *candidate) answer.QuickWin {
		return answer.QuickWin{Ref: c.ref(), Score: c.score, Reason: unblocksReason(c.vertex), Effect: r.effect(c.vertex)}
	})

	t.Blockers, t.Totals.Blockers = list(blockers, o.Limit, anyVertex, byHold, func(v *vertex) answer.Blocker {
		return answer.Blocker{Work: g.work(v.node), Effect: r.effect(v), Ready: g.obstacle(v.node) == ""}
	})
	t.Insights = answer.Insights{
		Unblocks: leaders(blockers, o.Limit, func(v *vertex) float64 { return float64(v.unblocks) }),
		Chain:    leaders(blockers, o.Limit, func(v *vertex) float64 { return float64(v.chain) }),
		PageRank: leaders(blockers, o.Limit, func(v *vertex) float64 { return round(v.pageRank) }),
	}
	return t
}

// list describes the first limit of the items that keep accepts, and counts them all.
// It sorts only those that may yet be among the first, which takes half the time of a heap.
func list[T, D any](items []*T, limit int, keep func(*T) bool, order func(a, b *T) int, describe func(*T) D) (described []D, total int) {
	var first []*T
	var bound *T // limit items are known to come before it
	for _, item := range items {
		if !keep(item) {
			continue
		}
		total++
		if bound == nil || order(item, bound) < 0 {
			first = append(first, item)
		}
		if len(first)/2 > limit {
			slices.SortFunc(first, order)
			bound = first[limit]
			first = first[:limit]
		}
	}
	slices.SortFunc(first, order)
	described = []D{}
	for _, item := range first[:min(limit, len(first))] {
		described = append(described, describe(item))
	}
	return described, total
}

func anyVertex(*vertex) bool { return true }

// leaders returns the limit vertices of greatest value.
func leaders(vertices []*vertex, limit int, value func(*vertex) float64) []answer.Measure {
	byValue := func(a, b *vertex) int { return cmp.Or(cmp.Compare(value(b), value(a)), cmp.Compare(a.ID, b.ID)) }
	measures, _ := list(vertices, limit, anyVertex, byValue, func(v *vertex) answer.Measure {
		return answer.Measure{ID: v.ID, Value: value(v)}
	})
	return measures
}

// byHold puts first the vertex that holds back most.
func byHold(a, b *vertex) int {
	return cmp.Or(cmp.Compare(b.unblocks, a.unblocks), cmp.Compare(b.pageRank, a.pageRank), cmp.Compare(a.ID, b.ID))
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
		Ref: c.ref(), Labels: []string{}, Score: c.score, Reasons: r.reasons(c), Created: c.Created, Effect: r.effect(c.vertex),
		Downstream: c.downstream, DownstreamPartial: c.partial, Breakdown: c.terms,
	}
}
