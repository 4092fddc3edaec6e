package graph

import (
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// countedAncestors bounds how often a blast walks all the descendants of a
// bead. Real epics nest four deep.
const countedAncestors = 8

// Blast returns the blast radius of the bead with this id, if there is one.
func (g *Graph) Blast(id string) (*answer.Blast, bool) {
	root := g.find(id)
	if root == nil {
		return nil, false
	}
	b := &answer.Blast{
		Root: g.epic(root), Readiness: answer.Readiness{Blocked: g.blocked(root), NotReady: g.obstacle(root), BlockedBy: g.causes(root)},
		Ancestors: []answer.Epic{},
	}
	b.Ready = b.NotReady == ""
	for i, n := range reachable(root, g.parents) {
		if i < countedAncestors {
			b.Ancestors = append(b.Ancestors, g.epic(n))
		} else {
			b.Ancestors = append(b.Ancestors, answer.Epic{Ref: n.ref()})
		}
	}
	w := &treeWalk{Graph: g, root: root, touched: map[*node]bool{}}
	b.Upstream, b.Downstream = w.tree(w.upstream), w.tree(w.downstream)
	b.Outside = g.outside(b)
	b.Cycles = findCycles(newNetwork(w.region, g.comesAfter).components())
	return b, true
}

func (g *Graph) epic(n *node) answer.Epic {
	closed, total := g.Progress(n.ID)
	return answer.Epic{Ref: n.ref(), Closed: closed, Total: total}
}

// outside lists the blockers that are not in the store, of the root and of the live work that it waits for.
func (g *Graph) outside(b *answer.Blast) []answer.Outside {
	holders := []string{b.Root.ID}
	for _, ancestor := range b.Ancestors {
		if g.find(ancestor.ID).Live() {
			holders = append(holders, ancestor.ID)
		}
	}
	for _, step := range b.Upstream {
		if !step.Past {
			holders = append(holders, step.ID)
		}
	}
	outside := []answer.Outside{}
	listed := map[answer.Outside]bool{}
	for _, id := range holders {
		for _, e := range g.find(id).Edges {
			blocker := answer.Outside{ID: e.To, Via: id, Edge: e.Type}
			if e.IsBlocker() && g.find(e.To) == nil && !listed[blocker] {
				listed[blocker] = true
				outside = append(outside, blocker)
			}
		}
	}
	return outside
}

// causes lists the beads that block root, looking through parents and gates.
func (g *Graph) causes(root *node) []answer.Step {
	causes := []answer.Step{}
	listed := map[*node]bool{}
	passed := map[*node]bool{root: true}
	for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		for _, l := range g.restraints(n) {
			switch {
			case l.gate != 0 || n.gate == 0 && inherits(*l.edge):
				if !passed[l.node] {
					passed[l.node] = true
					queue = append(queue, l.node)
				}
			case !listed[l.node]:
				listed[l.node] = true
				cause := answer.Step{Ref: l.ref(), Depth: 1, Via: root.ID, Edge: l.edge.Type}
				if n != root {
					cause.Through = n.ID
				}
				causes = append(causes, cause)
			}
		}
	}
	return causes
}

// comesAfter is restraints, plus the blocker edges that bd ignores or has seen closed.
func (g *Graph) comesAfter(n *node) []link {
	if n.gate != 0 {
		return g.restraints(n)
	}
	return append(g.targets(n, bead.Edge.IsBlocker), g.restraints(n)...)
}
