package render

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"bd-explore/internal/bead"
	"bd-explore/internal/terminal"
	"bd-explore/query/answer"
)

func fromFile() answer.Meta { return answer.Meta{Snapshot: &answer.Snapshot{Source: answer.FromFile}} }

// hitsOf returns a hit for each description.
func hitsOf(purpose answer.Purpose, descriptions ...string) *answer.Hits {
	a := &answer.Hits{Total: len(descriptions), Purpose: purpose, Meta: fromFile()}
	for i, description := range descriptions {
		b := &bead.Bead{Card: bead.Card{ID: fmt.Sprint("k-", i), Title: "Kiln", Status: bead.Open}, Description: description}
		a.Hits = append(a.Hits, answer.Hit{Record: b.Record(), Bead: b})
	}
	return a
}

func TestALaterDialGetsWhatTheEarlierLeave(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ budget, share, spare, wantTens, wantOnes int }{
		{budget: 1000, share: 10, wantTens: 5, wantOnes: 20}, // everything fits
		{budget: 37, wantTens: 3, wantOnes: 6},
		{budget: 37, share: 15, wantTens: 1, wantOnes: 20},
		{budget: 37, spare: 10, wantTens: 2, wantOnes: 16},
	} {
		var tens, ones int
		lines, fits := fit(c.budget, func(p *page) { p.linef("", "%s", strings.Repeat("x", 10*tens+ones)) },
			dial{value: &tens, most: 5, share: c.share, spare: c.spare}, upTo(&ones, 20))
		if !fits || tens != c.wantTens || ones != c.wantOnes || lines.Size() != 10*tens+ones+1 {
			t.Errorf("%+v: got %d and %d, in %d characters", c, tens, ones, lines.Size())
		}
	}
}

func TestADialMayWaitForThoseBeforeIt(t *testing.T) {
	t.Parallel()
	for budget, want := range map[int]int{37: 0, 57: 6} {
		var tens, ones int
		fit(budget, func(p *page) { p.linef("", "%s", strings.Repeat("x", 10*tens+ones)) }, upTo(&tens, 5), thenUpTo(&ones, 20))
		if ones != want {
			t.Errorf("within %d: got %d, want %d", budget, ones, want)
		}
	}
}

func TestTheCostOfFittingFollowsTheBudget(t *testing.T) {
	t.Parallel()
	items := make([]int, 1_000_000)
	for i := range items {
		items[i] = i
	}
	var n, drawn int
	fit(1000, func(p *page) {
		listSection(p, "all", items, n, func(item int) {
			drawn++
			p.linef(indent, "entry %d", item)
		})
	}, upTo(&n, len(items)))
	if n < 70 || drawn > 20*n {
		t.Errorf("drew %d entries to show %d", drawn, n)
	}
}

func TestAMarkHidesMoreThanItTakes(t *testing.T) {
	t.Parallel()
	mark := regexp.MustCompile(`(?m)^ +… (\d+) characters? omitted .*\n`)
	text := "The shelves have warped again, though they were new.\nThe kiln is hot.\nIt was fired at dawn.\nLet it cool.\n"
	marks := 0
	for _, a := range []answer.Answer{
		hitsOf(answer.Ranked, text, text+text), hitsOf(answer.Shown, text, text+text),
		&answer.Brief{Bead: hitsOf(answer.Shown, text+text).Hits[0], Meta: fromFile()},
	} {
		for budget := MinBudget; budget < 600; budget++ {
			for _, found := range mark.FindAllStringSubmatch(onScreen(t, a, Options{Budget: budget}, terminal.Screen{}), -1) {
				marks++
				if hidden, _ := strconv.Atoi(found[1]); hidden <= size(found[0]) {
					t.Fatalf("a %T within %d has the mark %q", a, budget, found[0])
				}
			}
		}
	}
	if marks == 0 {
		t.Error("nothing was ever cut")
	}
}
