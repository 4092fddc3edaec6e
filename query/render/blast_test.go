package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bd-explore/graph"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

var graphToday = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)

// deck is a small graph.Source, sorted by id.
type deck []*bead.Card

func (d deck) where(want func(*bead.Card) bool) []*bead.Card {
	return slices.DeleteFunc(slices.Clone(d), func(c *bead.Card) bool { return !want(c) })
}

func (d deck) Card(id string) (*bead.Card, bool) {
	if found := d.where(func(c *bead.Card) bool { return c.ID == id }); len(found) > 0 {
		return found[0], true
	}
	return nil, false
}

func (d deck) Dependents(id string) []*bead.Card {
	return d.where(func(c *bead.Card) bool {
		return slices.ContainsFunc(c.Edges, func(e bead.Edge) bool { return e.To == id })
	})
}

func (d deck) Unclosed() []*bead.Card {
	return d.where(func(c *bead.Card) bool { return c.Status != bead.Closed })
}

// graphCard makes a task. Each edge is a type and an id.
func graphCard(id, status, title string, edges ...string) *bead.Card {
	c := &bead.Card{ID: id, Title: title, Status: status, Type: "task", Priority: 2, Updated: graphToday}
	for _, e := range edges {
		kind, to, _ := strings.Cut(e, " ")
		c.Edges = append(c.Edges, bead.Edge{To: to, Type: kind})
	}
	return c
}

func shopDeck() deck {
	return deck{
		graphCard("s-api", "open", "Orders API", "blocks s-db", "blocks s-rfc", "parent-child s-epic"),
		graphCard("s-app", "open", "Mobile app", "blocks s-api"),
		graphCard("s-db", "in_progress", "Schema", "blocks s-host"),
		graphCard("s-docs", "open", "Guide", "blocked-by s-api"),
		graphCard("s-epic", "open", "Checkout", "blocks s-law"),
		graphCard("s-host", "open", "Provision"),
		graphCard("s-idea", "closed", "Idea"),
		graphCard("s-ios", "open", "iOS", "parent-child s-app", "blocks s-web"),
		graphCard("s-law", "open", "Legal review"),
		graphCard("s-rfc", "closed", "Design", "blocks s-idea", "parent-child s-epic"),
		graphCard("s-web", "open", "Web", "conditional-blocks s-app", "blocks s-ios"),
	}
}

// chainDeck is n beads, each blocked by the one before.
func chainDeck(n int) deck {
	d := make(deck, n)
	for i := range d {
		d[i] = graphCard(fmt.Sprintf("c-%04d", i), "open", "Link", fmt.Sprintf("blocks c-%04d", i-1))
	}
	return d
}

func graphMeta() answer.Meta {
	return answer.Meta{Snapshot: &answer.Snapshot{Source: answer.FromFile, Digest: "d1"}}
}

func (d deck) blast(id string) *answer.Blast {
	b, _ := graph.New(d, graphToday).Blast(id)
	b.Meta = graphMeta()
	return b
}

func sameText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// checkBudgets tries budgets from the least up to what the whole answer needs.
func checkBudgets(t *testing.T, draw func(budget int) string, check func(budget int, text string)) {
	t.Helper()
	whole := draw(1 << 20)
	for budget := 100; budget < size(whole); budget += 1 + budget/50 {
		text := draw(budget)
		if size(text) > budget || !strings.Contains(text, "…") {
			t.Fatalf("a budget of %d gave %d characters, or an unmarked cut:\n%s", budget, size(text), text)
		}
		check(budget, text)
	}
}

func TestBlastText(t *testing.T) {
	t.Parallel()
	sameText(t, blastText(shopDeck().blast("s-api"), 24000).String(), `blocked: s-api waits for s-db, s-law (through parent s-epic)
    s-api [open · P2 · task] Orders API

upstream (3):
    1 s-db [in_progress · P2 · task] Schema
    2 └ s-host [open · P2 · task] Provision
    1 s-law [open · P2 · task] Legal review (through parent s-epic)

downstream (4):
    1 s-app [open · P2 · task] Mobile app
    2 ├ s-web [open · P2 · task] Web (conditional-blocks)
    2 └ s-ios [open · P2 · task] iOS (inherits as a child)
    1 s-docs [open · P2 · task] Guide (blocked-by, which bd ignores)

cycles, each bead waiting for the next (1):
    s-ios → s-web → s-ios
      to break it (blocks): drop the dependency of s-ios on s-web

ancestors (1):
    s-epic [open · P2 · task] Checkout (1 of 2 closed)

upstream, closed or behind closed beads (2):
    1 s-rfc [closed · P2 · task] Design
    2 └ s-idea [closed · P2 · task] Idea

5 upstream · 4 downstream · now (the export file)
`)
}

func TestBlastVerdicts(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]string{
		"s-law":  "ready: s-law is not blocked",
		"s-docs": "ready: s-docs is not blocked",
		"s-rfc":  "not blocked: s-rfc is not ready either, as its status is closed",
	} {
		first, _, _ := strings.Cut(blastText(shopDeck().blast(id), 24000).String(), "\n")
		sameText(t, first, want)
	}
}

func TestBlastTextUnderABudget(t *testing.T) {
	t.Parallel()
	b := shopDeck().blast("s-api")
	checkBudgets(t, func(budget int) string { return blastText(b, budget).String() }, func(budget int, text string) {
		if !strings.HasPrefix(text, "blocked: s-api waits for s-db") || !strings.HasSuffix(text, "now (the export file)\n") {
			t.Fatalf("a budget of %d lost the verdict or the snapshot:\n%s", budget, text)
		}
		if strings.Contains(text, "s-rfc") && !strings.Contains(text, "Web") {
			t.Fatalf("a budget of %d went to closed beads before live ones:\n%s", budget, text)
		}
	})
}

func TestDeepTreesStayNarrow(t *testing.T) {
	t.Parallel()
	text := blastText(chainDeck(300).blast("c-0000"), 1<<20).String()
	want := "    299 " + strings.Repeat("  ", treeLevels) + "┊ c-0299 [open · P2 · task] Link (via c-0298)\n"
	if !strings.Contains(text, want) {
		t.Errorf("missing %q in:\n%s", want, text)
	}
}
