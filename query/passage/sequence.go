package passage

import (
	"strings"
	"unicode/utf8"
)

// From returns the spans of texts, read as one, that start offset characters in
// and take at most room, if a line takes perLine more than its characters. It also
// returns the room that is left.
func From(texts []Text, offset, room, perLine int) (spans [][]Span, left int) {
	spans = make([][]Span, len(texts))
	for t, text := range texts {
		span := Span{Start: len(text.Body)}
		cost := text.Heading
		opensLine := true
		for at := 0; at < len(text.Body); {
			r, width := utf8.DecodeRuneInString(text.Body[at:])
			at += width
			if offset > 0 {
				offset--
				continue
			}
			cost++
			if opensLine {
				cost += perLine
			}
			if cost > room {
				if span.End > 0 {
					// End with a whole word, if one ends nearby.
					if space := strings.LastIndexAny(text.Body[span.Start:span.End], " \n"); space > 0 && span.End-span.Start-space < shortUnit {
						span.End = span.Start + space + 1
					}
					spans[t] = []Span{span}
				}
				return spans, 0
			}
			span = Span{min(span.Start, at-width), at}
			opensLine = r == '\n'
		}
		if span.End > 0 {
			spans[t] = []Span{span}
			room -= cost
		}
	}
	return spans, room
}
