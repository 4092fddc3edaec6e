package graph

import (
	"cmp"
	"slices"
	"time"

	"bd-explore/internal/bead"
)

// TriageOptions shapes a triage.
type TriageOptions struct {
	// Keep, if set, narrows the lists of beads. Scores, counts, the critical path
	// and cycles are always those of the whole store.
	Keep func(id string) bool
	// Limit caps each list of beads but the work in progress.
	Limit int
}

// Triage says what to resume, what to pick next and why.
type Triage struct {
	Counts Counts `json:"quick_ref"`
	// Totals gives the length of each capped list before the cap.
	Totals Totals `json:"totals"`
	// InProgress is the work to resume, most urgent first.
	InProgress []Work `json:"in_progress"`
	// Recommendations holds only ready beads, best first.
	Recommendations []Pick `json:"recommendations"`
	// QuickWins are the ready beads without live children that alone free others.
	QuickWins []QuickWin `json:"quick_wins"`
	// Blockers are the live beads, ready or not, whose closing would free most.
	Blockers []Blocker `json:"blockers_to_clear"`
	// CriticalPath is the longest chain of beads that must close one after another.
	CriticalPath []string `json:"critical_path"`
	Cycles
	// Stale is longest untouched first.
	Stale    []Work   `json:"stale"`
	Insights Insights `json:"-"`
}

// Counts sums up the whole store.
type Counts struct {
	// Open counts every bead that is not closed.
	Open       int `json:"open_count"`
	Ready      int `json:"actionable_count"`
	Blocked    int `json:"blocked_count"`
	InProgress int `json:"in_progress_count"`
}

// Totals counts the beads that qualify for the lists of a Triage.
type Totals struct {
	Recommendations int `json:"recommendations"`
	QuickWins       int `json:"quick_wins"`
	Blockers        int `json:"blockers_to_clear"`
	Stale           int `json:"stale"`
}

// Work is a live bead with what holds it back.
type Work struct {
	Ref
	// IdleDays is the time since its last update.
	IdleDays int `json:"idle_days"`
	// BlockedBy names its blockers, its blocked parents and the beads whose
	// children it waits for, as `bd blocked` does.
	BlockedBy []string `json:"blocked_by"`
}

// Effect is what closing one bead would free.
type Effect struct {
	Unblocks int `json:"unblocks"`
	// UnblocksIDs names the first of them.
	UnblocksIDs []string `json:"unblocks_ids"`
}

// Pick is a ready bead with the reasons for its rank.
type Pick struct {
	Ref
	// Labels is for the caller to fill: a Source has none.
	Labels  []string `json:"labels"`
	Score   float64  `json:"score"`
	Reasons []string `json:"reasons"`
	Effect
	// Downstream counts the beads that wait for this one, however indirectly. It is
	// a lower bound if DownstreamPartial is set.
	Downstream        int       `json:"downstream"`
	DownstreamPartial bool      `json:"downstream_partial,omitempty"`
	Breakdown         Breakdown `json:"breakdown"`
}

// QuickWin is a ready bead that is all that stands before others.
type QuickWin struct {
	Ref
	Score  float64 `json:"score"`
	Reason string  `json:"reason"`
	Effect
}

// Blocker is a live bead that others wait for.
type Blocker struct {
	Work
	Effect
	Ready bool `json:"actionable"`
}

// Insights lists the beads that lead by each measure of the graph.
type Insights struct {
	Unblocks, Chain, PageRank []Measure
}

// Measure is one bead's value by some measure.
type Measure struct {
	ID    string
	Value float64
}

// namedEffects caps Effect.UnblocksIDs.
const namedEffects = 20

// Triage ranks the ready work and surveys the rest.
func (g *Graph) Triage(o TriageOptions) *Triage {
	r := g.rank()
	kept := func(n *node) bool { return o.Keep == nil || o.Keep(n.ID) }
	t := &Triage{
		Counts:       Counts{Open: len(g.allUnclosed()), Ready: len(r.ready)},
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
			t.Counts.InProgress++
			started = append(started, v.node)
		}
		// What holds back the beads asked about matters even if it is not one of them.
		if slices.ContainsFunc(v.after, func(a arc) bool { return v.precedes(a) && (kept(v.node) || kept(a.node)) }) {
			blockers = append(blockers, v)
		}
	}
	slices.SortFunc(started, byUrgency)
	t.InProgress, _ = list(started, len(started), kept, g.work)
	t.Stale, t.Totals.Stale = list(g.stale(), o.Limit, kept, g.work)

	t.Recommendations, t.Totals.Recommendations = list(r.ready, o.Limit,
		func(c *candidate) bool { return kept(c.node) }, r.pick)

	wins := slices.DeleteFunc(slices.Clone(r.ready), func(c *candidate) bool { return c.unblocks == 0 || c.liveChildren > 0 })
	slices.SortStableFunc(wins, func(a, b *candidate) int { return cmp.Compare(b.unblocks, a.unblocks) })
	t.QuickWins, t.Totals.QuickWins = list(wins, o.Limit, func(c *candidate) bool { return kept(c.node) },
		func(c *candidate) QuickWin {
			return QuickWin{c.ref(), c.score, unblocksReason(c.vertex), r.effect(c.vertex)}
		})

	slices.SortFunc(blockers, func(a, b *vertex) int {
		return cmp.Or(cmp.Compare(b.unblocks, a.unblocks), cmp.Compare(b.pageRank, a.pageRank), cmp.Compare(a.ID, b.ID))
	})
	t.Blockers, t.Totals.Blockers = list(blockers, o.Limit, func(*vertex) bool { return true }, func(v *vertex) Blocker {
		return Blocker{g.work(v.node), r.effect(v), g.obstacle(v.node) == ""}
	})
	t.Insights = Insights{
		Unblocks: leaders(blockers, o.Limit, func(v *vertex) float64 { return float64(v.unblocks) }),
		Chain:    leaders(blockers, o.Limit, func(v *vertex) float64 { return float64(v.chain) }),
		PageRank: leaders(blockers, o.Limit, func(v *vertex) float64 { return round(v.pageRank) }),
	}
	return t
}

// list describes the first limit items that keep accepts, and counts them all.
func list[T, D any](items []T, limit int, keep func(T) bool, describe func(T) D) (described []D, total int) {
	described = []D{}
	for _, item := range items {
		if keep(item) {
			if total++; total <= limit {
				described = append(described, describe(item))
			}
		}
	}
	return described, total
}

// leaders returns the limit vertices of greatest value.
func leaders(vertices []*vertex, limit int, value func(*vertex) float64) []Measure {
	all := make([]Measure, len(vertices))
	for i, v := range vertices {
		all[i] = Measure{v.ID, value(v)}
	}
	slices.SortFunc(all, func(a, b Measure) int { return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.ID, b.ID)) })
	return all[:min(limit, len(all))]
}

func (g *Graph) work(n *node) Work {
	w := Work{Ref: n.ref(), BlockedBy: []string{}}
	if touched := n.Touched(); !touched.IsZero() {
		w.IdleDays = max(0, int(g.today.Sub(touched)/(24*time.Hour)))
	}
	for _, l := range g.holds(n) {
		w.BlockedBy = append(w.BlockedBy, l.ID)
	}
	slices.Sort(w.BlockedBy)
	w.BlockedBy = slices.Compact(w.BlockedBy)
	return w
}

func (r *ranking) effect(v *vertex) Effect {
	e := Effect{Unblocks: v.unblocks, UnblocksIDs: []string{}}
	r.freed(v, func(freed *vertex) {
		if len(e.UnblocksIDs) < namedEffects {
			e.UnblocksIDs = append(e.UnblocksIDs, freed.ID)
		}
	})
	return e
}

func (r *ranking) pick(c *candidate) Pick {
	return Pick{
		Ref: c.ref(), Labels: []string{}, Score: c.score, Reasons: r.reasons(c), Effect: r.effect(c.vertex),
		Downstream: c.downstream, DownstreamPartial: c.partial, Breakdown: c.terms,
	}
}
