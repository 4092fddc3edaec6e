package passage

import (
	"strings"
	"unicode/utf8"
)

// unit is the least that is shown of a text: a line, or a sentence of a long or a wrapped one.
type unit struct {
	doc, text int
	Span
	// size is in characters.
	size      int
	opensLine bool
	// form is set by paragraphs.
	form form
	// scrap is set for a short line, such as a heading or a code fence, that has no
	// word of the question and is not a whole text. It says nothing alone.
	scrap bool
	// echoes is set if another document has said the same, which is quoted there.
	echoes bool
	worth  float64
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
		end := start + unitLength(body, start)
		units = append(units, unit{
			doc: doc, text: text, Span: Span{start, end},
			size: utf8.RuneCountInString(body[start:end]), opensLine: start == 0 || body[start-1] == '\n',
		})
		start = end
	}
	return units
}

// unitLength returns the length of the unit of body that begins at start.
func unitLength(body string, start int) int {
	text := body[start:]
	limit := min(len(text), longUnit)
	end := lineEnd(body, start, limit)
	if end >= 0 {
		limit = end
	}
	for i := shortUnit; i < limit-shortUnit/2; i++ {
		switch c := text[i-1]; {
		case (text[i] == ' ' || text[i] == '\n') && (c == '.' || c == '?' || c == '!' || c == ';'):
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
	if space := strings.LastIndexAny(text[:limit], " \n"); space > limit/2 {
		return space + 1
	}
	for !utf8.RuneStart(text[limit]) && limit > longUnit-utf8.UTFMax {
		limit--
	}
	return limit
}

// lineEnd returns how far from start the first line feed is that does not merely wrap
// a sentence, as those of commit messages and many documents do. It is -1 if none is within limit.
func lineEnd(body string, start, limit int) int {
	for i := start; i < start+limit; i++ {
		if body[i] == '\n' && !wraps(body[max(0, i-wrapColumn):i], body[i+1:]) {
			return i - start
		}
	}
	return -1
}

// wrapColumn is the least at which people wrap prose.
const wrapColumn = 50

// wraps reports whether the line feed between two texts follows a full line, and comes before no new block.
func wraps(before, after string) bool {
	after = strings.TrimLeft(after[:min(len(after), wrapColumn)], " \t")
	if len(before) < wrapColumn || strings.Contains(before, "\n") || after == "" {
		return false
	}
	first, _, _ := strings.Cut(after, " ")
	isBullet := strings.Trim(first, "-*+•#>") == "" || strings.TrimLeft(first, "0123456789") == "."
	return !isBullet && !strings.ContainsAny(after[:1], "\r\n|") && !strings.HasPrefix(after, "```")
}
