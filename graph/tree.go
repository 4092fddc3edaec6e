package graph

import (
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// treeWalk grows the trees of one blast. Unlike readiness, it follows every
// spelling of an edge, and goes on past closed beads.
type treeWalk struct {
	*Graph
	root *node
	// region is every bead that the trees hold or pass through.
	region  []*node
	touched map[*node]bool
	// passed holds the parents that the running pass has been through. Their
	// children share what lies beyond, so it is visited for the first of them only.
	passed map[route]bool
}

// route is a way through a parent: by inheritance, or by a wait for its children.
type route struct {
	parent  *node
	awaited bool
}

// taker receives a link that leads on from a bead, with the id of the parent
// that it passes through, if any.
type taker func(to link, through string)

// tree walks breadth first from the root, twice: through live beads alone, so
// that live work is shown by a live path, and then through all.
func (w *treeWalk) tree(onward func(*node, taker)) []answer.Step {
	steps := []answer.Step{}
	listed := map[*node]bool{w.root: true}
	levels := [][]*node{{w.root}}
	w.touch(w.root)
	for _, past := range []bool{false, true} {
		w.passed = map[route]bool{}
		complete := true
		for depth := 1; depth <= len(levels); depth++ {
			for _, from := range levels[depth-1] {
				onward(from, func(to link, through string) {
					if listed[to.node] {
						return
					}
					if !past && !to.Live() {
						complete = false
						return
					}
					listed[to.node] = true
					w.touch(to.node)
					if depth == len(levels) {
						levels = append(levels, nil)
					}
					levels[depth] = append(levels[depth], to.node)
					steps = append(steps, answer.Step{Ref: to.ref(), Depth: depth, Via: from.ID, Edge: to.edge.Type, Through: through, Past: past})
				})
			}
		}
		if complete {
			break
		}
	}
	return steps
}

// upstream takes the blockers of n and of its live ancestors, and the children
// that any of them waits for.
func (w *treeWalk) upstream(n *node, take taker) {
	for line := []*node{n}; len(line) > 0; line = line[1:] {
		waiter := line[0]
		through := ""
		if waiter != n {
			through = waiter.ID
		}
		for _, l := range w.targets(waiter, bead.Edge.IsBlocker) {
			take(l, through)
			if waitsFor(*l.edge) && w.pass(route{l.node, true}) {
				for _, child := range w.children(l.node) {
					take(child, l.ID)
				}
			}
		}
		for _, parent := range w.parents(waiter) {
			if parent.Live() && w.pass(route{parent.node, false}) {
				line = append(line, parent.node)
			}
		}
	}
}

// downstream takes the beads that n blocks, those that wait for it as a child,
// and the children that inherit what the root does to n.
func (w *treeWalk) downstream(n *node, take taker) {
	for _, l := range w.sources(n, bead.Edge.IsBlocker) {
		take(l, "")
	}
	for _, parent := range w.parents(n) {
		if w.pass(route{parent.node, true}) {
			for _, l := range w.sources(parent.node, waitsFor) {
				take(l, parent.ID)
			}
		}
	}
	if n != w.root && n.Live() {
		for _, child := range w.children(n) {
			take(child, "")
		}
	}
}

// pass reports whether this is the first time through p.
func (w *treeWalk) pass(p route) bool {
	if w.passed[p] {
		return false
	}
	w.passed[p] = true
	w.touch(p.parent)
	return true
}

func (w *treeWalk) touch(n *node) {
	if !w.touched[n] {
		w.touched[n] = true
		w.region = append(w.region, n)
	}
}
