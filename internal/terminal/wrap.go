package terminal

import (
	"strings"

	"github.com/rivo/uniseg"
)

const (
	escape   = "\x1b["
	reset    = escape + "0m"
	tabWidth = 8
)

// cell is one character as a reader counts them, however many code points it has.
type cell struct {
	text  string
	width int
	// style is the colour code that is in force, if any.
	style string
}

// cellsOf cuts a line into cells. A tab becomes the spaces that it stands for.
// The line's colour codes do not nest: each replaces the one before.
func cellsOf(line string) []cell {
	var cells []cell
	style := ""
	column := 0
	for line != "" {
		switch {
		case strings.HasPrefix(line, reset):
			style = ""
			line = line[len(reset):]
		case strings.HasPrefix(line, escape) && strings.Contains(line, "m"):
			end := strings.Index(line, "m") + 1
			style = line[:end]
			line = line[end:]
		case line[0] == '\t':
			line = strings.Repeat(" ", tabWidth-column%tabWidth) + line[1:]
		default:
			c := cell{style: style}
			c.text, line, c.width, _ = uniseg.FirstGraphemeClusterInString(line, -1)
			cells = append(cells, c)
			column += c.width
		}
	}
	return cells
}

// Plain returns a line without its colour codes, and with spaces for its tabs.
func Plain(line string) string {
	var out strings.Builder
	for _, c := range cellsOf(line) {
		out.WriteString(c.text)
	}
	return out.String()
}

// Width returns the number of columns that a line takes.
func Width(line string) int { return widthOf(cellsOf(line)) }

func widthOf(cells []cell) int {
	width := 0
	for _, c := range cells {
		width += c.width
	}
	return width
}

// Wrap breaks a line into rows of at most width columns, and starts each but the
// first with hang. It breaks at spaces and between wide characters, so ids and
// paths stay whole unless they are longer than a row. Each row has its own colour
// codes, since a pager forgets them at the end of one.
func Wrap(line string, width int, hang string) string {
	cells := cellsOf(line)
	if widthOf(cells) <= width {
		return line
	}
	// A deep indent must leave room for text.
	if Width(hang) > width/2 {
		hang = strings.Repeat(" ", width/2)
	}
	lead := Width(hang)
	var out strings.Builder
	end := rowEnd(cells, lead, width)
	for {
		writeRow(&out, cells[:end])
		cells = cells[end:]
		for len(cells) > 0 && cells[0].text == " " {
			cells = cells[1:]
		}
		if len(cells) == 0 {
			return out.String()
		}
		out.WriteString("\n" + hang)
		end = rowEnd(cells, 0, width-lead)
	}
}

// rowEnd returns how many cells go in a row of room columns: at least one. The
// first lead columns are an indent or a bullet, which must not be left alone.
func rowEnd(cells []cell, lead, room int) int {
	lastBreak := 0
	column := 0
	for i, c := range cells {
		if column > lead && breaksBetween(cells[i-1], c) {
			lastBreak = i
		}
		column += c.width
		switch {
		case column <= room:
		case lastBreak > 0:
			return lastBreak
		default:
			return max(i, 1)
		}
	}
	return len(cells)
}

// breaksBetween reports whether a row may end between two cells.
func breaksBetween(before, after cell) bool {
	const closingMarks = "、。，．：；！？）」』"
	switch {
	case before.text == " ":
		return false // the row ends before the space
	case after.text == " ":
		return true
	}
	return before.width > 1 && after.width > 1 && !strings.Contains(closingMarks, after.text)
}

func writeRow(out *strings.Builder, cells []cell) {
	style := ""
	for _, c := range cells {
		if c.style != style {
			if style != "" {
				out.WriteString(reset)
			}
			style = c.style
			out.WriteString(style)
		}
		out.WriteString(c.text)
	}
	if style != "" {
		out.WriteString(reset)
	}
}
