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
	// Stores holds the state of each store, if the answer says which its beads are
	// from. Snapshot is then the first. StoresOmitted counts those that a budget dropped.
	Stores        []Snapshot `json:"stores,omitempty"`
	StoresOmitted int        `json:"stores_omitted,omitempty"`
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
	// FromDolt is one of Dolt's commits, where FromDatabase is what bd shows now.
	FromDolt Source = "dolt"
)

// Snapshot names the state of the store that an answer reflects.
type Snapshot struct {
	// Store is as in a Ref.
	Store  string `json:"store,omitempty"`
	Source Source `json:"source"`
	// Commit is git's, and nil if the state is in none of those.
	Commit *string `json:"commit"`
	// DoltCommit is the Dolt commit that has the state or, for bd's database, the last one before it.
	DoltCommit *string `json:"dolt_commit"`
	// ClockCommit is the commit of git's that was asked for, if the state is Dolt's at its time.
	ClockCommit string `json:"clock_commit,omitempty"`
	// Date is the commit's.
	Date time.Time `json:"date,omitzero"`
	// Fetched is set for the last Dolt commit that a clone without a database has fetched.
	Fetched bool `json:"fetched,omitempty"`
	// Written is set for an export that has stopped being written, and says when it last was.
	Written time.Time `json:"written,omitzero"`
	// Uncommitted counts the beads in which the store differs from HEAD's export.
	Uncommitted int `json:"uncommitted"`
	// History is set when the answer covers every ancestor of the commits too.
	History bool `json:"history,omitempty"`
	// WithPresent is set if it also covers a present that is in no commit.
	WithPresent bool `json:"-"`
	// Digest identifies the export's content.
	Digest string `json:"-"`
}

// Progress is how far the work under an epic has come.
type Progress struct {
	Closed int `json:"closed"`
	Total  int `json:"total"`
}

// Gone stands for the status of a bead that has been deleted.
const Gone = "deleted"

// Ref is what a list says of a bead.
type Ref struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Status   string `json:"status"`
	Priority int    `json:"priority"`
	Type     string `json:"issue_type"`
	// Store is the value of --store that names the bead's store. It is set in an answer
	// about several, and for a bead that is not in the store that was asked.
	Store string `json:"store,omitempty"`
	// Now is the bead's present status, or Gone, if that is not Status.
	Now string `json:"now,omitempty"`
	// Outdated says what has replaced the bead, if another has: "superseded by ID", "duplicate of ID".
	Outdated string `json:"outdated,omitempty"`
	// Edges lets a diagram join the beads it shows.
	Edges []bead.Edge `json:"-"`
}

// RefOf returns what a list says of a card.
func RefOf(c *bead.Card) Ref {
	return Ref{ID: c.ID, Title: c.Title, Status: c.Status, Priority: c.Priority, Type: c.Type, Outdated: c.Outdated(), Edges: c.Edges}
}

// SetStore names the store of the bead, in whichever entry of a list has the Ref.
func (r *Ref) SetStore(store string) { r.Store = store }
