package graph

import "bd-explore/internal/bead"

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

func (g *Graph) descendants(id string) []*node {
	if n := g.find(id); n != nil {
		return reachable(n, g.children)
	}
	return nil
}

func (g *Graph) children(n *node) []link { return g.sources(n, bead.Edge.IsParent) }

func (g *Graph) parents(n *node) []link { return g.targets(n, bead.Edge.IsParent) }
