package answer

import (
	"time"

	"bd-explore/internal/bead"
)

// History is what happened to one bead.
type History struct {
	ID string `json:"id"`
	// Title is the last that it had.
	Title string `json:"title"`
	// Events and Commits are oldest first.
	Events  []Event    `json:"events"`
	Commits []Citation `json:"commits"`
	Meta
}

// Event is a real change to a bead.
type Event struct {
	// Commit is git's and DoltCommit Dolt's. Both are nil for a change that is not committed.
	Commit     *string   `json:"commit"`
	DoltCommit *string   `json:"dolt_commit"`
	Date       time.Time `json:"date"`
	// Author is "" if the store does not know who made the change.
	Author  string   `json:"author"`
	Subject string   `json:"subject"`
	Kind    Kind     `json:"kind"`
	Changes []Change `json:"changes"`
}

// Change is a real difference between two versions of a bead. In a list (labels,
// dependencies, comments) each entry added or removed is a change of its own,
// with Old or New empty.
type Change struct {
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
	// Listed is set for an entry of a list.
	Listed bool `json:"-"`
	// Edge is the dependency that was added or removed, if that is the change.
	Edge *bead.Edge `json:"-"`
}

// Kind sums up a change.
type Kind string

// The kinds of change.
const (
	KindCreated Kind = "created"
	// KindFirstSeen stands for KindCreated where older history is missing.
	KindFirstSeen Kind = "first seen"
	KindChanged   Kind = "changed"
	KindClosed    Kind = "closed"
	KindReopened  Kind = "reopened"
	KindCompacted Kind = "compacted"
	KindDeleted   Kind = "deleted"
	KindRestored  Kind = "restored"
	KindRenamed   Kind = "renamed"
)

// Citation is a commit whose message names a bead.
type Citation struct {
	Commit  string    `json:"commit"`
	Date    time.Time `json:"date"`
	Author  string    `json:"author"`
	Subject string    `json:"subject"`
	// Files are those that it touched.
	Files []string `json:"files"`
}

// Diff is how two snapshots differ.
type Diff struct {
	// Range is that of the first store, if Ranges has one for each.
	Range
	// Changed includes the beads that were closed or reopened. Each list is by id.
	Added   []Entry `json:"added"`
	Removed []Entry `json:"removed"`
	Changed []Entry `json:"changed"`
	// Closed is all that was closed in between, whichever other list has it, if any.
	Closed []Closing `json:"closed"`
	Ranges []Range   `json:"ranges,omitempty"`
	Meta
}

// Range is the two ends of a Diff in one store.
type Range struct {
	// Store is as in a Ref.
	Store string `json:"store,omitempty"`
	// From and To are each a git commit, "dolt:" and a Dolt commit, or "now". From is nil if it lies before the history.
	From *string `json:"from"`
	To   string  `json:"to"`
	// Ends holds the two snapshots. The first is nil if From is.
	Ends [2]*Snapshot `json:"-"`
}

// Closing is a bead that was closed. Now is Gone if it has been deleted since.
type Closing struct {
	Ref
	Reason string    `json:"close_reason"`
	At     time.Time `json:"closed_at,omitzero"`
	// Dropped is set if it was closed without being done.
	Dropped bool `json:"dropped,omitempty"`
}

// Entry is a bead in a Diff, as it last was.
type Entry struct {
	Ref
	// Kind and Changes are set for a bead that is in both snapshots.
	Kind    Kind     `json:"kind,omitempty"`
	Changes []Change `json:"changes,omitempty"`
}
