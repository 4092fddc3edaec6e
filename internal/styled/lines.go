package styled

import (
	"strings"
	"unicode/utf8"

	"bd-explore/internal/plain"
)

// Shape says how a line goes on if it is too long for a screen.
type Shape uint8

// The shapes.
const (
	// Paragraph keeps its edge.
	Paragraph Shape = iota
	// Entry is set in, so that the next entry of its list stands out.
	Entry
	// Unbroken is for a program to read. A command that is broken in two is pasted as two.
	Unbroken
)

// Line is one line, whatever its text holds.
type Line struct {
	Shape Shape
	// Lead is ours: an indent, and perhaps a depth and the branches of a tree.
	Lead string
	Text Text
}

// Size counts code points, the line feed among them.
func (l Line) Size() int { return utf8.RuneCountInString(l.Lead) + l.Text.Size() + 1 }

// Lines is a whole output.
type Lines []Line

// Size counts code points, as a budget does.
func (lines Lines) Size() (n int) {
	for _, l := range lines {
		n += l.Size()
	}
	return n
}

// String returns harmless text for a shell.
func (lines Lines) String() string { return lines.Spell(AsFlag) }

// Spell returns harmless text, with our advice in some spelling.
func (lines Lines) Spell(spelling Spelling) string {
	var out strings.Builder
	for _, l := range lines {
		out.WriteString(l.Lead)
		for _, s := range l.Text {
			out.WriteString(plain.Line(s.spell(spelling)))
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// Clip cuts lines to a Size of at most n, and marks the cut. n must hold the first lead and the mark.
func (lines Lines) Clip(n int) Lines {
	if lines.Size() <= n {
		return lines
	}
	mark := Span{Text: "…"}
	least := func(l Line) int { return Line{Lead: l.Lead, Text: Text{mark}}.Size() }
	i := 0
	for i+1 < len(lines) && lines[i].Size()+least(lines[i+1]) <= n {
		n -= lines[i].Size()
		i++
	}
	last := lines[i]
	last.Text = append(last.Text.start(n-least(last)), mark)
	return append(lines[:i:i], last)
}
