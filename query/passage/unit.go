package passage

import (
	"strings"
	"unicode/utf8"
)

// unit is the least that is shown of a text: a line, or a sentence of a long one.
type unit struct {
	doc, text int
	Span
	// size is in characters.
	size      int
	opensLine bool
	// scrap is set for a short line, such as a heading or a code fence, that has no
	// word of the question and is not a whole text. It says nothing alone.
	scrap bool
	worth float64
	// place is its place in an Order, from 1, or 0 if it has none.
	place int
}

// A sentence shorter than shortUnit stays with the next, and a longer one than
// longUnit is cut at a space. Both are in bytes.
const (
	shortUnit = 40
	longUnit  = 360
)

// cut appends the units of a text. They tile it.
func cut(units []unit, doc, text int, body string) []unit {
	for start := 0; start < len(body); {
		end := start + unitLength(body[start:])
		units = append(units, unit{
			doc: doc, text: text, Span: Span{start, end},
			size: utf8.RuneCountInString(body[start:end]), opensLine: start == 0 || body[start-1] == '\n',
		})
		start = end
	}
	return units
}

// unitLength returns the length of the first unit of text.
func unitLength(text string) int {
	limit := min(len(text), longUnit)
	end := strings.IndexByte(text[:limit], '\n')
	if end >= 0 {
		limit = end
	}
	for i := shortUnit; i < limit-shortUnit/2; i++ {
		switch c := text[i-1]; {
		case text[i] == ' ' && (c == '.' || c == '?' || c == '!' || c == ';'):
			return i + 1
		case c == 0x82 && strings.HasSuffix(text[:i], "。"), c == 'n' && text[i-2] == '\\':
			return i
		}
	}
	switch {
	case end >= 0:
		// Empty lines stay with the line before them.
		rest := text[end:min(len(text), end+longUnit)]
		return end + strings.LastIndexByte(rest[:len(rest)-len(strings.TrimLeft(rest, "\r\n"))], '\n') + 1
	case limit == len(text):
		return limit
	}
	if space := strings.LastIndexByte(text[:limit], ' '); space > limit/2 {
		return space + 1
	}
	for !utf8.RuneStart(text[limit]) && limit > longUnit-utf8.UTFMax {
		limit--
	}
	return limit
}
