package filter

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/order"
	"bd-explore/query/corpus"
	"bd-explore/query/syntax"
	"bd-explore/query/usage"
)

var sortFilter = Filter{
	Name: "sort", Example: "priority|created|updated|closed|id",
	Help:  "Orders the matches: most urgent or newest first, ids ascending; add -asc or -desc to choose",
	apply: applySort,
}

// ordering puts one version before another. It returns 0 for a tie.
type ordering func(a, b snapshot.Doc) int

// sortKey is something to sort by.
type sortKey struct {
	name       string
	descending bool
	// order returns the ordering of docs. sign is 1 if it ascends, and -1 if it descends.
	order func(snap *snapshot.Snapshot, docs *snapshot.Set, sign int) ordering
}

var (
	newestFirst = sortKey{name: "updated", descending: true, order: byTime((*snapshot.Snapshot).Updated)}
	sortKeys    = []sortKey{
		{name: "priority", order: byPriority},
		{name: "created", descending: true, order: byTime((*snapshot.Snapshot).Created)},
		newestFirst,
		{name: "closed", descending: true, order: byTime((*snapshot.Snapshot).Closed)},
		{name: "id", order: byID},
	}
)

func applySort(s *Selection, f syntax.Filter) error {
	if f.Negated {
		return usage.Errorf("sort: cannot be negated; add -asc or -desc, as in sort:created-asc")
	}
	for _, value := range f.Values {
		name, direction, _ := strings.Cut(bead.Key(value), "_")
		i := slices.IndexFunc(sortKeys, func(key sortKey) bool { return key.name == name })
		if i < 0 || !slices.Contains([]string{"", "asc", "desc"}, direction) {
			return badValue("sort", value, []string{"priority", "created", "updated", "closed", "id", "or one with -asc or -desc"})
		}
		key := sortKeys[i]
		if direction != "" {
			key.descending = direction == "desc"
		}
		s.sort = append(s.sort, key)
	}
	return nil
}

// sorted returns the ordering of docs by keys. Wisps and messages come last, unless they were asked for.
func (s *Selection) sorted(docs *snapshot.Set, keys ...sortKey) ordering {
	var orderings []ordering
	chatter := s.corpus.Chatter().Difference(s.wantedTypes)
	if chatter.Any() {
		orderings = append(orderings, func(a, b snapshot.Doc) int { return order.Bools(chatter.Test(uint(a)), chatter.Test(uint(b))) })
	}
	for _, key := range keys {
		sign := 1
		if key.descending {
			sign = -1
		}
		orderings = append(orderings, key.order(s.corpus.Snapshot, docs, sign))
	}
	return func(a, b snapshot.Doc) int {
		for _, compare := range orderings {
			if sign := compare(a, b); sign != 0 {
				return sign
			}
		}
		return 0
	}
}

// triageOrder orders ready beads as triage does, but for ties.
func triageOrder(c *corpus.Corpus, docs *snapshot.Set) ordering {
	scores := make([]float64, c.Snapshot.Span())
	for _, b := range c.Parts {
		byID := b.Latest().Graph.Scores()
		snapshot.Each(c.Own(b.Store, docs), func(own snapshot.Doc) { scores[c.Doc(b.Store, own)] = byID[b.IDOf(own)] })
	}
	return func(a, b snapshot.Doc) int { return cmp.Compare(scores[b], scores[a]) }
}

// unset is the number of a version that lacks what is sorted by. It comes last in either direction.
const unset = math.MaxInt64

// byNumber orders versions by their entries in numbers.
func byNumber(numbers []int64) ordering {
	return func(a, b snapshot.Doc) int { return cmp.Compare(numbers[a], numbers[b]) }
}

func byTime(timeOf func(*snapshot.Snapshot, snapshot.Doc) time.Time) func(*snapshot.Snapshot, *snapshot.Set, int) ordering {
	return func(snap *snapshot.Snapshot, docs *snapshot.Set, sign int) ordering {
		numbers := make([]int64, snap.Span())
		snapshot.Each(docs, func(doc snapshot.Doc) {
			numbers[doc] = unset
			if t := timeOf(snap, doc); !t.IsZero() {
				numbers[doc] = int64(sign) * t.UnixMicro()
			}
		})
		return byNumber(numbers)
	}
}

func byPriority(snap *snapshot.Snapshot, _ *snapshot.Set, sign int) ordering {
	numbers := slices.Repeat([]int64{unset}, snap.Span())
	for _, key := range snap.Values(snapshot.Priority) {
		number := int64(sign * priorityOf(key))
		snapshot.Each(snap.Having(snapshot.Priority, key), func(doc snapshot.Doc) { numbers[doc] = number })
	}
	return byNumber(numbers)
}

func byID(snap *snapshot.Snapshot, docs *snapshot.Set, sign int) ordering {
	ids := make([]string, snap.Span())
	snapshot.Each(docs, func(doc snapshot.Doc) { ids[doc] = sortableID(snap.ID(doc)) })
	return func(a, b snapshot.Doc) int { return sign * strings.Compare(ids[a], ids[b]) }
}

// sortableID puts its length before each part of an id that is a number, so that
// bd-9 sorts before bd-10, and bd-a3.2 before bd-a3.10.
func sortableID(id string) string {
	var key strings.Builder
	key.Grow(len(id) + 4)
	for id != "" {
		end := strings.IndexAny(id, "-.")
		if end < 0 {
			end = len(id)
		}
		if strings.Trim(id[:end], "0123456789") == "" {
			key.WriteByte(byte(min(end, ' ')))
		}
		end = min(end+1, len(id))
		key.WriteString(id[:end])
		id = id[end:]
	}
	return key.String()
}
