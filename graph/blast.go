package graph

import "bd-explore/internal/bead"

// Blast is everything that a bead comes after and before.
type Blast struct {
	Root    Epic `json:"root"`
	Blocked bool `json:"blocked"`
	Ready   bool `json:"ready"`
	// NotReady says why not, if Ready is false.
	NotReady string `json:"not_ready,omitempty"`
	// BlockedBy holds the live beads that block the root by bd's rule, whether
	// by its own edges or by those of its parents.
	BlockedBy []Step `json:"blocked_by"`
	// Upstream and Downstream are trees: live work first, then what is past, each
	// by depth. So a step always comes after the one it is reached via.
	Upstream   []Step `json:"upstream"`
	Downstream []Step `json:"downstream"`
	// Ancestors is nearest first.
	Ancestors []Epic `json:"ancestors"`
	Cycles
}

// Step is a bead and the way to it from the root of a blast.
type Step struct {
	Ref
	Depth int `json:"depth"`
	// Via is the root, or the bead one step nearer to it.
	Via string `json:"via"`
	// Edge is the type of the edge taken, as the export spells it. A parent edge
	// leads to a child: upstream one that is awaited, downstream one that inherits.
	Edge string `json:"edge"`
	// Through is the parent that the step passes on its way, if any: the one whose
	// blocker is inherited, or the one whose children are awaited.
	Through string `json:"through,omitempty"`
	// Past is set for a bead that is not live, or is reached only through such a bead.
	Past bool `json:"past"`
}

// Epic is a bead with the progress of its descendants.
type Epic struct {
	Ref
	// Total is zero if it has none, or is too far from the root to be counted.
	Closed int `json:"closed,omitempty"`
	Total  int `json:"total,omitempty"`
}

// countedAncestors bounds how often a blast walks all the descendants of a
// bead. Real epics nest four deep.
const countedAncestors = 8

// Blast returns the blast radius of the bead with this id, if there is one.
func (g *Graph) Blast(id string) (*Blast, bool) {
	root := g.find(id)
	if root == nil {
		return nil, false
	}
	b := &Blast{
		Root: g.epic(root), Blocked: g.blocked(root), NotReady: g.obstacle(root),
		BlockedBy: g.causes(root), Ancestors: []Epic{},
	}
	b.Ready = b.NotReady == ""
	for i, n := range reachable(root, g.parents) {
		if i < countedAncestors {
			b.Ancestors = append(b.Ancestors, g.epic(n))
		} else {
			b.Ancestors = append(b.Ancestors, Epic{Ref: n.ref()})
		}
	}
	s := &sweep{Graph: g, root: root, touched: map[*node]bool{}}
	b.Upstream, b.Downstream = s.tree(s.upstream), s.tree(s.downstream)
	b.Cycles = findCycles(newNetwork(s.region, g.comesAfter).components())
	return b, true
}

func (g *Graph) epic(n *node) Epic {
	closed, total := g.Progress(n.ID)
	return Epic{n.ref(), closed, total}
}

// causes lists the beads that block root, looking through parents and gates.
func (g *Graph) causes(root *node) []Step {
	causes, listed, passed := []Step{}, map[*node]bool{}, map[*node]bool{root: true}
	for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		for _, l := range g.holds(n) {
			switch {
			case l.gate != 0 || n.gate == 0 && inherits(l.edge):
				if !passed[l.node] {
					passed[l.node] = true
					queue = append(queue, l.node)
				}
			case !listed[l.node]:
				listed[l.node] = true
				cause := Step{Ref: l.ref(), Depth: 1, Via: root.ID, Edge: l.edge.Type}
				if n != root {
					cause.Through = n.ID
				}
				causes = append(causes, cause)
			}
		}
	}
	return causes
}

// comesAfter is holds, plus the blocker edges that bd ignores or has seen closed.
func (g *Graph) comesAfter(n *node) []link {
	if n.gate != 0 {
		return g.holds(n)
	}
	return append(g.targets(n, bead.Edge.IsBlocker), g.holds(n)...)
}
