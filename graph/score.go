package graph

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"bd-explore/internal/bead"
	"bd-explore/internal/order"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// Priority is half of the score, since people set it on purpose. Each measure of
// the graph has a weight, and a value at which it earns half of that. The scales
// are fixed and not relative to the store's largest, so that holding back one
// bead is never worth as much as being urgent.
const (
	unblocksWeight, unblocksHalf     = 0.15, 3
	downstreamWeight, downstreamHalf = 0.15, 8
	pageRankWeight, pageRankHalf     = 0.10, 3
	chainWeight, chainHalf           = 0.10, 4

	// A bead with live children is ready, but the work is in the children. This
	// share of its score puts a P0 epic below a P2 task.
	parentShare = 0.25
)

func priorityTerm(priority int) float64 {
	terms := [...]float64{0.5, 0.3, 0.18, 0.08, 0}
	return terms[min(max(priority, 0), len(terms)-1)]
}

// candidate is a ready bead with its score.
type candidate struct {
	*vertex
	liveChildren int
	terms        answer.Breakdown
	score        float64
}

func newCandidate(v *vertex, liveChildren int) *candidate {
	share := 1.0
	if liveChildren > 0 {
		share = parentShare
	}
	term := func(value, weight, half float64) float64 { return round(share * weight * value / (value + half)) }
	t := answer.Breakdown{
		Priority:     round(share * priorityTerm(v.Priority)),
		Unblocks:     term(float64(v.unblocks), unblocksWeight, unblocksHalf),
		Downstream:   term(float64(v.downstream), downstreamWeight, downstreamHalf),
		PageRank:     term(v.pageRank-1, pageRankWeight, pageRankHalf),
		CriticalPath: term(float64(v.chain-1), chainWeight, chainHalf),
	}
	return &candidate{v, liveChildren, t, round(t.Priority + t.Unblocks + t.Downstream + t.PageRank + t.CriticalPath)}
}

// round keeps the four decimals that are shown, so that what is shown adds up.
func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }

// ranking is the live beads, joined by what holds them back and measured.
type ranking struct {
	walker
	// beads is the network without its gates, by id.
	beads      []*vertex
	components [][]*vertex
	// ready is by id.
	ready []*candidate
	// critical starts the longest chain that can be started, if any has two beads.
	critical *vertex
}

func (g *Graph) rank() *ranking {
	if g.ranking != nil {
		return g.ranking
	}
	live := slices.DeleteFunc(slices.Clone(g.allUnclosed()), func(n *node) bool { return !n.Live() })
	net := newNetwork(live, g.restraints)
	r := &ranking{beads: net[:len(live)], components: net.components()}
	g.ranking = r
	measureRank(r.components)
	measureChains(r.components)

	var ready []*vertex
	liveChildren := map[string]int{}
	for _, v := range r.beads {
		r.freed(v, func(*vertex) { v.unblocks++ })
		if g.obstacle(v.node) == "" {
			ready = append(ready, v)
		}
		if len(v.before) == 0 && v.chain > 1 && (r.critical == nil || v.chain > r.critical.chain) {
			r.critical = v
		}
		for _, e := range v.Edges {
			if e.IsParent() {
				liveChildren[e.To]++
			}
		}
	}
	r.measureDownstream(net, ready)

	r.ready = make([]*candidate, len(ready))
	for i, v := range ready {
		r.ready[i] = newCandidate(v, liveChildren[v.ID])
	}
	return r
}

// Scores returns the triage score of each ready bead, by id. The scale is fixed,
// so those of two stores can be compared.
func (g *Graph) Scores() map[string]float64 {
	ready := g.rank().ready
	scores := make(map[string]float64, len(ready))
	for _, c := range ready {
		scores[c.ID] = c.score
	}
	return scores
}

// precedence is what the order of picks depends on.
type precedence struct {
	score    float64
	kind, id string
	created  time.Time
}

// compare puts first the higher score. In a tie a bug comes before other work, and then what has waited longest.
func (a precedence) compare(b precedence) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(order.Bools(a.kind != "bug", b.kind != "bug"), a.created.Compare(b.created), cmp.Compare(a.id, b.id))
}

func byScore(a, b *candidate) int {
	return precedence{a.score, a.Type, a.ID, a.Created}.compare(precedence{b.score, b.Type, b.ID, b.Created})
}

// ComparePicks is the order of triage, for the picks of several graphs.
func ComparePicks(a, b answer.Pick) int {
	return precedence{a.Score, a.Type, a.ID, a.Created}.compare(precedence{b.Score, b.Type, b.ID, b.Created})
}

// reasons puts a score into words.
func (r *ranking) reasons(c *candidate) []string {
	reasons := []string{fmt.Sprintf("ready, at priority P%d", c.Priority)}
	add := func(format string, args ...any) { reasons = append(reasons, fmt.Sprintf(format, args...)) }
	if c.unblocks > 0 {
		add("%s", unblocksReason(c.vertex))
	}
	if c.partial {
		add("holds back at least %s in all", plain.Count(c.downstream, "bead", "beads"))
	} else if c.downstream > c.unblocks {
		add("holds back %s in all", plain.Count(c.downstream, "bead", "beads"))
	}
	if c.vertex == r.critical {
		add("starts the critical path, of %d beads", c.chain)
	} else if c.chain > 2 {
		add("starts a chain of %d beads", c.chain)
	}
	if c.liveChildren > 0 {
		add("ranked lower, as the work is in its children (%d not closed)", c.liveChildren)
	}
	if c.Status == bead.Deferred {
		add("its deferral has ended")
	}
	return reasons
}

func unblocksReason(v *vertex) string {
	return "closing it unblocks " + plain.Count(v.unblocks, "bead", "beads")
}
