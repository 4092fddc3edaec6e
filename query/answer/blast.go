package answer

// Blast is everything that a bead comes after and before.
type Blast struct {
	Root Epic `json:"root"`
	// FormerID is the id by which the root was asked for, if it has been renamed since.
	FormerID string `json:"former_id,omitempty"`
	Readiness
	// Present is set if the root's status or readiness has changed since the snapshot's commit.
	Present *Readiness `json:"present,omitempty"`
	// Upstream and Downstream are trees: live work first, then what is past, each
	// by depth. So a step always comes after the one it is reached via.
	Upstream   []Step `json:"upstream"`
	Downstream []Step `json:"downstream"`
	// Outside lists the blockers that are not in the store. bd does not count them.
	Outside []Outside `json:"outside"`
	// Ancestors is nearest first.
	Ancestors []Epic `json:"ancestors"`
	Cycles
	Meta
}

// Readiness says whether a bead can be started.
type Readiness struct {
	Blocked bool `json:"blocked"`
	Ready   bool `json:"ready"`
	// NotReady says why not, if Ready is false.
	NotReady string `json:"not_ready,omitempty"`
	// BlockedBy holds the live beads that block it by bd's rule, whether by its
	// own edges or by those of its parents.
	BlockedBy []Step `json:"blocked_by"`
}

// Step is a bead and the way to it from the root of a blast.
type Step struct {
	Ref
	Depth int `json:"depth"`
	// Via is the root, or the bead one step nearer to it.
	Via string `json:"via"`
	// Edge is the type of the edge taken, as the export spells it. A parent edge
	// leads to a child: upstream one that is awaited, downstream one that inherits.
	Edge string `json:"edge"`
	// Through is the parent that the step passes on its way, if any: the one whose
	// blocker is inherited, or the one whose children are awaited.
	Through string `json:"through,omitempty"`
	// Past is set for a bead that is not live, or is reached only through such a bead.
	Past bool `json:"past"`
}

// Outside is a blocker that the store does not have: a deleted bead, one of
// another store, or external:PROJECT:CAPABILITY.
type Outside struct {
	ID string `json:"id"`
	// Via is the bead with the edge: the root, an ancestor of it, or live work upstream.
	Via  string `json:"via"`
	Edge string `json:"edge"`
	// These are set if a store that this one names has the blocker, and say how it now is.
	// For a capability they are those of Provider, the bead that ships it or is to.
	Store    string `json:"store,omitempty"`
	Title    string `json:"title,omitempty"`
	Status   string `json:"status,omitempty"`
	Provider string `json:"provider,omitempty"`
}

// Epic is a bead with the progress of its descendants.
type Epic struct {
	Ref
	// Total is zero if it has none, or is too far from the root to be counted.
	Closed int `json:"closed,omitempty"`
	Total  int `json:"total,omitempty"`
}

// Cycles names the rings of beads that wait for one another.
type Cycles struct {
	// Cycles holds one ring for each tangle of them, shortest first. Each bead
	// waits for the next, and the last for the first.
	Cycles [][]string `json:"cycles"`
	// Breaks holds, for each ring, an edge whose removal breaks it.
	Breaks []Break `json:"cycle_breaks"`
}

// Break is an edge on a cycle, as the export writes it.
type Break struct {
	From string `json:"issue_id"`
	To   string `json:"depends_on_id"`
	Type string `json:"type"`
	// Tangle counts the beads that lie on some cycle with this one's. Where that
	// is more than the cycle holds, other cycles may remain.
	Tangle int `json:"tangle"`
	// Store is as in a Ref.
	Store string `json:"store,omitempty"`
	// Command removes the edge. There is one only if the store has the cycle now, and bd can change it.
	Command string `json:"command,omitempty"`
}
