package bead

import (
	"slices"
	"strings"
)

// The edge types that bd's readiness rule reads. It matches them to the letter.
const (
	Blocks            = "blocks"
	ConditionalBlocks = "conditional-blocks"
	WaitsFor          = "waits-for"
	ParentChild       = "parent-child"
)

// Other spellings found in real stores. They count for display, for epics and
// for blast's lists, but bd ignores them, so they never decide readiness.
const (
	BlockedBy        = "blocked-by"
	LooseParentChild = "parent_child"
)

// Edge is a dependency, stored on the bead it starts from.
type Edge struct {
	To string
	// Type is spelled as in the export.
	Type string
	// AnyChildren and AlsoBlocks are the options of a waits-for edge.
	AnyChildren, AlsoBlocks bool
}

// Kind is the edge's type in its standard spelling.
func (e Edge) Kind() string {
	switch kind := strings.ReplaceAll(e.Type, "_", "-"); kind {
	case BlockedBy:
		return Blocks
	case ParentChild, "relates-to":
		return kind
	}
	return e.Type
}

// Target is To, with the options of a waits-for edge.
func (e Edge) Target() string {
	target := e.To
	if e.AnyChildren {
		target += " (any-children)"
	}
	if e.AlsoBlocks {
		target += " (also blocks)"
	}
	return target
}

// IsParent reports whether To is a parent of the bead that has the edge.
func (e Edge) IsParent() bool { return e.Kind() == ParentChild }

// IsBlocker reports whether the bead that has the edge comes after To.
func (e Edge) IsBlocker() bool {
	kind := e.Kind()
	return kind == Blocks || kind == ConditionalBlocks || kind == WaitsFor
}

// Retires reports whether To stands for the bead that has the edge.
func (e Edge) Retires() bool { return e.Type == "supersedes" || e.Type == "duplicates" }

// Relations names the edge from each end: out is what its bead says of To, and
// in is what To says of that bead. An unknown type keeps its own name.
func (e Edge) Relations() (out, in string) {
	kind := e.Kind()
	for _, r := range relations {
		if r.kind == kind {
			return r.out, r.in
		}
	}
	return e.Type, e.Type + " (incoming)"
}

var relations = []struct{ kind, out, in string }{
	{Blocks, "blocked by", "blocks"},
	{ConditionalBlocks, "conditionally blocked by", "conditionally blocks"},
	{WaitsFor, "waits for", "awaited by"},
	{ParentChild, "child of", "children"},
	{"related", "related", "related"},
	{"relates-to", "relates to", "relates to"},
	{"discovered-from", "discovered from", "discovered"},
	{"supersedes", "superseded by", "supersedes"}, // bd stores it on the old bead, against how it reads
	{"duplicates", "duplicate of", "duplicated by"},
	{"replies-to", "replies to", "replies"},
	{"tracks", "tracks", "tracked by"},
	{"caused-by", "caused by", "caused"},
	{"validates", "validates", "validated by"},
}

// PointsAt reports whether the bead has an edge to id.
func (c *Card) PointsAt(id string) bool {
	return slices.ContainsFunc(c.Edges, func(e Edge) bool { return e.To == id })
}

// Successor returns the edge by which another bead stands for this one, if there is one.
func (c *Card) Successor() (Edge, bool) {
	for _, e := range c.Edges {
		if e.Retires() {
			return e, true
		}
	}
	return Edge{}, false
}

// Outdated returns "superseded by ID" or "duplicate of ID", or "" if the bead still holds.
func (c *Card) Outdated() string {
	edge, found := c.Successor()
	if !found {
		return ""
	}
	relation, _ := edge.Relations()
	return relation + " " + edge.To
}
