package answer

import "bd-explore/graph"

// Triage says what to resume, what to pick next and why.
type Triage struct {
	Triage Plan `json:"triage"`
	// Explain asks the text form for each pick's breakdown. JSON always has it.
	Explain bool `json:"-"`
	Meta
}

// Plan is the content of a Triage.
type Plan struct {
	graph.Triage
	// ByStatus counts the beads of the whole store, closed ones included.
	ByStatus map[string]int `json:"by_status"`
}
