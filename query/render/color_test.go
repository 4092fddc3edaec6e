package render

import (
	"regexp"
	"strings"
	"testing"

	"bd-explore/query/answer"
)

// marked shows the colour codes of text as <style>…</>.
func marked(text string) string {
	text = strings.ReplaceAll(text, "\x1b[0m", "</>")
	return regexp.MustCompile("\x1b\\[([0-9;]+)m").ReplaceAllString(text, "<$1>")
}

func TestLinesAreColouredByTheirShape(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		in   answer.Answer
		want string
	}{
		{&answer.Blast{}, "<31>blocked:</> <1;36>s-api</> waits for s-db"},
		{&answer.Blast{}, "<1>upstream (3):</>"},
		{&answer.Blast{}, "    2 │ └ <1;36>s-db</> <33>[in_progress · P2 · task]</> Schema [draft]"},
		{&answer.Blast{}, "    <1;36>s-db</> <32>[open, now closed · P0 · bug]</> Schema"},
		{&answer.Blast{}, "    <2>… 12 more</>"},
		{&answer.Hits{}, "  <1;36>mem:kiln</> <35>[memory]</>"},
		{&answer.Hits{}, "    child of: <1;36>s-epic</> — Checkout <2>[closed]</>"},
		{&answer.Hits{}, "    - a bullet is no deletion"},
		{&answer.Diff{}, "<1>0 added · 7 closed</>"},
		{&answer.Audit{}, "        <2>$</> <1>bd close s-db</>"},
		{&answer.Diff{}, "        <1>labels:</> <31>- urgent</>"},
		{&answer.Diff{}, "          <32>+ a new line</>"},
		{&answer.History{}, "<2>2026-01-02 03:04</> <33>abc1234</> Ann Lee: <1>closed</>"},
		{&answer.History{}, "    <2>2026-01-02</> <33>abc1234</> Ann Lee: Fix it"},
	} {
		line := regexp.MustCompile("<.*?>").ReplaceAllString(c.want, "")
		sameText(t, marked(colored(c.in, line)), c.want)
	}
}

func TestTheBudgetDoesNotCountColour(t *testing.T) {
	t.Parallel()
	codes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, a := range []answer.Answer{shopDeck().blast("s-api"), shopDeck().triage(nil)} {
		for budget := MinBudget; budget < 2000; budget += 97 {
			bare, _ := Write(a, Options{Budget: budget})
			text, _ := Write(a, Options{Budget: budget, Color: true})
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
		want, _ := Write(a, o)
		o.Color = true
		o.Width = 30
		got, _ := Write(a, o)
		sameText(t, got, want)
	}
}
