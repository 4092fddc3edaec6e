// Package passage chooses the verbatim spans of several documents that best
// answer a question within a given size.
//
// Each text is cut into units: lines, and the sentences of long lines. A unit is
// worth the chance that it holds the answer, which is the chance of its document
// times its own share of that document's evidence: the question's words in it
// and beside it, and the sort of text it is in. Units are then taken by worth
// per character until the room is spent.
package passage

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// Match is a word of the question in a document.
type Match struct {
	// Text is the index of the text, and Start and End the bytes of it that match.
	Text, Start, End int
	// Pos is the number of words before it.
	Pos int
	// Words has a bit for each of the question's words that it stands for.
	Words uint64
}

// Document is one hit.
type Document struct {
	// Chance is how likely it is to hold the answer, on any scale.
	Chance float64
	// Marginal is set for a document that is worth only its matching lines.
	Marginal bool
	Texts    []Text
	// Opening is what showing any of it costs, beyond the texts.
	Opening int
}

// Text is one field of a document.
type Text struct {
	Body    string
	Matches []Match
	// Prior is how much more often this sort of text holds an answer than another.
	Prior float64
	// Heading is the size of what introduces it.
	Heading int
}

// Span is Body[Start:End] of a text.
type Span struct{ Start, End int }

// Layout is what the form of the output adds to the characters shown.
type Layout struct {
	// Line is added for each line, and Gap for each cut.
	Line, Gap int
}

// The weights of evidence. docs/ranking.md says how they were chosen and checked.
var (
	// background is the evidence for a unit with no word of the question.
	background = 0.02
	// lead is added at the start of a text, and fades over leadLength characters.
	lead       = 0.1
	leadLength = 200.0
	// spill is the part of a unit's evidence that passes to the next one, and
	// backSpill to the one before: the answer often follows the words that find it.
	spill     = 0.4
	backSpill = 0.2
	// focus is the power to which a unit's share of the question is raised.
	focus = 1.3
	// lengthPenalty is the power of its length by which a unit's evidence is divided.
	lengthPenalty = 0.5
	// spread is how far a long document's chance is thinned over its units.
	spread = 0.7
)

type unit struct {
	doc, text int
	Span
	// size is what it costs when it continues the unit before it.
	size int
	// midLine is set if it starts inside a line.
	midLine bool
	worth   float64
	chosen  bool
}

// Choose returns the spans to show, by document and text. They take at most
// room. weights holds the weight of each of the question's words.
func Choose(docs []Document, weights []float64, room int, layout Layout) [][][]Span {
	var units []unit
	chosen := make([][][]Span, len(docs))
	for d, doc := range docs {
		chosen[d] = make([][]Span, len(doc.Texts))
		first := len(units)
		for t, text := range doc.Texts {
			units = cut(units, d, t, text.Body, layout)
		}
		appraise(units[first:], doc, weights)
	}
	order := make([]int32, 0, len(units))
	for i := range units {
		if units[i].worth > 0 {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(units[b].worth, units[a].worth), cmp.Compare(a, b)) })

	opened, headed := make([]bool, len(docs)), map[[2]int]bool{}
	// apart is what units[i] costs more when the unit before it is not shown.
	apart := func(i int) int {
		switch u := &units[i]; {
		case u.midLine:
			return layout.Gap + layout.Line
		case i > 0 && units[i-1].doc == u.doc:
			return layout.Gap
		}
		return 0
	}
	for _, at := range order {
		i := int(at)
		u := &units[i]
		cost := u.size
		if i == 0 || !units[i-1].chosen {
			cost += apart(i)
		}
		if i+1 < len(units) && units[i+1].chosen {
			cost -= apart(i + 1)
		}
		if !opened[u.doc] {
			cost += docs[u.doc].Opening
		}
		if cost > room {
			continue
		}
		if !headed[[2]int{u.doc, u.text}] {
			cost += docs[u.doc].Texts[u.text].Heading
		}
		if cost <= room {
			room, u.chosen, opened[u.doc], headed[[2]int{u.doc, u.text}] = room-cost, true, true, true
		}
	}
	for _, u := range units {
		if spans := &chosen[u.doc][u.text]; !u.chosen {
			continue
		} else if n := len(*spans); n > 0 && (*spans)[n-1].End == u.Start {
			(*spans)[n-1].End = u.End
		} else {
			*spans = append(*spans, u.Span)
		}
	}
	return chosen
}

// appraise sets the worth per character of the units of one document.
func appraise(units []unit, doc Document, weights []float64) {
	asked := 0.0
	for _, w := range weights {
		asked += w
	}
	evidence := make([]float64, len(units))
	for t, first := 0, 0; t < len(doc.Texts); t++ {
		end := first
		for end < len(units) && units[end].text == t {
			end++
		}
		words := make([]uint64, end-first)
		for _, m := range doc.Texts[t].Matches {
			i, _ := slices.BinarySearchFunc(units[first:end], m.Start, func(u unit, at int) int { return cmp.Compare(u.End-1, at) })
			words[i] |= m.Words
		}
		for i, set := range words {
			for ; set != 0; set &= set - 1 {
				evidence[first+i] += weights[bits.TrailingZeros64(set)] / asked
			}
			if evidence[first+i] > 0 {
				evidence[first+i] = math.Pow(evidence[first+i], focus)
			}
		}
		first = end
	}

	total, carried := 0.0, 0.0
	for i := range units {
		u := &units[i]
		if u.Start == 0 {
			carried = 0
		}
		own := evidence[i]
		if own > 0 {
			own /= math.Pow(float64(max(u.size, shortUnit))/100, lengthPenalty)
		}
		u.worth = background + lead/(1+float64(u.Start)/leadLength) + own + carried
		if i+1 < len(units) && units[i+1].text == u.text {
			u.worth += backSpill * evidence[i+1]
		}
		u.worth *= doc.Texts[u.text].Prior
		carried = spill * (evidence[i] + carried)
		total += u.worth * float64(u.size)
	}
	scale := doc.Chance / math.Pow(total, spread)
	for i := range units {
		if units[i].worth *= scale; doc.Marginal && evidence[i] == 0 {
			units[i].worth = 0
		}
	}
}

// A sentence shorter than shortUnit stays with the next, and a longer one than
// longUnit is cut at a space. Both are in bytes.
const (
	shortUnit = 40
	longUnit  = 360
)

// cut appends the units of a text. They tile it.
func cut(units []unit, doc, text int, body string, layout Layout) []unit {
	for start := 0; start < len(body); {
		end := start + unitLength(body[start:])
		u := unit{doc: doc, text: text, Span: Span{start, end}, midLine: start > 0 && body[start-1] != '\n'}
		if u.size = utf8.RuneCountInString(body[start:end]); !u.midLine {
			u.size += layout.Line
		}
		units, start = append(units, u), end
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
