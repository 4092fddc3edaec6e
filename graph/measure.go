package graph

// measures says how much work hangs on a vertex.
type measures struct {
	// unblocks counts the beads that closing this one alone would free.
	unblocks int
	// downstream counts all that wait for it, however indirectly. It is taken only
	// for ready beads, and is a lower bound if partial is set.
	downstream int
	partial    bool
	// pageRank is scaled so that a bead nothing waits for has 1.
	pageRank float64
	// chain is the length of the longest chain of beads that starts here, and
	// onward its first arc.
	chain  int
	onward arc
	// lifted is how many of the vertex's restraints the running walk has taken away.
	lifted int
}

const (
	damping = 0.85
	// cycleRounds makes PageRank on a cycle converge: damping^100 is below 1e-7.
	cycleRounds = 100
)

// measureRank computes PageRank, which flows from each bead to those that hold
// it back. In the order of the components a vertex comes after all that feed it,
// so one pass is exact and only cycles need to be iterated.
func measureRank(components [][]*vertex) {
	for _, members := range components {
		rounds := 1
		if cyclic(members) {
			rounds = cycleRounds
		}
		for range rounds {
			for _, v := range members {
				inflow := 0.0
				for _, a := range v.after {
					inflow += a.pageRank / float64(len(a.before))
				}
				v.pageRank = inflow
				if v.gate == 0 {
					v.pageRank = 1 + float64(damping*inflow) // the conversion forbids a fused multiply-add
				}
			}
		}
	}
}

// measureChains finds the longest chain from each vertex, leaving out the arcs
// of cycles.
func measureChains(components [][]*vertex) {
	for _, members := range components {
		for _, v := range members {
			if v.gate == 0 {
				v.chain = 1
			}
			for _, a := range v.after {
				length := a.chain
				if v.precedes(a) {
					length++
				}
				if a.component != v.component && length > v.chain {
					v.chain = length
					v.onward = a
				}
			}
		}
	}
}

// precedes reports whether v is a bead that must close before a can start. A
// blocked parent need not: it and its children are freed together.
func (v *vertex) precedes(a arc) bool { return v.gate == 0 && !a.inherited() }

// longestChain returns the ids of the chain that starts at v.
func (v *vertex) longestChain() []string {
	chain := make([]string, 0, v.chain)
	for ; v != nil; v = v.onward.vertex {
		if v.precedes(v.onward) {
			chain = append(chain, v.ID)
		}
	}
	return chain
}

// walker runs one walk after another over a network. Each walk has a number,
// with which it marks what it has seen, so nothing is cleared in between.
type walker struct {
	number int
	queue  []*vertex
}

func (w *walker) begin(v *vertex) {
	w.number++
	w.queue = append(w.queue[:0], v)
}

// freed calls visit with each bead that would no longer be blocked if v closed.
// The children that only inherit from v do not count: what frees them is what
// frees v.
func (w *walker) freed(v *vertex, visit func(*vertex)) {
	w.begin(v)
	for i := 0; i < len(w.queue); i++ {
		u := w.queue[i]
		for _, a := range u.after {
			// v closes and a gate opens, but the other beads are merely freed, which
			// matters to their children alone.
			if a.inherited() != (u != v && u.gate == 0) || a.vertex == v {
				continue
			}
			if a.seen != w.number {
				a.seen = w.number
				a.lifted = 0
			}
			needed := len(a.before)
			if a.gate == anyChild {
				needed = 1
			}
			a.lifted++
			if a.lifted == needed {
				w.queue = append(w.queue, a.vertex)
				if a.gate == 0 {
					visit(a.vertex)
				}
			}
		}
	}
}

// Counting what lies downstream of every bead is quadratic at worst, so the
// beads share this many steps equally. Real stores use a sliver of the first
// term; the second keeps a few beads at the head of a huge graph exact.
const (
	baseSteps   = 1 << 22
	stepsPerArc = 32
)

// measureDownstream counts the beads that wait for each of starts.
func (w *walker) measureDownstream(net network, starts []*vertex) {
	steps := baseSteps
	for _, v := range net {
		steps += stepsPerArc * len(v.after)
	}
	sharing := 0
	for _, v := range starts {
		sharing += min(len(v.after), 1)
	}
	for _, v := range starts {
		v.downstream, v.partial = w.count(v, steps/max(sharing, 1))
	}
}

// count counts the beads after v, giving up once it has followed so many arcs.
func (w *walker) count(v *vertex, steps int) (beads int, gaveUp bool) {
	w.begin(v)
	for i := 0; i < len(w.queue); i++ {
		for _, a := range w.queue[i].after {
			steps--
			if steps < 0 {
				return beads, true
			}
			if a.seen != w.number {
				a.seen = w.number
				w.queue = append(w.queue, a.vertex)
				if a.gate == 0 {
					beads++
				}
			}
		}
	}
	return beads, false
}
