package answer

import "time"

// Audit is what is wrong with a backlog.
type Audit struct {
	// Undone is latest loss first, Duplicates most similar first, and the others by id.
	// All but Duplicates go store by store.
	Undone       []Undone    `json:"undone"`
	ProbablyDone []Done      `json:"probably_done"`
	Unmerged     []Unmerged  `json:"unmerged"`
	Duplicates   []Duplicate `json:"duplicates"`
	Meta
}

// Undone is work on one bead that one commit took back, and that is still missing.
type Undone struct {
	// Ref is the bead as it is or, if it is missing, as it was, with Now set to Gone.
	Ref
	// Commit is git's and DoltCommit Dolt's. Both are nil for a loss that is not committed.
	Commit     *string   `json:"commit"`
	DoltCommit *string   `json:"dolt_commit"`
	Date       time.Time `json:"date,omitzero"`
	Subject    string    `json:"subject"`
	Cause      Cause     `json:"cause"`
	// Changes names what was lost. It has a lost status or edge in Old, but no
	// prose, which may have been removed on purpose.
	Changes []Change `json:"changes"`
	// MayBeRevert is set if the commit looks just as a deliberate revert would.
	// There is then no command, and a missing bead has no title.
	MayBeRevert bool `json:"may_be_revert,omitempty"`
	// Command closes the bead again or, if that may not be wanted, shows its history.
	// Like every command of an Audit, it is one line for a POSIX shell.
	Command string `json:"command"`
}

// Blame names the cause, or both that are possible.
func (u *Undone) Blame() string {
	if u.MayBeRevert {
		return string(u.Cause) + " or a revert"
	}
	return string(u.Cause)
}

// Cause is how work came to be undone.
type Cause string

// The causes.
const (
	StaleExport Cause = "stale export"
	BadMerge    Cause = "merge"
)

// Done is a live bead whose work seems to be over.
type Done struct {
	Ref
	Reason string `json:"reason"`
	// Commit is the one that says it fixed the bead, or nil.
	Commit  *string `json:"commit"`
	Command string  `json:"command"`
}

// Unmerged is a closed bead whose work is only on other branches.
type Unmerged struct {
	Ref
	// Branch is that of the first of Commits, which is the latest.
	Branch  string   `json:"branch"`
	Commits []Commit `json:"commits"`
}

// Duplicate is two beads that seem to be about the same work.
type Duplicate struct {
	// IDs and Beads have the one to close first, and then the one to keep.
	IDs        [2]string `json:"ids"`
	Similarity float64   `json:"similarity"`
	Beads      [2]Ref    `json:"beads"`
	Command    string    `json:"command"`
}
