// Package passage chooses the verbatim spans of several documents that best
// answer a question within a given size.
//
// Each text is cut into units: lines, and the sentences of long lines. A unit is
// worth the chance that it holds the answer, which is the chance of its document
// times its own share of that document's evidence: the question's words in it
// and beside it, and the sort of text it is in. Units are then taken by worth
// per character until the room is spent, or for as long as they are worth a price.
package passage

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"bd-explore/internal/record"
)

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
	Matches []record.Match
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

// The weights of evidence. docs/contributing/ranking.md says how they were chosen and checked.
const (
	// background is the evidence for a unit with no word of the question.
	background = 0.03
	// lead is added at the start of a text, and fades over leadLength characters.
	lead       = 0.12
	leadLength = 200.0
	// spill is the part of a unit's evidence that passes to the next one, and
	// backSpill to the one before: the answer often follows the words that find it.
	spill     = 0.25
	backSpill = 0.1
	// focus is the power to which a unit's share of the question is raised.
	focus = 1.7
	// spread is how far a long document's chance is thinned over its units.
	spread = 0.8
)

// Choose returns the spans to show, by document and text. They take at most
// room. weights holds the weight of each of the question's words.
func Choose(docs []Document, weights []float64, room int, layout Layout) [][][]Span {
	spare := room
	sizes := make([]int, len(docs))
	for d, doc := range docs {
		sizes[d] = doc.size(layout)
		spare -= sizes[d]
	}
	var units []unit
	chosen := make([][][]Span, len(docs))
	for d, doc := range docs {
		if spare >= 0 && !doc.Marginal {
			chosen[d] = Whole(doc.Texts)
			room -= sizes[d]
			continue
		}
		chosen[d] = make([][]Span, len(doc.Texts))
		units = appendUnits(units, d, doc, weights, layout)
	}
	take(units, docs, room, layout)
	collect(units, chosen)
	return chosen
}

// Worth returns the spans whose chance of holding the answer is at least price
// for each character. A document that clearly wins leaves the others little
// chance, and several that might answer each keep their best.
func Worth(docs []Document, weights []float64, price float64, layout Layout) [][][]Span {
	var units []unit
	var chances float64
	chosen := make([][][]Span, len(docs))
	for d, doc := range docs {
		chosen[d] = make([][]Span, len(doc.Texts))
		units = appendUnits(units, d, doc, weights, layout)
		chances += doc.Chance
	}
	for i := range units {
		if units[i].worth < price*chances {
			units[i].worth = 0
		}
	}
	take(units, docs, math.MaxInt32, layout)
	collect(units, chosen)
	return chosen
}

// appendUnits appends the units of the document at place d, each with its worth.
func appendUnits(units []unit, d int, doc Document, weights []float64, layout Layout) []unit {
	first := len(units)
	for t, text := range doc.Texts {
		units = cut(units, d, t, text.Body, layout)
	}
	appraise(units[first:], doc, weights)
	return units
}

// collect adds the units that were chosen to the spans of their texts.
func collect(units []unit, chosen [][][]Span) {
	for _, u := range units {
		if !u.chosen {
			continue
		}
		spans := &chosen[u.doc][u.text]
		if n := len(*spans); n > 0 && (*spans)[n-1].End == u.Start {
			(*spans)[n-1].End = u.End
		} else {
			*spans = append(*spans, u.Span)
		}
	}
}

// Whole returns the spans that are all of texts.
func Whole(texts []Text) [][]Span {
	spans := make([][]Span, len(texts))
	for i, t := range texts {
		spans[i] = []Span{{End: len(t.Body)}}
	}
	return spans
}

// take marks the worthiest units that fit in room as chosen.
func take(units []unit, docs []Document, room int, layout Layout) {
	order := make([]int, 0, len(units))
	for i := range units {
		if units[i].worth > 0 {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(units[b].worth, units[a].worth), cmp.Compare(a, b)) })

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
	opened := make([]bool, len(docs))
	headed := map[[2]int]bool{}
	said := map[string]bool{}
	// There are two rounds, so that a scrap can join lines that were chosen after its turn.
	for _, i := range slices.Concat(order, order) {
		u := &units[i]
		before := i > 0 && units[i-1].chosen && units[i-1].doc == u.doc
		after := i+1 < len(units) && units[i+1].chosen && units[i+1].doc == u.doc
		if u.chosen || u.scrap && !after && (!before || u.Start == 0) || u.size > room+layout.Gap+layout.Line {
			continue
		}
		cost := u.size
		if !before {
			cost += apart(i)
		}
		if after {
			cost -= apart(i + 1)
		}
		if !opened[u.doc] {
			cost += docs[u.doc].Opening
		}
		text := &docs[u.doc].Texts[u.text]
		if !headed[[2]int{u.doc, u.text}] && text.Heading > 0 {
			cost += text.Heading + min(u.Start, 1)*layout.Gap // a heading parts one cut into two
		}
		// Agents often say the same in a comment and again in the close reason.
		line := strings.TrimSpace(text.Body[u.Start:u.End])
		if cost <= room && (!said[line] || before && u.Start > 0 || len(line) < shortUnit) {
			said[line] = true
			room -= cost
			u.chosen = true
			opened[u.doc] = true
			headed[[2]int{u.doc, u.text}] = true
		}
	}
}

// size is at least what the whole document costs.
func (d Document) size(layout Layout) (size int) {
	for _, t := range d.Texts {
		size += t.Heading + utf8.RuneCountInString(t.Body) + layout.Line*(strings.Count(t.Body, "\n")+1)
	}
	return size
}

// appraise sets the worth per character of the units of one document.
func appraise(units []unit, doc Document, weights []float64) {
	asked := 0.0
	for _, w := range weights {
		asked += w
	}
	evidence := make([]float64, len(units))
	first := 0
	for t := range doc.Texts {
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

	var total, carried float64
	for i := range units {
		u := &units[i]
		if u.Start == 0 {
			carried = 0
		}
		u.scrap = evidence[i] == 0 && u.End-u.Start < shortUnit*3/4 && u.End-u.Start < len(doc.Texts[u.text].Body)
		u.worth = background + lead/(1+float64(u.Start)/leadLength) + evidence[i] + carried
		if i+1 < len(units) && units[i+1].text == u.text {
			u.worth += backSpill * evidence[i+1]
		}
		u.worth *= doc.Texts[u.text].Prior
		carried = spill * (evidence[i] + carried)
		total += u.worth * float64(u.size)
	}
	scale := doc.Chance / math.Pow(total, spread)
	for i := range units {
		units[i].worth *= scale
		if doc.Marginal && evidence[i] == 0 {
			units[i].worth = 0
		}
	}
}
