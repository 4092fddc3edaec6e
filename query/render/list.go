package render

import (
	"fmt"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// listText writes a line for each of as many beads as the budget holds.
func listText(a *answer.Hits, budget int, colors palette) string {
	s := &sheet{Hits: a, budget: budget}
	s.listNext(budget - size(s.header()+s.uncommitted()+s.footer(len(a.Next))))
	text, over := s.within(budget, colors)
	if over > 0 {
		return s.squeeze(budget)
	}
	return text
}

// alsoHeading parts the hits from the lines that follow them.
const alsoHeading = "also:\n"

// listNext takes as many of the next matches as fit in room. None may pass a hit that was dropped.
func (s *sheet) listNext(room int) {
	if len(s.blocks) < len(s.Hits.Hits) {
		return
	}
	room -= len(s.nextHeading() + "\n")
	for s.listed = 0; s.listed < len(s.Next); s.listed++ {
		room -= size(listLine(s.Next[s.listed]))
		if room < 0 {
			return
		}
	}
}

func (s *sheet) nextHeading() string {
	if s.Form == answer.AsLines {
		return ""
	}
	return alsoHeading
}

// next writes the matches that have a line each.
func (s *sheet) next() string {
	if s.listed == 0 {
		return ""
	}
	return s.nextHeading() + strings.Join(convert(s.Next[:s.listed], listLine), "") + "\n"
}

// listLine writes a bead on a line of its own.
func listLine(r answer.Ref) string {
	return "  " + plain.Line(refLine(r)) + "\n"
}

// uncommitted writes the beads that match only in the present, in at most a
// third of the budget, but always the first.
func (s *sheet) uncommitted() string {
	if len(s.Uncommitted) == 0 {
		return ""
	}
	text := "not yet committed:\n"
	shown := 0
	for _, r := range s.Uncommitted {
		line := listLine(r)
		if shown > 0 && size(text+line) > s.budget/3 {
			break
		}
		text += line
		shown++
	}
	if rest := s.UncommittedTotal - shown; rest > 0 {
		text += fmt.Sprintf("  … %d more\n", rest)
	}
	return text + "\n"
}
