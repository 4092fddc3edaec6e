package bead

import "strings"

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

// Edge is a dependency, held by the bead it starts from.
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

// IsParent reports whether To is a parent of the bead that holds the edge.
func (e Edge) IsParent() bool { return e.Kind() == ParentChild }

// IsBlocker reports whether the bead that holds the edge comes after To.
func (e Edge) IsBlocker() bool {
	kind := e.Kind()
	return kind == Blocks || kind == ConditionalBlocks || kind == WaitsFor
}

// Relations names the edge from each end: out is what its holder says of To,
// and in is what To says of the holder. An unknown type keeps its own name.
func (e Edge) Relations() (out, in string) {
	switch e.Kind() {
	case Blocks:
		return "blocked by", "blocks"
	case ConditionalBlocks:
		return "conditionally blocked by", "conditionally blocks"
	case WaitsFor:
		return "waits for", "awaited by"
	case ParentChild:
		return "child of", "children"
	case "related":
		return "related", "related"
	case "relates-to":
		return "relates to", "relates to"
	case "discovered-from":
		return "discovered from", "discovered"
	case "supersedes": // bd stores it on the old bead, against how it reads
		return "superseded by", "supersedes"
	case "duplicates":
		return "duplicate of", "duplicated by"
	case "replies-to":
		return "replies to", "replies"
	case "tracks":
		return "tracks", "tracked by"
	case "caused-by":
		return "caused by", "caused"
	case "validates":
		return "validates", "validated by"
	}
	return e.Type, e.Type + " (incoming)"
}
