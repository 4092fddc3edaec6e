package bead

import (
	"slices"
	"strings"
)

// Unexported reports whether a plain bd export leaves the bead out: it is
// ephemeral, a template, or of a type that serves bd's own machinery.
func (b *Bead) Unexported() bool {
	switch b.Type {
	case "agent", "role", "message":
		return true
	}
	return b.Ephemeral || b.IsTemplate()
}

// IsWork is false for the records that bd's own machinery files, many alike.
func (c *Card) IsWork() bool {
	// The steps of a workflow are made anew for each run.
	isStep := strings.Contains(c.ID, "-mol-") || strings.Contains(c.ID, "-wisp-")
	return !isStep && !slices.Contains([]string{"event", "gate", "molecule", "merge-request", "convoy"}, c.Type)
}

// IsTemplate reports whether other beads are made from this one.
func (b *Bead) IsTemplate() bool { return slices.ContainsFunc(b.Extra, marksTemplate) }

func marksTemplate(m Member) bool {
	return m.Key == "is_template" && (m.JSON == "true" || m.JSON == "1")
}

// Unversioned reports whether bd keeps the bead out of Dolt's commits although it exports it.
func (b *Bead) Unversioned() bool {
	return slices.Contains(b.Extra, Member{Key: "no_history", JSON: "true"})
}
