// Package graph answers questions about the edges between beads: what is ready
// or blocked, what a bead comes before and after, and what to work on next.
//
// Readiness is bd 1.3.0's rule, written once in ready.go. A Graph reads only the
// beads that a question reaches, and each of them once. No function recurses,
// so depth costs no stack; any walk may meet a cycle; and every result is in a
// fixed order, with ties broken by id.
package graph

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Source is a snapshot of a store. It holds no tombstones and no memories.
type Source interface {
	// Card returns the bead with exactly this id.
	Card(id string) (*bead.Card, bool)
	// Dependents returns the beads that hold any edge to id. It may add others,
	// and may leave out those that it has returned before, for whichever id.
	Dependents(id string) []*bead.Card
	// Unclosed returns the beads whose status is not closed, sorted by id.
	Unclosed() []*bead.Card
}

// Graph remembers what it has read from a Source. It serves one request, on
// one goroutine.
type Graph struct {
	// KeepsDeferred is set, before the first use, if the store's bd leaves a bead deferred past its date.
	KeepsDeferred bool

	src   Source
	today time.Time

	nodes    map[string]*node // nil for an id that no bead has
	incoming map[string][]link
	gates    map[gateKey]*node
	unclosed []*node
	ranking  *ranking
}

// New returns the graph of src as of today, which decides what is deferred and
// what is stale. It reads nothing.
func New(src Source, today time.Time) *Graph {
	return &Graph{
		src: src, today: today,
		nodes: map[string]*node{}, incoming: map[string][]link{}, gates: map[gateKey]*node{},
	}
}

// node is a bead, or a gate: the children of a bead, taken together.
type node struct {
	*bead.Card
	gate gateKind

	// filed is set once the node's edges are in Graph.incoming, and gathered
	// once every edge to the node is.
	filed, gathered bool
	// Once settled, restraints is what keeps the node blocked.
	settled    bool
	restraints []link
	// joined is set only while newNetwork joins the node to others.
	joined *vertex
}

// link is an edge with the node at its far end.
type link struct {
	*node
	edge *bead.Edge
}

func (n *node) ref() answer.Ref { return answer.RefOf(n.Card) }

func byID(a, b link) int { return strings.Compare(a.ID, b.ID) }

func ids(nodes []*node) []string {
	list := make([]string, len(nodes))
	for i, n := range nodes {
		list[i] = n.ID
	}
	return list
}

// find returns the bead with this id, or nil.
func (g *Graph) find(id string) *node {
	n, known := g.nodes[id]
	if !known {
		if card, ok := g.src.Card(id); ok {
			n = &node{Card: card}
		}
		g.nodes[id] = n
	}
	return n
}

// intern returns the one node of a card's bead.
func (g *Graph) intern(card *bead.Card) *node {
	n := g.nodes[card.ID]
	if n == nil {
		n = &node{Card: card}
		g.nodes[card.ID] = n
	}
	return n
}

// allUnclosed returns the beads that are not closed, by id.
func (g *Graph) allUnclosed() []*node {
	if g.unclosed != nil {
		return g.unclosed
	}
	// There may be many, so room is made for all at once.
	cards := g.src.Unclosed()
	fresh := make([]node, len(cards))
	nodes := make(map[string]*node, len(g.nodes)+len(cards))
	g.unclosed = make([]*node, len(cards))
	for i, card := range cards {
		fresh[i].Card = card
		g.unclosed[i] = cmp.Or(g.nodes[card.ID], &fresh[i])
		nodes[card.ID] = g.unclosed[i]
	}
	for id, known := range g.nodes {
		nodes[id] = cmp.Or(known, nodes[id])
	}
	g.nodes = nodes
	return g.unclosed
}

// mayBeLive is false if the bead with this id is known to be closed or absent.
// It reads nothing, and so spares a survey of the store the closed beads.
func (g *Graph) mayBeLive(id string) bool { return g.unclosed == nil || g.nodes[id] != nil }

// targets returns the edges of n that want accepts and that lead to a bead, by id.
func (g *Graph) targets(n *node, want func(bead.Edge) bool) []link {
	var links []link
	for i, e := range n.Edges {
		if !want(e) {
			continue
		}
		if to := g.find(e.To); to != nil {
			links = append(links, link{to, &n.Edges[i]})
		}
	}
	slices.SortStableFunc(links, byID)
	return links
}

// sources returns the edges to n that want accepts, by id.
func (g *Graph) sources(n *node, want func(bead.Edge) bool) []link {
	if !n.gathered {
		n.gathered = true
		for _, card := range g.src.Dependents(n.ID) {
			// Filing all of a bead's edges at once spares a search through them
			// for each of its targets.
			if from := g.intern(card); !from.filed {
				from.filed = true
				for i, e := range from.Edges {
					g.incoming[e.To] = append(g.incoming[e.To], link{from, &from.Edges[i]})
				}
			}
		}
		slices.SortStableFunc(g.incoming[n.ID], byID)
	}
	var links []link
	for _, l := range g.incoming[n.ID] {
		if want(*l.edge) {
			links = append(links, l)
		}
	}
	return links
}

// reachable returns the nodes that next leads to from start, nearest first.
// start is not among them, even in a cycle.
func reachable(start *node, next func(*node) []link) []*node {
	queue := []*node{start}
	seen := map[*node]bool{start: true}
	for i := 0; i < len(queue); i++ {
		for _, l := range next(queue[i]) {
			if !seen[l.node] {
				seen[l.node] = true
				queue = append(queue, l.node)
			}
		}
	}
	return queue[1:]
}
