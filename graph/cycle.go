package graph

import (
	"cmp"
	"slices"

	"bd-explore/query/answer"
)

func findCycles(components [][]*vertex) answer.Cycles {
	type cycle struct {
		ids []string
		cut answer.Break
	}
	var cycles []cycle
	for _, members := range components {
		if !cyclic(members) {
			continue
		}
		beads := slices.DeleteFunc(slices.Clone(members), func(v *vertex) bool { return v.gate != 0 })
		ring := shortestRing(slices.MinFunc(beads, func(a, b *vertex) int { return cmp.Compare(a.ID, b.ID) }))
		c := cycle{cut: weakest(ring)}
		c.cut.Tangle = len(beads)
		for _, h := range ring {
			c.ids = append(c.ids, h.from.ID)
		}
		cycles = append(cycles, c)
	}
	slices.SortFunc(cycles, func(a, b cycle) int {
		return cmp.Or(cmp.Compare(len(a.ids), len(b.ids)), cmp.Compare(a.ids[0], b.ids[0]))
	})
	found := answer.Cycles{Cycles: make([][]string, len(cycles)), Breaks: make([]answer.Break, len(cycles))}
	for i, c := range cycles {
		found.Cycles[i], found.Breaks[i] = c.ids, c.cut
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
func weakest(ring []hop) answer.Break {
	h := slices.MinFunc(ring, func(a, b hop) int {
		if a.to.inherited() != b.to.inherited() {
			if a.to.inherited() {
				return 1
			}
			return -1
		}
		return byUrgency(a.from.node, b.from.node)
	})
	return answer.Break{From: h.from.ID, To: h.to.ID, Type: h.to.kind}
}

func byUrgency(a, b *node) int {
	return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.ID, b.ID))
}
