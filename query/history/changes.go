package history

import (
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Changes lists what differs between two versions of a bead. Either may be nil.
func Changes(before, after *bead.Bead) []answer.Change {
	type key struct{ field, value string }
	was := factsOf(before)
	surplus := make(map[key]int, len(was))
	for _, f := range was {
		surplus[key{f.Field, f.Value}]++
	}
	changes := []answer.Change{}
	if before != nil && after != nil && before.ID != after.ID {
		changes = append(changes, answer.Change{Field: idField, Old: before.ID, New: after.ID})
	}
	for _, f := range factsOf(after) {
		if k := (key{f.Field, f.Value}); surplus[k] > 0 {
			surplus[k]--
		} else {
			changes = append(changes, answer.Change{Field: f.Field, New: f.Value, Listed: f.Listed, Edge: f.Edge})
		}
	}
	for _, f := range was {
		k := key{f.Field, f.Value}
		if surplus[k] == 0 {
			continue
		}
		surplus[k]--
		i := slices.IndexFunc(changes, func(c answer.Change) bool { return c.Field == f.Field })
		if i >= 0 && !f.Listed {
			changes[i].Old = f.Value
		} else {
			changes = append(changes, answer.Change{Field: f.Field, Old: f.Value, Listed: f.Listed, Edge: f.Edge})
		}
	}
	slices.SortStableFunc(changes, func(a, b answer.Change) int { return strings.Compare(sortKey(a.Field), sortKey(b.Field)) })
	return changes
}

func factsOf(b *bead.Bead) (facts []bead.Fact) {
	if b != nil {
		b.Facts(func(f bead.Fact) { facts = append(facts, f) })
	}
	return facts
}

// sortKey puts the id, the status and the title before the other fields, which are in alphabetical order.
func sortKey(field string) string {
	if field == idField || field == "status" || field == "title" {
		return " " + field
	}
	return field
}
