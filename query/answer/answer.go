// Package answer holds the results of the reading commands as plain values.
// Their JSON form is the contract with scripts: lists are never null, and a
// commit is always a full hash.
package answer

import (
	"time"

	"bd-explore/internal/bead"
)

// Answer is the result of any reading command.
type Answer interface {
	// About returns what every answer says besides its content.
	About() *Meta
}

// Meta says what an answer reflects and what went wrong on the way.
type Meta struct {
	Warnings []string `json:"warnings"`
	// Snapshot is nil for an answer that compares two.
	Snapshot *Snapshot `json:"snapshot,omitempty"`
	// Hints depend on what the cache happens to hold, so they stay off stdout.
	Hints []string `json:"-"`
}

// About implements Answer.
func (m *Meta) About() *Meta { return m }

// Source is where a snapshot's beads came from.
type Source string

// The sources.
const (
	FromCommit   Source = "commit"
	FromFile     Source = "file"
	FromDatabase Source = "database"
)

// Snapshot names the state of the store that an answer reflects.
type Snapshot struct {
	Source Source `json:"source"`
	// Commit is nil unless Source is FromCommit.
	Commit *string `json:"commit"`
	// Date is the commit's.
	Date time.Time `json:"date,omitzero"`
	// Uncommitted counts the beads in which the store differs from HEAD's export.
	Uncommitted int `json:"uncommitted"`
	// History is set when the answer covers every ancestor of Commit too.
	History bool `json:"history,omitempty"`
	// Digest identifies the export's content.
	Digest string `json:"-"`
}

// Progress is how far the work under an epic has come.
type Progress struct {
	Closed int `json:"closed"`
	Total  int `json:"total"`
}

// Ref is what a list says of a bead.
type Ref struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Status   string `json:"status"`
	Priority int    `json:"priority"`
	Type     string `json:"issue_type"`
	// Edges lets a diagram join the beads it shows.
	Edges []bead.Edge `json:"-"`
}

// RefOf returns what a list says of a card.
func RefOf(c *bead.Card) Ref {
	return Ref{ID: c.ID, Title: c.Title, Status: c.Status, Priority: c.Priority, Type: c.Type, Edges: c.Edges}
}
