package bead

import (
	"strconv"
	"time"

	"bd-explore/internal/record"

	"github.com/cespare/xxhash/v2"
)

// Fact is one value that a change can be about.
type Fact struct {
	Field, Value string
	// Listed is set for an entry of a list, of which a field may have several.
	Listed bool
	// Edge is set for a dependency.
	Edge *Edge
}

// Facts calls visit with everything about the bead that is not noise. Noise is
// most of what bd rewrites: timestamps, hashes, counters, the order of keys and
// of lists, and empty values written or left out.
func (b *Bead) Facts(visit func(Fact)) {
	add := func(field, value string, listed bool) {
		if value != "" {
			visit(Fact{Field: field, Value: value, Listed: listed})
		}
	}
	add("status", b.Status, false)
	if !b.IsMemory() {
		add("priority", strconv.Itoa(b.Priority), false)
	}
	add("issue_type", b.Type, false)
	add("assignee", b.Assignee, false)
	if b.Pinned {
		add("pinned", "true", false)
	}
	if b.Ephemeral {
		add("ephemeral", "true", false)
	}
	if !b.DeferUntil.IsZero() {
		// Dolt rounds to whole seconds, which must not look like a new date.
		add("defer_until", b.DeferUntil.UTC().Round(time.Second).Format(time.RFC3339), false)
	}
	for _, t := range b.Record().Texts {
		switch {
		case t.Field == record.FieldID || t.Field == record.FieldMetadata:
		case t.Author != "":
			add(t.Field.String(), t.Author+": "+t.Body, true)
		default:
			add(t.Field.String(), t.Body, t.Field == record.FieldLabels || t.Field == record.FieldComments)
		}
	}
	for _, d := range b.Metadata {
		add(record.FieldMetadata.String(), d.String(), true)
	}
	for i := range b.Edges {
		e := &b.Edges[i]
		visit(Fact{Field: "dependencies", Value: e.Type + " " + e.Target(), Listed: true, Edge: e})
	}
	for _, m := range b.Extra {
		add(m.Key, m.value(), false)
	}
}

// value is the member's value if people set it, and "" if it is bookkeeping.
func (m Member) value() string {
	switch m.Key {
	case "estimated_minutes", "is_template", "await_type", "await_id":
		switch m.JSON {
		case "null", "false", "0":
			return ""
		}
		if text, err := strconv.Unquote(m.JSON); err == nil {
			return text
		}
		return m.JSON
	case "due_at":
		var due time.Time
		if due.UnmarshalJSON([]byte(m.JSON)) == nil && !due.IsZero() {
			return due.UTC().Round(time.Second).Format(time.RFC3339)
		}
	}
	return ""
}

// Digest is equal for two versions of a bead that have the same Facts.
func (b *Bead) Digest() uint64 {
	sum := hash(0, b.ID)
	b.Facts(func(f Fact) {
		// A sum does not depend on the order of its terms.
		sum += hash(hash(0, f.Field), f.Value)
	})
	return sum
}

func hash(seed uint64, text string) uint64 {
	var d xxhash.Digest
	d.ResetWithSeed(seed)
	_, _ = d.WriteString(text)
	return d.Sum64()
}
