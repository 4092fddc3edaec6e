package graph

import (
	"cmp"
	"slices"
	"time"

	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Ready returns the beads that `bd ready` lists, by id.
func (g *Graph) Ready() []*bead.Card {
	ready := g.rank().ready
	list := make([]*bead.Card, len(ready))
	for i, c := range ready {
		list[i] = c.Card
	}
	return list
}

// Blocked returns the beads that are blocked by bd's rule, by id.
func (g *Graph) Blocked() []string {
	return ids(slices.DeleteFunc(slices.Clone(g.allUnclosed()), func(n *node) bool { return !g.blocked(n) }))
}

// Stale returns the beads that `bd stale` lists, longest untouched first.
func (g *Graph) Stale() []string {
	stale := g.stale()
	slices.SortFunc(stale, byIdleness)
	return ids(stale)
}

func byIdleness(a, b *node) int {
	return cmp.Or(a.Touched().Compare(b.Touched()), cmp.Compare(a.ID, b.ID))
}

func (g *Graph) stale() []*node {
	cutoff := g.today.Add(-answer.StaleDays * 24 * time.Hour)
	var stale []*node
	for _, n := range g.allUnclosed() {
		active := n.Status == bead.Open || n.Status == bead.InProgress
		idle := !n.Touched().IsZero() && n.Touched().Before(cutoff) && n.Heartbeat.Before(cutoff)
		if active && idle && !n.Ephemeral {
			stale = append(stale, n)
		}
	}
	return stale
}

// obstacle says why n is not ready, or returns "" if it is.
func (g *Graph) obstacle(n *node) string {
	// Since 1.3.0, bd reopens a deferred bead once its date has come.
	woken := n.Status == bead.Deferred && !n.DeferUntil.IsZero() && !g.KeepsDeferred
	switch {
	case g.blocked(n):
		return "it is blocked"
	case n.Status != bead.Open && !woken:
		return "its status is " + n.Status
	case n.DeferUntil.After(g.today):
		return "it is deferred until " + n.DeferUntil.UTC().Format(time.DateOnly)
	case n.Pinned:
		return "it is pinned"
	case n.Ephemeral:
		return "it is ephemeral"
	}
	switch n.Type {
	case "gate", "molecule", "message", "agent", "role", "rig", "merge-request":
		return "its type is " + n.Type
	}
	for _, parent := range g.targets(n, inherits) {
		if parent.DeferUntil.After(g.today) {
			return "its parent " + parent.ID + " is deferred until " + parent.DeferUntil.UTC().Format(time.DateOnly)
		}
	}
	return ""
}

// inherits, waitsFor and blocks match edge types to the letter, as bd does.
func inherits(e bead.Edge) bool { return e.Type == bead.ParentChild }

func waitsFor(e bead.Edge) bool { return e.Type == bead.WaitsFor }

func blocks(e bead.Edge) bool {
	return e.Type == bead.Blocks || e.Type == bead.ConditionalBlocks || waitsFor(e)
}

func (g *Graph) blocked(n *node) bool { return len(g.restraints(n)) > 0 }

// restraints returns what keeps n blocked: live blockers, shut gates and blocked
// parents. A gate's are its live children.
//
// It settles n together with its unsettled ancestors: first what each waits for
// itself, then downward from those found blocked. So a bead is settled once
// however deep it lies, and a ring of parents does not block itself.
func (g *Graph) restraints(n *node) []link {
	if n.settled || !n.Live() {
		return n.restraints
	}
	n.settled = true
	heirs := map[*node][]link{}
	var blocked []*node
	toLiveParent := func(e bead.Edge) bool { return inherits(e) && g.mayBeLive(e.To) }
	for todo := []*node{n}; len(todo) > 0; todo = todo[1:] {
		child := todo[0]
		child.restraints = g.ownRestraints(child)
		if len(child.restraints) > 0 {
			blocked = append(blocked, child)
		}
		for _, parent := range g.targets(child, toLiveParent) {
			if !parent.Live() {
				continue
			}
			heirs[parent.node] = append(heirs[parent.node], link{child, parent.edge})
			if !parent.settled {
				parent.settled = true
				todo = append(todo, parent.node)
			} else if len(parent.restraints) > 0 {
				blocked = append(blocked, parent.node)
			}
		}
	}
	for ; len(blocked) > 0; blocked = blocked[1:] {
		parent := blocked[0]
		for _, child := range heirs[parent] {
			child.restraints = append(child.restraints, link{parent, child.edge})
			blocked = append(blocked, child.node)
		}
		delete(heirs, parent)
	}
	return n.restraints
}

// ownRestraints returns what n waits for through its own edges.
func (g *Graph) ownRestraints(n *node) []link {
	var restraints []link
	mayRestrain := func(e bead.Edge) bool { return waitsFor(e) || blocks(e) && g.mayBeLive(e.To) }
	for _, l := range g.targets(n, mayRestrain) {
		waits := waitsFor(*l.edge)
		if l.Live() && (!waits || l.edge.AlsoBlocks) {
			restraints = append(restraints, l)
		}
		if waits {
			if gate := g.gate(l.node, l.edge); len(gate.restraints) > 0 {
				restraints = append(restraints, link{gate, l.edge})
			}
		}
	}
	return restraints
}

// gateKind says when a gate opens. It is zero for a bead.
type gateKind uint8

const (
	allChildren gateKind = iota + 1
	anyChild
)

type gateKey struct {
	parent *node
	kind   gateKind
}

// gate returns the node that stands for the children of parent, as a waits-for
// edge sees them. Waiters share it, so w beads that wait for c children make
// w+c links and not w×c.
func (g *Graph) gate(parent *node, e *bead.Edge) *node {
	key := gateKey{parent, allChildren}
	if e.AnyChildren {
		key.kind = anyChild
	}
	gate := g.gates[key]
	if gate == nil {
		gate = &node{Card: parent.Card, gate: key.kind, settled: true}
		g.gates[key] = gate
		children := g.sources(parent, inherits)
		if key.kind == allChildren || !slices.ContainsFunc(children, func(c link) bool { return c.Status == bead.Closed }) {
			gate.restraints = slices.DeleteFunc(children, func(c link) bool { return !c.Live() })
		}
	}
	return gate
}
