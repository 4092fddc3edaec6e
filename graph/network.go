package graph

import (
	"cmp"
	"slices"

	"bd-explore/internal/bead"
)

// network is a part of the graph with its arcs laid out in both directions, for
// the algorithms that visit all of it.
type network []*vertex

// vertex is a node in a network. It waits for those before it.
type vertex struct {
	*node
	before, after []arc

	// component is shared by the vertices that lie on a cycle together.
	component int
	// order and low belong to components, and seen to whichever walk is running.
	order, low, seen int
	measures
}

type arc struct {
	*vertex
	// kind is the type of the edge that the waiting end holds.
	kind string
}

// inherited reports whether the arc joins a bead to a blocked parent.
func (a arc) inherited() bool { return a.kind == bead.ParentChild }

// newNetwork joins nodes by the links that before gives, leaving out those to
// other beads. The gates between the nodes come after them.
func newNetwork(nodes []*node, before func(*node) []link) network {
	net, vertices := make(network, len(nodes)), make([]vertex, len(nodes))
	index := make(map[*node]*vertex, len(nodes))
	for i, n := range nodes {
		vertices[i].node = n
		net[i], index[n] = &vertices[i], &vertices[i]
	}
	for i := 0; i < len(net); i++ {
		v := net[i]
		for _, l := range before(v.node) {
			u := index[l.node]
			if u == nil && l.gate != 0 {
				u = &vertex{node: l.node}
				net, index[l.node] = append(net, u), u
			}
			if u == nil {
				continue
			}
			kind := l.edge.Type
			if v.gate != 0 {
				kind = bead.WaitsFor // a gate needs its children closed, not just unblocked
			}
			v.before = append(v.before, arc{u, kind})
			u.after = append(u.after, arc{v, kind})
		}
	}
	return net
}

// components returns the strongly connected components, each before those it
// waits for. It is Tarjan's algorithm with the call stack made explicit.
func (net network) components() [][]*vertex {
	type frame struct {
		*vertex
		next, base int // the next arc to follow; the vertex's place in open
	}
	var (
		components [][]*vertex
		open       []*vertex
		path       []frame
		visited    int
	)
	done := make([]*vertex, 0, len(net))
	enter := func(v *vertex) {
		visited++
		v.order, v.low = visited, visited
		path, open = append(path, frame{vertex: v, base: len(open)}), append(open, v)
	}
	for _, start := range net {
		if start.order == 0 {
			enter(start)
		}
		for len(path) > 0 {
			f := &path[len(path)-1]
			if f.next < len(f.after) {
				if w := f.after[f.next].vertex; w.order == 0 {
					enter(w) // the arc is looked at again on the way back
				} else if f.next++; w.component == 0 {
					f.low = min(f.low, w.low)
				}
				continue
			}
			if f.low == f.order {
				members := open[f.base:]
				for _, v := range members {
					v.component = f.order
				}
				done = append(done, members...)
				components, open = append(components, done[len(done)-len(members):]), open[:f.base]
			}
			path = path[:len(path)-1]
		}
	}
	return components
}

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
		v := members[0]
		if len(members) == 1 && !slices.ContainsFunc(v.before, func(a arc) bool { return a.vertex == v }) {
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
