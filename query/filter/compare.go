package filter

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/when"
	"bd-explore/query/corpus"
)

var (
	priorityFilter = Filter{Name: "priority", Example: "<=1", Help: "Has that priority, from 0 (highest) to 4", apply: anyOf(withPriority)}
	createdFilter  = dateFilter("created", ">2026-01-14", (*snapshot.Snapshot).Created)
	updatedFilter  = dateFilter("updated", "7d", (*snapshot.Snapshot).Updated)
	closedFilter   = dateFilter("closed", "2026-02", (*snapshot.Snapshot).Closed)
)

// comparison is the operator that starts a value such as "<=1". It may be "".
type comparison string

func cutComparison(value string) (operator comparison, operand string, ok bool) {
	operand = strings.TrimLeft(value, "<>=")
	operator = comparison(strings.TrimSuffix(value, operand))
	return operator, operand, slices.Contains([]comparison{"", "=", "<", "<=", ">", ">="}, operator)
}

// holds reports whether order, the sign of a difference, satisfies c.
func (c comparison) holds(order int) bool {
	switch {
	case order < 0:
		return c == "<" || c == "<="
	case order > 0:
		return c == ">" || c == ">="
	}
	return c != "<" && c != ">"
}

func withPriority(c *corpus.Corpus, value string) (*snapshot.Set, error) {
	operator, operand, ok := cutComparison(value)
	want, err := strconv.Atoi(strings.TrimPrefix(strings.ToLower(operand), "p"))
	inStore := c.Snapshot.Values(snapshot.Priority)
	exists := 0 <= want && want <= 4 || slices.Contains(inStore, bead.Key(strconv.Itoa(want)))
	if err != nil || !ok || operator == "" && !exists {
		return nil, badValue("priority", value, []string{"0", "1", "2", "3", "4", "P0 to P4", "or a comparison such as <=1"})
	}
	docs := c.Snapshot.NewSet()
	for _, key := range inStore {
		if operator.holds(priorityOf(key) - want) {
			docs.InPlaceUnion(c.Snapshot.Having(snapshot.Priority, key))
		}
	}
	return docs, nil
}

// priorityOf reads a value of the priority facet, in which bead.Key has respelled a minus.
func priorityOf(key string) int {
	priority, _ := strconv.Atoi(strings.ReplaceAll(key, "_", "-"))
	return priority
}

// dateFilter selects by a time. A bare age means "within the last"; after an
// operator it stands for the moment that long ago.
func dateFilter(name, example string, timeOf func(*snapshot.Snapshot, snapshot.Doc) time.Time) Filter {
	having := func(b *corpus.Beads, value string) (*snapshot.Set, error) {
		operator, operand, isOperator := cutComparison(value)
		span, isDate := when.Parse(operand, b.State.Today)
		if !isOperator || !isDate {
			return nil, badValue(name, value, []string{"2026-01-14", ">2026-01-14", "<2026-02", "or 7d for the last 7 days"})
		}
		if span.Relative && operator == "" {
			operator = ">="
		}
		docs := b.Snapshot.NewSet()
		snapshot.Each(b.Snapshot.All(), func(doc snapshot.Doc) {
			t := timeOf(b.Snapshot, doc)
			order := 0
			if t.Before(span.Start) {
				order = -1
			} else if t.After(span.End) {
				order = 1
			}
			if !t.IsZero() && operator.holds(order) {
				docs.Set(uint(doc))
			}
		})
		return docs, nil
	}
	return Filter{Name: name, Example: example, Help: "Was " + name + " then", apply: anyOf(inEach(having))}
}
