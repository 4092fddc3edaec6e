package graph

import (
	"cmp"
	"slices"

	"bd-explore/query/answer"
)

func findCycles(components [][]*vertex) answer.Cycles {
	var rings [][]hop
	tangles := map[*vertex]int{} // by the start of the ring
	for _, members := range components {
		if cyclic(members) {
			beads := slices.DeleteFunc(slices.Clone(members), func(v *vertex) bool { return v.gate != 0 })
			start := slices.MinFunc(beads, func(a, b *vertex) int { return cmp.Compare(a.ID, b.ID) })
			rings = append(rings, shortestRing(start))
			tangles[start] = len(beads)
		}
	}
	slices.SortFunc(rings, func(a, b []hop) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a[0].from.ID, b[0].from.ID))
	})
	found := answer.Cycles{Cycles: make([][]string, len(rings)), Breaks: make([]answer.Break, len(rings))}
	for i, ring := range rings {
		for _, h := range ring {
			found.Cycles[i] = append(found.Cycles[i], h.from.ID)
		}
		cut := weakest(ring)
		found.Breaks[i] = answer.Break{From: cut.from.ID, To: cut.to.ID, Type: cut.to.kind, Tangle: tangles[ring[0].from]}
	}
	return found
}

// hop is an edge of a bead.
type hop struct {
	from *vertex
	to   arc
}

// shortestRing returns the shortest way from start, which is on a cycle, back to it.
func shortestRing(start *vertex) []hop {
	came := map[*vertex]hop{}
	for queue := []*vertex{start}; came[start].from == nil; queue = queue[1:] {
		for _, a := range queue[0].before {
			if a.component == start.component && came[a.vertex].from == nil {
				came[a.vertex] = hop{queue[0], a}
				queue = append(queue, a.vertex)
			}
		}
	}
	var ring []hop
	for h := came[start]; ; h = came[h.from] {
		if h.from.gate == 0 {
			ring = append(ring, h)
		}
		if h.from == start {
			slices.Reverse(ring)
			return ring
		}
	}
}

// weakest picks the edge of a ring to give up: a blocker rather than a parent,
// and of those the one that holds back the most urgent bead.
func weakest(ring []hop) hop {
	blockers := slices.DeleteFunc(slices.Clone(ring), func(h hop) bool { return h.to.inherited() })
	if len(blockers) > 0 {
		ring = blockers
	}
	return slices.MinFunc(ring, func(a, b hop) int { return byUrgency(a.from.node, b.from.node) })
}

func byUrgency(a, b *node) int {
	return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.ID, b.ID))
}
