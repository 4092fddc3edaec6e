package graph

import (
	"slices"

	"bd-explore/internal/bead"
)

// Descendants returns the children of a bead, their children and so on, nearest
// first. Both spellings of the parent edge count.
func (g *Graph) Descendants(id string) []string { return ids(g.descendants(id)) }

// Progress counts the descendants of a bead, and those of them that are closed.
func (g *Graph) Progress(id string) (closed, total int) {
	all := g.descendants(id)
	for _, n := range all {
		if n.Status == bead.Closed {
			closed++
		}
	}
	return closed, len(all)
}

// EpicOf returns the nearest epic above a bead, by first parents, or "". Failing one,
// it is the topmost parent.
func (g *Graph) EpicOf(id string) string {
	const farthest = 20 // which also ends a ring of parents
	above := ""
	n := g.find(id)
	for depth := 0; n != nil && depth < farthest; depth++ {
		parents := g.parents(n)
		if len(parents) == 0 || parents[0].ID == id {
			break
		}
		n = parents[0].node
		above = n.ID
		if n.Type == bead.Epic {
			break
		}
	}
	return above
}

// Finished counts the descendants of a bead if all of them are closed, and otherwise
// returns 0. It stops at the first that is not, so it may be asked of every epic.
func (g *Graph) Finished(id string) int {
	finished := true
	all := reachable(g.find(id), func(n *node) []link {
		if !finished {
			return nil
		}
		children := g.children(n)
		finished = !slices.ContainsFunc(children, func(c link) bool { return c.Status != bead.Closed })
		return children
	})
	if !finished {
		return 0
	}
	return len(all)
}

// BeforeClosing returns the beads because of which bd refuses to close one: those that
// keep it blocked, and its live children.
func (g *Graph) BeforeClosing(id string) (ids []string) {
	n := g.find(id)
	for _, l := range slices.Concat(g.restraints(n), g.children(n)) {
		if l.Live() || l.gate != 0 {
			ids = append(ids, l.ID)
		}
	}
	return ids
}

func (g *Graph) descendants(id string) []*node {
	if n := g.find(id); n != nil {
		return reachable(n, g.children)
	}
	return nil
}

func (g *Graph) children(n *node) []link { return g.sources(n, bead.Edge.IsParent) }

func (g *Graph) parents(n *node) []link { return g.targets(n, bead.Edge.IsParent) }
