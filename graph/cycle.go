package graph

import (
	"cmp"
	"slices"
)

// Cycles names the rings of beads that wait for one another.
type Cycles struct {
	// Cycles holds one ring for each tangle of them, shortest first. Each bead
	// waits for the next, and the last for the first.
	Cycles [][]string `json:"cycles"`
	// Breaks holds, for each ring, an edge whose removal breaks it.
	Breaks []Break `json:"cycle_breaks"`
}

// Break is an edge on a cycle, as the export writes it.
type Break struct {
	From string `json:"issue_id"`
	To   string `json:"depends_on_id"`
	Type string `json:"type"`
	// Tangle counts the beads that lie on some cycle with this one's. Where that
	// is more than the cycle holds, other cycles may remain.
	Tangle int `json:"tangle"`
}

func findCycles(components [][]*vertex) Cycles {
	type cycle struct {
		ids []string
		cut Break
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
	found := Cycles{make([][]string, len(cycles)), make([]Break, len(cycles))}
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
func weakest(ring []hop) Break {
	h := slices.MinFunc(ring, func(a, b hop) int {
		if a.to.inherited() != b.to.inherited() {
			if a.to.inherited() {
				return 1
			}
			return -1
		}
		return byUrgency(a.from.node, b.from.node)
	})
	return Break{From: h.from.ID, To: h.to.ID, Type: h.to.kind}
}

func byUrgency(a, b *node) int {
	return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.ID, b.ID))
}
