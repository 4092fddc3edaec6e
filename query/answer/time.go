package answer

import (
	"time"

	"bd-explore/graph"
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
	// Commit is nil for a change that is not committed.
	Commit  *string       `json:"commit"`
	Date    time.Time     `json:"date"`
	Author  string        `json:"author"`
	Subject string        `json:"subject"`
	Kind    Kind          `json:"kind"`
	Changes []bead.Change `json:"changes"`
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
	// From and To are each a commit or "now". From is nil if it lies before the history.
	From *string `json:"from"`
	To   string  `json:"to"`
	// Changed includes the beads that were closed or reopened. Each list is by id.
	Added   []Entry `json:"added"`
	Removed []Entry `json:"removed"`
	Changed []Entry `json:"changed"`
	Meta

	// Ends holds the two snapshots. The first is nil if From is.
	Ends [2]*Snapshot `json:"-"`
}

// Entry is a bead in a Diff, as it last was.
type Entry struct {
	graph.Ref
	// Kind and Changes are set for a bead that is in both snapshots.
	Kind    Kind          `json:"kind,omitempty"`
	Changes []bead.Change `json:"changes,omitempty"`
}
