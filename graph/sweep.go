package graph

import (
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// sweep grows the trees of one blast. Unlike readiness, it follows every
// spelling of an edge, and goes on past closed beads.
type sweep struct {
	*Graph
	root *node
	// region is every bead that the trees hold or pass through.
	region  []*node
	touched map[*node]bool
	// passed holds the parents that the running pass has been through. Their
	// children share what lies beyond, so it is visited for the first of them only.
	passed map[passage]bool
}

// passage is a way through a parent: by inheritance, or by a wait for its children.
type passage struct {
	parent  *node
	awaited bool
}

// taker receives a link that leads on from a bead, with the id of the parent
// that it passes through, if any.
type taker func(to link, through string)

// tree walks breadth first from the root, twice: through live beads alone, so
// that live work is shown by a live path, and then through all.
func (s *sweep) tree(onward func(*node, taker)) []answer.Step {
	steps, listed := []answer.Step{}, map[*node]bool{s.root: true}
	levels := [][]*node{{s.root}}
	s.touch(s.root)
	for _, past := range []bool{false, true} {
		s.passed = map[passage]bool{}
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
					s.touch(to.node)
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
func (s *sweep) upstream(n *node, take taker) {
	for line := []*node{n}; len(line) > 0; line = line[1:] {
		holder, through := line[0], ""
		if holder != n {
			through = holder.ID
		}
		for _, l := range s.targets(holder, bead.Edge.IsBlocker) {
			take(l, through)
			if waitsFor(l.edge) && s.pass(passage{l.node, true}) {
				for _, child := range s.children(l.node) {
					take(child, l.ID)
				}
			}
		}
		for _, parent := range s.parents(holder) {
			if parent.Live() && s.pass(passage{parent.node, false}) {
				line = append(line, parent.node)
			}
		}
	}
}

// downstream takes the beads that n blocks, those that wait for it as a child,
// and the children that inherit what the root does to n.
func (s *sweep) downstream(n *node, take taker) {
	for _, l := range s.sources(n, bead.Edge.IsBlocker) {
		take(l, "")
	}
	for _, parent := range s.parents(n) {
		if s.pass(passage{parent.node, true}) {
			for _, l := range s.sources(parent.node, waitsFor) {
				take(l, parent.ID)
			}
		}
	}
	if n != s.root && n.Live() {
		for _, child := range s.children(n) {
			take(child, "")
		}
	}
}

// pass reports whether this is the first time through p.
func (s *sweep) pass(p passage) bool {
	if s.passed[p] {
		return false
	}
	s.passed[p] = true
	s.touch(p.parent)
	return true
}

func (s *sweep) touch(n *node) {
	if !s.touched[n] {
		s.touched[n] = true
		s.region = append(s.region, n)
	}
}
