package graph

import (
	"cmp"
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Outline returns the descendants of a bead as a tree. The branches with live work
// come first and then the others, each by depth, so a child follows its parent.
func (g *Graph) Outline(id string) []answer.Child {
	outline := []answer.Child{}
	root := g.find(id)
	if root == nil {
		return outline
	}
	// places holds the index of each bead in outline.
	places := map[string]int{id: -1}
	depths := map[*node]int{}
	for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		children := g.children(parent)
		slices.SortFunc(children, func(a, b link) int { return g.compareSiblings(a.node, b.node) })
		for _, child := range children {
			if _, placed := places[child.ID]; placed {
				continue
			}
			places[child.ID] = len(outline)
			depths[child.node] = depths[parent] + 1
			outline = append(outline, answer.Child{
				Ref: child.ref(), Parent: parent.ID, Depth: depths[child.node],
				Ready: g.obstacle(child.node) == "", BlockedBy: g.liveBlockers(child.node), Past: !child.Live(),
			})
			queue = append(queue, child.node)
		}
	}
	for i := range slices.Backward(outline) {
		if parent := places[outline[i].Parent]; parent >= 0 && !outline[i].Past {
			outline[parent].Past = false
		}
	}
	live := slices.DeleteFunc(slices.Clone(outline), func(c answer.Child) bool { return c.Past })
	past := slices.DeleteFunc(outline, func(c answer.Child) bool { return !c.Past })
	return append(live, past...)
}

// compareSiblings orders children as someone would take them up, and else as they were filed.
func (g *Graph) compareSiblings(a, b *node) int {
	stage := func(n *node) int {
		switch {
		case n.Status == bead.InProgress:
			return 0
		case !n.Live():
			return 3
		case g.obstacle(n) == "":
			return 1
		}
		return 2
	}
	urgency := 0
	if a.Live() {
		urgency = cmp.Compare(a.Priority, b.Priority)
	}
	return cmp.Or(cmp.Compare(stage(a), stage(b)), urgency, a.Created.Compare(b.Created), strings.Compare(a.ID, b.ID))
}

// liveBlockers returns what a live bead waits for by its own edges.
func (g *Graph) liveBlockers(n *node) []string {
	blockers := []string{}
	if !n.Live() || !g.blocked(n) {
		return blockers
	}
	for _, l := range g.targets(n, blocks) {
		if l.Live() {
			blockers = append(blockers, l.ID)
		}
	}
	return blockers
}
