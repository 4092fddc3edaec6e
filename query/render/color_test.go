package render

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"bd-explore/internal/bead"
	"bd-explore/internal/terminal"
	"bd-explore/query/answer"
)

// marked shows the colour codes of text as <style>…</>.
func marked(text string) string {
	text = strings.ReplaceAll(text, "\x1b[0m", "</>")
	return regexp.MustCompile("\x1b\\[([0-9;]+)m").ReplaceAllString(text, "<$1>")
}

func onScreen(t *testing.T, a answer.Answer, o Options, screen terminal.Screen) string {
	t.Helper()
	lines, err := Draw(a, o)
	if err != nil {
		t.Fatal(err)
	}
	return screen.Show(lines)
}

func TestLinesAreColouredByTheirRoles(t *testing.T) {
	t.Parallel()
	commit := "abc1234def"
	date := time.Date(2026, 1, 2, 3, 4, 0, 0, time.UTC)
	history := &answer.History{
		Meta: fromFile(),
		Events: []answer.Event{{Commit: &commit, Date: date, Author: "Ann: Lee", Kind: answer.KindClosed, Changes: []answer.Change{
			{Field: "labels", Old: "urgent", Listed: true}, {Field: "notes", Old: "old", New: "new"},
		}}},
		Commits: []answer.Citation{{Commit: commit, Date: date, Author: "Ann", Subject: "Fix it"}},
	}
	hits := hitsOf(answer.Ranked, "a-1 [open · P2] is no entry\nNOR A HEADING:\n- nor a deletion")
	hits.Hits[0].Neighbors = []answer.Neighbor{{ID: "s-epic", Relation: "child of", Title: "Checkout", Status: bead.Closed}}
	hits.Next = []answer.Ref{{ID: bead.MemoryPrefix + "kiln", Type: bead.Memory}}
	for a, want := range map[answer.Answer][]string{
		shopDeck().blast("s-api"): {"<31>blocked:</> <1;36>s-api</> waits for s-db", "<1>upstream (3):</>"},
		hits: {
			"═══ <1;36>k-0</> <32>[OPEN · P0]</>\n", "\n    a-1 [open · P2] is no entry\n    NOR A HEADING:\n    - nor a deletion\n",
			"    child of: <1;36>s-epic</> — Checkout <2>[closed]</>\n", "kiln</> <35>[memory]</>\n", "<2>1 of 1 match · now (the export file)</>\n",
		},
		history: {
			"<2>2026-01-02 03:04</> <33>abc1234</> Ann: Lee: <1>closed</>\n", "    <1>labels:</> <31>- urgent</>\n", "      <32>+ new</>\n",
			"    <2>2026-01-02</> <33>abc1234</> Ann: Fix it\n",
		},
	} {
		text := marked(onScreen(t, a, Options{}, terminal.Screen{Color: true}))
		for _, part := range want {
			if !strings.Contains(text, part) {
				t.Errorf("missing %q in:\n%s", part, text)
			}
		}
	}
}

func TestTheBudgetDoesNotCountColour(t *testing.T) {
	t.Parallel()
	codes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, a := range []answer.Answer{shopDeck().blast("s-api"), shopDeck().triage(nil)} {
		for budget := MinBudget; budget < 2000; budget += 97 {
			bare := onScreen(t, a, Options{Budget: budget}, terminal.Screen{})
			text := onScreen(t, a, Options{Budget: budget}, terminal.Screen{Color: true})
			if text == bare {
				t.Errorf("no colour in:\n%s", text)
			}
			sameText(t, codes.ReplaceAllString(text, ""), bare)
		}
	}
}

func TestOnlyProseIsColouredOrWrapped(t *testing.T) {
	t.Parallel()
	a := shopDeck().blast("s-api")
	for _, o := range []Options{{JSON: true}, {Diagram: "mermaid"}, {Diagram: "dot"}} {
		sameText(t, onScreen(t, a, o, terminal.Screen{Color: true, Width: 30}), onScreen(t, a, o, terminal.Screen{}))
	}
}
