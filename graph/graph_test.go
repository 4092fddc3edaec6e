package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bd-explore/internal/bead"
)

var today = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

// store is a Source in memory, which counts how often it is read.
type store struct {
	cards      map[string]*bead.Card
	dependents map[string][]*bead.Card
	unclosed   []*bead.Card
	reads      int
}

func (s *store) Card(id string) (*bead.Card, bool) {
	s.reads++
	card, ok := s.cards[id]
	return card, ok
}

func (s *store) Dependents(id string) []*bead.Card {
	s.reads++
	return s.dependents[id]
}

func (s *store) Unclosed() []*bead.Card {
	s.reads++
	return s.unclosed
}

func newStore(cards []*bead.Card) *store {
	s := &store{cards: map[string]*bead.Card{}, dependents: map[string][]*bead.Card{}}
	for _, c := range slices.SortedFunc(slices.Values(cards), func(a, b *bead.Card) int { return cmp.Compare(a.ID, b.ID) }) {
		s.cards[c.ID] = c
		if c.Status != bead.Closed {
			s.unclosed = append(s.unclosed, c)
		}
		for _, e := range c.Edges {
			if held := s.dependents[e.To]; len(held) == 0 || held[len(held)-1] != c {
				s.dependents[e.To] = append(held, c)
			}
		}
	}
	return s
}

// parse reads beads separated by semicolons. Each is an id and any of: TYPE>ID
// for an edge (>ID blocks, ^ID is the parent, any>ID and also>ID wait with that
// option), P0 to P4, type=T, until=DAYS, idle=DAYS, beat=DAYS, +pinned, +ephemeral, a status.
func parse(text string) []*bead.Card {
	var cards []*bead.Card
	for spec := range strings.SplitSeq(text, ";") {
		words := strings.Fields(spec)
		c := &bead.Card{ID: words[0], Status: bead.Open, Type: "task", Priority: 2, Updated: today}
		for _, word := range words[1:] {
			kind, to, isEdge := strings.Cut(strings.Replace(word, "^", "parent-child>", 1), ">")
			key, value, _ := strings.Cut(word, "=")
			days, _ := strconv.Atoi(value)
			switch {
			case isEdge && (kind == "any" || kind == "also"):
				c.Edges = append(c.Edges, bead.Edge{To: to, Type: bead.WaitsFor, AnyChildren: kind == "any", AlsoBlocks: kind == "also"})
			case isEdge:
				c.Edges = append(c.Edges, bead.Edge{To: to, Type: cmp.Or(kind, bead.Blocks)})
			case word[0] == 'P':
				c.Priority = int(word[1] - '0')
			case key == "type":
				c.Type = value
			case key == "until":
				c.DeferUntil = today.AddDate(0, 0, days)
			case key == "idle":
				c.Updated = today.AddDate(0, 0, -days)
			case key == "beat":
				c.Heartbeat = today.AddDate(0, 0, -days)
			case word[0] == '+':
				c.Pinned, c.Ephemeral = word == "+pinned", word == "+ephemeral"
			default:
				c.Status = word
			}
		}
		cards = append(cards, c)
	}
	return cards
}

func graphOf(text string) *Graph { return New(newStore(parse(text)), today) }

func want(t *testing.T, what string, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("%s: got %s, want %s", what, text, want)
	}
}

func each[T any](items []T, describe func(T) string) []string {
	described := []string{}
	for _, item := range items {
		described = append(described, describe(item))
	}
	return described
}

func sorted(ids []string) []string { return slices.Sorted(slices.Values(ids)) }

func TestReadiness(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, beads, ready, blocked string }{
		{"a live blocker", "a; b >a; c conditional-blocks>a", "[a]", "[b c]"},
		{"any status but closed and pinned is live", "a review; b deferred; c >a; d >b; e in_progress >a", "[]", "[c d e]"},
		{"closed, pinned and missing blockers", "a closed; b pinned; c >a >b >gone", "[c]", "[]"},
		{"the pinned flag", "a +pinned; b >a", "[]", "[b]"},
		{"a closed bead is not blocked", "a; b closed >a; c pinned >a", "[a]", "[]"},
		{"loose edges", "a; b related>a discovered-from>a odd>a", "[a b]", "[]"},
		{"spellings that bd ignores", "a; b blocked-by>a; e >a; c parent_child>e", "[a b c]", "[e]"},
		{"children inherit at any depth", "a ^b; b ^e; e >x; x", "[x]", "[a b e]"},
		{"any parent will do", "a ^e ^f; e; f >x; x", "[e x]", "[a f]"},
		{"a closed parent passes nothing on", "a ^b; b closed ^e; e >x; x", "[a x]", "[e]"},
		{"a parent's status does not block", "a ^e; e blocked", "[a]", "[]"},
		{"a ring of parents", "a ^b; b ^a", "[a b]", "[]"},
		{"a blocked ring of parents", "a ^b; b ^c; c ^a >x; x", "[x]", "[a b c]"},
		{"a bead that blocks itself", "a >a", "[]", "[a]"},
		{"waiting for all children", "s; a ^s; b closed ^s; w waits-for>s", "[a s]", "[w]"},
		{"waiting for any child", "s; a ^s; w any>s", "[a s]", "[w]"},
		{"any child is closed", "s; a ^s; b closed ^s; w any>s", "[a s w]", "[]"},
		{"a pinned child is not a closed one", "s; a ^s; b pinned ^s; w any>s", "[a s]", "[w]"},
		{"waiting for no children", "s; v any>s; w waits-for>s; x also>s", "[s v w]", "[x]"},
		{"the children of a closed bead", "s closed; a ^s; w waits-for>s", "[a]", "[w]"},
		{"deferral", "a until=1; b until=-1; c deferred; d deferred until=-1; e deferred until=1", "[b d]", "[]"},
		{"only a direct parent defers", "e closed until=1; a ^e; b ^a", "[b]", "[]"},
		{"types", "a type=gate; b type=molecule; c type=epic; d type=merge-request; e +ephemeral", "[c]", "[]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			g := graphOf(c.beads)
			var ready []string
			for _, card := range g.Ready() {
				ready = append(ready, card.ID)
			}
			want(t, "ready", sorted(ready), c.ready)
			want(t, "blocked", g.Blocked(), c.blocked)
		})
	}
}

func TestStale(t *testing.T) {
	t.Parallel()
	g := graphOf("a idle=31; b in_progress idle=90; c idle=30; d deferred idle=90; e closed idle=90; f +ephemeral idle=90;" +
		"g in_progress idle=90 beat=1; h in_progress idle=95 beat=40")
	want(t, "stale", g.Stale(), "[h b a]")
}

func TestDescendants(t *testing.T) {
	t.Parallel()
	g := graphOf("e ^c; a closed parent_child>e; b ^e ^a; c ^a; x >e")
	want(t, "descendants", g.Descendants("e"), "[a b c]")
	want(t, "descendants of no bead", g.Descendants("gone"), "[]")
	want(t, "progress", fmt.Sprint(g.Progress("e")), "1 3")
}

func TestReadsOnlyWhatItReaches(t *testing.T) {
	t.Parallel()
	s := newStore(append(parse("a; b >a"), generate(1000, func(i int) string { return fmt.Sprint(">n", i-1) })...))
	g := New(s, today)
	want(t, "reads by New", s.reads, "0")
	g.Blast("b")
	want(t, "reads by Blast", s.reads, "3")
}
