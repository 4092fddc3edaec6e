package answer

import "time"

// StaleDays is how long work may go untouched before it is stale.
const StaleDays = 30

// Triage says what to resume, what to pick next and why.
type Triage struct {
	Triage Plan `json:"triage"`
	// Explain asks the text form for each pick's breakdown. JSON always has it.
	Explain bool `json:"-"`
	Meta
}

// Plan is the content of a Triage.
type Plan struct {
	Counts Counts `json:"quick_ref"`
	// Totals gives the length of each capped list before the cap.
	Totals Totals `json:"totals"`
	// InProgress is the work to resume, most urgent first.
	InProgress []Work `json:"in_progress"`
	// CheckFirst holds the ready beads that are not new work, most urgent first.
	CheckFirst []Check `json:"check_first"`
	// Recommendations holds the other ready beads, best first.
	Recommendations []Pick `json:"recommendations"`
	// Undone names those of them from which work is missing. See Audit.
	Undone []string `json:"undone"`
	// QuickWins are the ready beads without live children that alone free others.
	QuickWins []QuickWin `json:"quick_wins"`
	// Blockers are the live beads, ready or not, whose closing would free most.
	Blockers []Blocker `json:"blockers_to_clear"`
	// CriticalPath is the longest chain of beads that must close one after another.
	CriticalPath []string `json:"critical_path"`
	// CriticalPathStore is as a Ref's Store.
	CriticalPathStore string `json:"critical_path_store,omitempty"`
	Cycles
	// Stale is longest untouched first.
	Stale     []Work `json:"stale"`
	ForRobots `json:"-"`
	// ByStatus counts the beads of the whole store, closed ones included.
	ByStatus map[string]int `json:"by_status"`
}

// Counts sums up the whole store.
type Counts struct {
	// Open counts every bead that is not closed.
	Open       int `json:"open_count"`
	Ready      int `json:"actionable_count"`
	Blocked    int `json:"blocked_count"`
	InProgress int `json:"in_progress_count"`
}

// Totals counts the beads that qualify for the lists of a Plan.
type Totals struct {
	Recommendations int `json:"recommendations"`
	QuickWins       int `json:"quick_wins"`
	Blockers        int `json:"blockers_to_clear"`
	Stale           int `json:"stale"`
}

// Work is a live bead with what holds it back.
type Work struct {
	Ref
	Assignee string `json:"assignee,omitempty"`
	// IdleDays is the time since its last update.
	IdleDays int `json:"idle_days"`
	// BlockedBy names its blockers, its blocked parents and the beads whose
	// children it waits for, as `bd blocked` does.
	BlockedBy []string `json:"blocked_by"`
}

// Check is a ready bead that may be done, or begun: it has commits since it was last opened, or its close was lost.
type Check struct {
	Ref
	Reason string `json:"reason"`
	// Commits is the latest first.
	Commits []Commit `json:"commits"`
}

// Commit is one that was made for a bead.
type Commit struct {
	Commit  string    `json:"commit"`
	Subject string    `json:"subject"`
	Date    time.Time `json:"date"`
	// Branch is a local branch that has it, unless HEAD does.
	Branch string `json:"branch,omitempty"`
}

// Effect is what closing one bead would free.
type Effect struct {
	Unblocks int `json:"unblocks"`
	// UnblocksIDs names the first of them.
	UnblocksIDs []string `json:"unblocks_ids"`
}

// Pick is a ready bead with the reasons for its rank.
type Pick struct {
	Ref
	Labels  []string `json:"labels"`
	Score   float64  `json:"score"`
	Reasons []string `json:"reasons"`
	// Created breaks a tie between scores.
	Created time.Time `json:"created_at,omitzero"`
	Effect
	// Downstream counts the beads that wait for this one, however indirectly. It is
	// a lower bound if DownstreamPartial is set.
	Downstream        int       `json:"downstream"`
	DownstreamPartial bool      `json:"downstream_partial,omitempty"`
	Breakdown         Breakdown `json:"breakdown"`
}

// QuickWin is a ready bead that is all that stands before others.
type QuickWin struct {
	Ref
	Score  float64 `json:"score"`
	Reason string  `json:"reason"`
	Effect
}

// Blocker is a live bead that others wait for.
type Blocker struct {
	Work
	Effect
	Ready bool `json:"actionable"`
}

// Breakdown is the terms of a score, which is their sum and at most 1.
type Breakdown struct {
	Priority     float64 `json:"priority"`
	Unblocks     float64 `json:"unblocks"`
	Downstream   float64 `json:"downstream"`
	PageRank     float64 `json:"pagerank"`
	CriticalPath float64 `json:"critical_path"`
}
