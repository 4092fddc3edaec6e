package bead

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Change is a real difference between two versions of a bead. In a list (labels,
// dependencies, comments) each entry added or removed is a change of its own,
// with Old or New empty.
type Change struct {
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

// fact is one value that a change can be about.
type fact struct {
	field, value string
	listed       bool
}

// facts calls visit with everything about the bead that is not noise. Noise is
// most of what bd rewrites: timestamps, hashes, counters, the order of keys and
// of lists, and empty values written or left out.
func (b *Bead) facts(visit func(fact)) {
	add := func(field, value string, listed bool) {
		if value != "" {
			visit(fact{field, value, listed})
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
	for t := range b.Texts() {
		switch {
		case t.Field == FieldID:
		case t.Comment != nil && t.Comment.Author != "":
			add(t.Field.String(), t.Comment.Author+": "+t.Body, true)
		default:
			add(t.Field.String(), t.Body, t.Field == FieldLabels || t.Field == FieldComments)
		}
	}
	for _, e := range b.Edges {
		value := e.Type + " " + e.To
		if e.AnyChildren {
			value += " (any-children)"
		}
		if e.AlsoBlocks {
			value += " (also blocks)"
		}
		add("dependencies", value, true)
	}
	for _, m := range b.Extra {
		add(m.Key, m.value(), false)
	}
}

// value is the member's value if people set it, and "" if it is bookkeeping.
func (m Member) value() string {
	switch m.Key {
	case "external_ref", "estimated_minutes", "spec_id", "is_template", "await_type", "await_id":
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

// Digest is equal for two versions of a bead when Changes finds nothing.
func (b *Bead) Digest() uint64 {
	sum := hash(0, b.ID)
	b.facts(func(f fact) {
		// A sum does not depend on the order of its terms.
		sum += hash(hash(0, f.field), f.value)
	})
	return sum
}

// TextDigest is equal for twins: beads whose title and prose are the same.
func (b *Bead) TextDigest() uint64 {
	var sum uint64
	for t := range b.Texts() {
		if ProseFields.Has(t.Field) {
			sum = hash(sum+uint64(t.Field), t.Body)
		}
	}
	return sum
}

func hash(seed uint64, text string) uint64 {
	var d xxhash.Digest
	d.ResetWithSeed(seed)
	_, _ = d.WriteString(text)
	return d.Sum64()
}

// Changes lists what differs between two versions of a bead. Either may be nil.
func Changes(before, after *Bead) []Change {
	was, is := factsOf(before), factsOf(after)
	surplus := make(map[fact]int, len(was))
	for _, f := range was {
		surplus[f]++
	}
	changes := []Change{}
	for _, f := range is {
		if surplus[f] > 0 {
			surplus[f]--
		} else {
			changes = append(changes, Change{Field: f.field, New: f.value})
		}
	}
	for _, f := range was {
		if surplus[f] == 0 {
			continue
		}
		surplus[f]--
		if i := slices.IndexFunc(changes, func(c Change) bool { return c.Field == f.field }); i >= 0 && !f.listed {
			changes[i].Old = f.value
		} else {
			changes = append(changes, Change{Field: f.field, Old: f.value})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(sortKey(a.Field), sortKey(b.Field)) })
	return changes
}

// sortKey puts the status and the title before the other fields, which are in alphabetical order.
func sortKey(field string) string {
	if field == "status" || field == "title" {
		return " " + field
	}
	return field
}

func factsOf(b *Bead) (facts []fact) {
	if b != nil {
		b.facts(func(f fact) { facts = append(facts, f) })
	}
	return facts
}
