package render

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bd-explore/internal/record"
	"bd-explore/query/passage"
)

// conclude selects what a bead came to, within room: its close reason, its last
// comments and the end of its notes. The description stands in where those say
// nothing. A live bead has concluded nothing yet, so its description comes first.
func (b *block) conclude(room, lineCost int) {
	const spare = 400
	if spans, left := passage.From(b.texts, 0, room-spare, lineCost); left > 0 {
		b.spans = spans // all of it fits, with room to spare
		return
	}
	b.spans = make([][]passage.Span, len(b.texts))
	var conclusions []int
	for _, i := range b.textsOf(record.FieldCloseReason, record.FieldComments, record.FieldNotes) {
		repeats := slices.ContainsFunc(conclusions, func(earlier int) bool { return b.texts[earlier].Body == b.texts[i].Body })
		if !repeats && !isFormality(b.texts[i].Body) {
			conclusions = append(conclusions, i)
		}
	}
	if b.isLive || len(conclusions) == 0 {
		for _, i := range b.textsOf(record.FieldDescription) {
			room -= b.take(i, room*2/3, lineCost)
		}
	}
	for _, i := range conclusions {
		room -= b.take(i, room, lineCost)
	}
}

// take selects as much of a text as room allows, and returns what that costs.
func (b *block) take(i, room, lineCost int) int {
	// leastPiece is the room below which a piece of a text says too little.
	const leastPiece = 150
	spans, left := passage.From(b.texts[i:i+1], 0, room, lineCost)
	body := b.texts[i].Body
	switch {
	case len(spans[0]) == 0:
		return 0
	case spans[0][0].End == len(body):
		b.spans[i] = spans[0]
	case room < leastPiece:
		return 0
	case b.texts[i].Field == record.FieldNotes: // which are added to at the end
		b.spans[i] = []passage.Span{ending(body, spans[0][0].End)}
	default:
		b.spans[i] = []passage.Span{opening(body, spans[0][0].End)}
	}
	return room - left
}

// textsOf returns the places of the texts of some fields, in their order, and the last comment first.
func (b *block) textsOf(fields ...record.Field) (places []int) {
	for _, field := range fields {
		for i, source := range slices.Backward(b.texts) {
			if source.Field == field {
				places = append(places, i)
			}
		}
	}
	return places
}

// breaks are where a text may be cut, the best first.
func breaks() []string { return []string{"\n", ". ", "; ", " "} }

// opening returns the start of text, up to a good break in the second half of its first n bytes.
func opening(text string, n int) passage.Span {
	for _, mark := range breaks() {
		if i := strings.LastIndex(text[:n], mark); i > n/2 {
			return passage.Span{End: len(strings.TrimRight(text[:i+len(mark)], " \n"))}
		}
	}
	return passage.Span{End: n}
}

// ending returns the end of text, from a good break in the first half of its last n bytes.
func ending(text string, n int) passage.Span {
	from := len(text) - n
	for _, mark := range breaks() {
		if i := strings.Index(text[from:from+n/2], mark); i >= 0 {
			return passage.Span{Start: from + i + len(mark), End: len(text)}
		}
	}
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	return passage.Span{Start: from, End: len(text)}
}

// isFormality reports whether a text says only that the work is done, or where:
// "Closed", "Merged in PR #12", "Commit: 1e7be94".
func isFormality(text string) bool {
	const formal = " closed done complete completed fixed implemented resolved merged landed shipped" +
		" in as by via and to on see commit pr pull request main master "
	for word := range strings.FieldsSeq(text) {
		word = strings.ToLower(strings.TrimFunc(word, unicode.IsPunct))
		if word != "" && !strings.ContainsAny(word, "0123456789") && !strings.Contains(formal, " "+word+" ") {
			return false
		}
	}
	return true
}
