package query

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/syntax"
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

func applySort(_ *view, f syntax.Filter, s *selection) error {
	if f.Negated {
		return Usagef("sort: cannot be negated; add -asc or -desc, as in sort:created-asc")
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
func (p *pooled) sorted(docs *snapshot.Set, s *selection, keys ...sortKey) ordering {
	var orderings []ordering
	chatter := p.setOfEach((*view).chatter).Difference(s.wantedTypes)
	if chatter.Any() {
		orderings = append(orderings, func(a, b snapshot.Doc) int { return compareBools(chatter.Test(uint(a)), chatter.Test(uint(b))) })
	}
	for _, key := range keys {
		sign := 1
		if key.descending {
			sign = -1
		}
		orderings = append(orderings, key.order(p.Snapshot, docs, sign))
	}
	return func(a, b snapshot.Doc) int {
		for _, compare := range orderings {
			if order := compare(a, b); order != 0 {
				return order
			}
		}
		return 0
	}
}

// chatter returns the wisps and messages.
func (v *view) chatter() *snapshot.Set {
	docs := v.snap.NewSet()
	if v.hasChatter() {
		for doc := range v.snap.Unexported().All() {
			docs.Set(uint(doc))
		}
	}
	return docs
}

// hasChatter reports whether the view has all that agents write to bd's database.
// An export that has wisps was committed with them on purpose.
func (v *view) hasChatter() bool {
	return v.state.About.DoltCommit != nil || v.state.About.Source == answer.FromDatabase
}

// triageOrder orders ready beads as triage does, but for ties.
func (p *pooled) triageOrder(docs *snapshot.Set) ordering {
	scores := make([]float64, p.Span())
	for i, v := range p.views {
		byID := v.latest().graph().Scores()
		snapshot.Each(p.SetOf(i, docs), func(own snapshot.Doc) { scores[p.DocOf(i, own)] = byID[v.idOf(own)] })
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
