package answer

import "bd-explore/graph"

// Blast is everything upstream and downstream of a bead, and its epics.
type Blast struct {
	graph.Blast
	Meta
}
