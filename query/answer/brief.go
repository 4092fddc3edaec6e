package answer

// Brief is all that someone needs to start on a bead or an epic. Its JSON form is
// a BriefDocument, which the renderer fills, since it chooses the prose.
type Brief struct {
	// Bead has only those of its neighbours that are in none of the lists.
	Bead Hit
	Readiness
	// Ancestors is nearest first.
	Ancestors []Relative
	// Blockers holds what it comes after, by its own edges or its parents', the live first.
	Blockers []Relative
	// Children is a tree, as a blast's are: the branches with live work first.
	Children []Child
	// Commits is latest first, and Files the most telling first. They include those
	// of as many Children as were Traced.
	Commits []Link
	Files   []string
	Traced  int
	// Check is set if the bead is ready, but is not new work.
	Check *Check
	// Documents holds sections of those that the bead names.
	Documents []Relative
	// Nearby holds the files of Related's work, if the bead has few of its own.
	Nearby []string
	// Related holds the memories, closed beads, commits and documents that are most likely to help.
	Related []Relative
	Meta
}

// Relative is a record that a brief quotes from.
type Relative struct {
	Hit
	// Relation is what the brief's bead says of it, such as "discovered from". It
	// is "" for one that merely resembles it.
	Relation string
	// Through is as in a Step.
	Through string
	// Weights is as in Hits, for a writing that has Matches.
	Weights []float64
}

// Child is a descendant of a brief's bead.
type Child struct {
	Ref
	Parent string `json:"parent"`
	Depth  int    `json:"depth"`
	Ready  bool   `json:"ready"`
	// BlockedBy holds the live beads that its own edges make it wait for.
	BlockedBy []string `json:"blocked_by"`
	// Past is set if neither it nor anything under it is live.
	Past        bool   `json:"past"`
	CloseReason string `json:"close_reason,omitempty"`
}

// BriefDocument is the JSON form of a Brief. Only Bead has all of its prose.
type BriefDocument struct {
	Bead FullBead `json:"bead"`
	Readiness
	Ancestors []Excerpt `json:"ancestors"`
	Blockers  []Excerpt `json:"blockers"`
	Children  []Child   `json:"children"`
	Commits   []Link    `json:"commits"`
	Files     []string  `json:"files"`
	Traced    int       `json:"children_traced"`
	Related   []Excerpt `json:"related"`
	// Records holds Documents, and then the writings among Related.
	Records []Writing `json:"records"`
	Nearby  []string  `json:"nearby_files"`
	Check   *Check    `json:"check_first,omitempty"`
	Meta
}

// Excerpt is the JSON form of a Relative: the goal of an ancestor, what a closed
// bead concluded, or a memory. Each cut is marked with "…".
type Excerpt struct {
	Ref
	Relation    string    `json:"relation,omitempty"`
	Through     string    `json:"through,omitempty"`
	Progress    *Progress `json:"progress,omitempty"`
	Description string    `json:"description,omitempty"`
	Design      string    `json:"design,omitempty"`
	Acceptance  string    `json:"acceptance_criteria,omitempty"`
	Notes       string    `json:"notes,omitempty"`
	CloseReason string    `json:"close_reason,omitempty"`
	Comments    []Comment `json:"comments,omitempty"`
	// Value is a memory's.
	Value string `json:"value,omitempty"`
	// Omitted counts the characters of prose that are left out.
	Omitted int `json:"omitted,omitempty"`
}
