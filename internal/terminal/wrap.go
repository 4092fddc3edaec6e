package terminal

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"bd-explore/internal/styled"
)

const tabWidth = 8

// cell is one character as a reader counts them, however many code points it has.
type cell struct {
	text  string
	width int
	role  styled.Role
}

// cellsOf cuts text into cells. A tab becomes the spaces that it stands for.
func cellsOf(text styled.Text) []cell {
	var cells []cell
	column := 0
	for _, span := range text {
		for rest := span.String(); rest != ""; {
			if rest[0] == '\t' {
				rest = strings.Repeat(" ", tabWidth-column%tabWidth) + rest[1:]
			}
			c := cell{role: span.Role}
			c.text, rest, c.width, _ = uniseg.FirstGraphemeClusterInString(rest, -1)
			cells = append(cells, c)
			column += c.width
		}
	}
	return cells
}

func textOf(cells []cell) styled.Text {
	text := make(styled.Text, len(cells))
	for i, c := range cells {
		text[i] = styled.Span{Role: c.role, Text: c.text}
	}
	return text
}

func widthOf(cells []cell) int {
	width := 0
	for _, c := range cells {
		width += c.width
	}
	return width
}

// wrap breaks a line into rows of at most width columns; 0 is any number. It breaks at spaces
// and between wide characters, so ids and paths stay whole unless they are longer than a row.
func wrap(line styled.Line, width int) []styled.Text {
	text := slices.Concat(styled.As(styled.Plain, line.Lead), line.Text)
	if width == 0 || line.Shape == styled.Unbroken {
		return []styled.Text{text}
	}
	cells := cellsOf(text)
	if widthOf(cells) <= width {
		return []styled.Text{text}
	}
	hang := hangOf(line, cells)
	// A deep indent must leave room for text.
	if uniseg.StringWidth(hang) > width/2 {
		hang = strings.Repeat(" ", width/2)
	}
	lead := uniseg.StringWidth(hang)
	end := rowEnd(cells, lead, width)
	rows := []styled.Text{textOf(cells[:end])}
	for {
		cells = cells[end:]
		cells = cells[spaces(cells):]
		if len(cells) == 0 {
			return rows
		}
		end = rowEnd(cells, 0, width-lead)
		rows = append(rows, append(styled.As(styled.Plain, hang), textOf(cells[:end])...))
	}
}

// hangOf returns what the rows that continue a line start with. It is never
// empty, so no text from the store comes to stand at the margin.
func hangOf(line styled.Line, cells []cell) string {
	switch {
	case line.Lead == "":
		return "    "
	case line.Shape == styled.Entry:
		return strings.Map(below, line.Lead) + "  "
	}
	// A paragraph's edge is after its own indent and its bullet.
	lead := strings.Map(below, line.Lead)
	cells = cells[len([]rune(lead)):]
	edge := spaces(cells)
	if word, _, _ := strings.Cut(textOf(cells[edge:]).String(), " "); isBullet(word) {
		edge += len(word) + 1
	}
	return lead + strings.Repeat(" ", edge)
}

// below returns what stands under a character of a line's lead: a tree's trunks go on.
func below(r rune) rune {
	if r == '│' || r == '├' {
		return '│'
	}
	return ' '
}

// isBullet reports whether word opens an item of a list: "-", "12.".
func isBullet(word string) bool {
	if mark := strings.TrimLeft(word, "0123456789"); mark != word {
		return mark == "." || mark == ")"
	}
	return word == "-" || word == "+" || word == "*" || word == ">"
}

// spaces counts the spaces that cells start with.
func spaces(cells []cell) (n int) {
	for n < len(cells) && cells[n].text == " " {
		n++
	}
	return n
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
