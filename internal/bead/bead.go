// Package bead is the vocabulary of the program: what a bead is, what its
// edges mean, how a short id resolves and what counts as a change. Each of
// those rules lives here and nowhere else.
package bead

import (
	"strconv"
	"strings"
	"time"

	"bd-explore/internal/record"
)

// The statuses that carry a rule. A store may use any other.
const (
	Open       = "open"
	InProgress = "in_progress"
	Deferred   = "deferred"
	Closed     = "closed"
	Pinned     = "pinned"
	Tombstone  = "tombstone"
)

// The types that carry a rule. A memory is kept as a bead of type Memory whose
// id is MemoryPrefix and its key, whose title is the key and whose description
// is the value.
const (
	Epic         = "epic"
	Memory       = "memory"
	MemoryPrefix = "mem:"
)

// Card is a bead without its prose: what a list or a graph needs of it.
type Card struct {
	ID, Title    string
	Status, Type string
	Priority     int
	// Pinned is bd's flag of that name, which is not the status.
	Pinned, Ephemeral bool
	// A time that the export lacks is zero.
	Created, Updated, DeferUntil time.Time
	// Heartbeat is the last sign of life from whoever holds its lease.
	Heartbeat time.Time
	Edges     []Edge
}

// Live reports whether the bead can still block others, by bd's rule.
func (c *Card) Live() bool {
	return c.Status != Closed && c.Status != Pinned && c.Status != Tombstone
}

// IsMemory reports whether the card stands for a memory.
func (c *Card) IsMemory() bool { return c.Kind() == record.Memory }

// Touched is when the bead was last written, as far as the export says.
func (c *Card) Touched() time.Time {
	if c.Updated.IsZero() {
		return c.Created
	}
	return c.Updated
}

// Bead is one line of an export.
type Bead struct {
	Card
	Description, Design, Acceptance, Notes, CloseReason string

	Assignee string
	Labels   []string
	Comments []Comment
	ClosedAt time.Time
	// Compacted is set once bd has replaced the prose with a summary.
	Compacted bool
	// ExternalRef names the bead in another tracker, and SpecID the document that specifies it.
	ExternalRef, SpecID string
	Metadata, Payload   Data
	// Extra holds the line's other members, and those four as they were written, in their order.
	Extra []Member
}

// Comment is one comment on a bead.
type Comment struct {
	Author, Text string
	Created      time.Time
}

// Member is a key of an export line with its value as JSON text.
type Member struct{ Key, JSON string }

// Key is the form in which statuses, types, labels and assignees are compared:
// case and the choice of hyphen or underscore do not matter.
func Key(value string) string {
	return strings.ReplaceAll(strings.ToLower(value), "-", "_")
}

// Statuses lists the statuses that bd has built in.
func Statuses() []string {
	return []string{Open, InProgress, "blocked", Deferred, Closed, Pinned, "hooked", Tombstone}
}

// Types lists the types that bd and br have, or once had, built in.
func Types() []string {
	return []string{
		"bug", "feature", "task", Epic, "chore", "decision", "spike", "story", "milestone", "message",
		"molecule", "gate", "event", "merge-request", "agent", "role", "rig", "convoy", "slot", "docs",
		"question", Memory,
	}
}

// Member returns the member of Extra with this key. Its JSON is "" if there is none.
func (b *Bead) Member(key string) Member {
	for _, m := range b.Extra {
		if m.Key == key {
			return m
		}
	}
	return Member{Key: key}
}

// Creator returns who made the bead, if it says.
func (b *Bead) Creator() string {
	name, _ := strconv.Unquote(b.Member("created_by").JSON)
	return name
}
