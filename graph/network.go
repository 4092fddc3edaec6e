package graph

import (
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
	net := make(network, len(nodes))
	vertices := make([]vertex, len(nodes))
	for i, n := range nodes {
		vertices[i].node = n
		n.joined = &vertices[i]
		net[i] = n.joined
	}
	for i := 0; i < len(net); i++ {
		v := net[i]
		for _, l := range before(v.node) {
			if l.joined == nil && l.gate != 0 {
				l.joined = &vertex{node: l.node}
				net = append(net, l.joined)
			}
			u := l.joined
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
	for _, v := range net {
		v.joined = nil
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
		components = make([][]*vertex, 0, len(net))
		closed     = make([]*vertex, 0, len(net)) // the members of components, end to end
		open       []*vertex
		path       []frame
		visited    int
	)
	enter := func(v *vertex) {
		visited++
		v.order, v.low = visited, visited
		path = append(path, frame{vertex: v, base: len(open)})
		open = append(open, v)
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
				} else {
					f.next++
					if w.component == 0 {
						f.low = min(f.low, w.low)
					}
				}
				continue
			}
			if f.low == f.order {
				members := open[f.base:]
				for _, v := range members {
					v.component = f.order
				}
				closed = append(closed, members...)
				components = append(components, slices.Clip(closed[len(closed)-len(members):]))
				open = open[:f.base]
			}
			path = path[:len(path)-1]
		}
	}
	return components
}

// cyclic reports whether a component holds a cycle, be it a bead that waits for itself.
func cyclic(members []*vertex) bool {
	v := members[0]
	return len(members) > 1 || slices.ContainsFunc(v.before, func(a arc) bool { return a.vertex == v })
}
