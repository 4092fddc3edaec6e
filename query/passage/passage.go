// Package passage chooses the verbatim spans of several records that best answer a question.
//
// Each text is cut into units: lines, and the sentences of long or wrapped ones. A unit is
// worth the chance that it holds the answer, which is the chance of its document
// times its own share of that document's evidence: the question's words in it
// and beside it, and the sort of text it is in. The units are put in order once, by
// worth per character, and an answer shows as many of the first as it has room for.
package passage

import (
	"slices"

	"bd-explore/internal/record"
)

// Document is one hit. Documents come best first.
type Document struct {
	Score float64
	// Named is set if it was asked for by name, and so is wanted whole.
	Named bool
	// Writing is set for a commit message or a section of a document.
	Writing bool
	Texts   []Text
}

// Text is a piece of a record's prose, with the question's words in it.
type Text struct {
	record.Text
	Matches []record.Match
	// Heading is the size of what introduces it.
	Heading int
}

// Span is Body[Start:End] of a text.
type Span struct{ Start, End int }

// Aim is what passages are chosen for.
type Aim int

// The aims.
const (
	// Spend is to answer a question with a budget that is there to be spent.
	Spend Aim = iota
	// Thrift is to answer with only what is worth its price. A document that clearly
	// wins leaves the others little chance, and several that might answer each keep their best.
	Thrift
	// Task is to tell whoever is to do a bead what it asks.
	Task
	// Reason is to say why some code is as it is, with a budget that is there to be spent.
	Reason
)

// Order is the units of some documents that are worth showing, the worthiest first.
type Order struct {
	docs []Document
	// units is in reading order, and placed counts those that have a place.
	units  []unit
	placed int
}

// NewOrder orders the units of docs. weights holds the weight of each of the question's words.
func NewOrder(docs []Document, weights []float64, aim Aim) *Order {
	o := &Order{docs: docs}
	t := temperOf(docs, aim)
	stands := standings(docs, t)
	for d, doc := range docs {
		first := len(o.units)
		for i, text := range doc.Texts {
			if aim == Reason {
				o.units = append(o.units, paragraphs(cut(nil, d, i, text.Body), text)...)
			} else {
				o.units = cut(o.units, d, i, text.Body)
			}
		}
		if aim == Reason {
			appraiseReasons(o.units[first:], doc, weights)
		} else {
			appraise(o.units[first:], doc, stands[d], weights, aim, t)
		}
	}
	byWorth := worthiestFirst(o.units)

	worthy := slices.DeleteFunc(slices.Clone(byWorth), func(i int) bool {
		return o.units[i].worth == 0 || o.units[i].worth < t.price
	})
	// There are two rounds, so that a scrap can join lines that were placed after its turn.
	o.placeTelling(slices.Concat(worthy, worthy))

	// Last comes the rest of the documents that are wanted whole.
	lacks := make([]int, len(docs))
	isQuoted := make([]bool, len(docs))
	for _, u := range o.units {
		isQuoted[u.doc] = isQuoted[u.doc] || u.place > 0
		if u.place == 0 && !u.echoes {
			lacks[u.doc] += u.size
		}
	}
	for _, i := range byWorth {
		d := o.units[i].doc
		isWanted := !stands[d].marginal && (aim != Thrift || lacks[d] < t.nearlyWhole && (isQuoted[d] || !docs[d].Writing))
		if docs[d].Named || isWanted && !o.units[i].echoes {
			o.place(i)
		}
	}
	return o
}

// placeTelling places those of some units that tell the reader something: no scrap
// that would stand alone, and nothing that has been said.
func (o *Order) placeTelling(units []int) {
	said := said{}
	for _, i := range units {
		u := &o.units[i]
		if u.place > 0 || u.echoes {
			continue
		}
		continues := u.Start > 0 && o.units[i-1].place > 0
		leadsIn := i+1 < len(o.units) && o.units[i+1].doc == u.doc && o.units[i+1].place > 0
		// Agents often say the same in a comment, the close reason, the commit and the plan.
		runs := runsOf(o.docs[u.doc].Texts[u.text].Body[u.Start:u.End])
		by, repeats := said.who(runs)
		u.echoes = repeats && by != u.doc
		if !u.echoes && (continues || !repeats && (leadsIn || !u.scrap)) {
			said.add(runs, u.doc)
			o.place(i)
		}
	}
}

// place gives a unit the next place, unless it has one.
func (o *Order) place(i int) {
	if o.units[i].place == 0 {
		o.placed++
		o.units[i].place = o.placed
	}
}

// Len returns the number of units in the order.
func (o *Order) Len() int { return o.placed }

// First returns the spans that the first n units make, by document and text.
func (o *Order) First(n int) [][][]Span {
	chosen := make([][][]Span, len(o.docs))
	for d, doc := range o.docs {
		chosen[d] = make([][]Span, len(doc.Texts))
	}
	for _, u := range o.units {
		if u.place == 0 || u.place > n {
			continue
		}
		spans := &chosen[u.doc][u.text]
		if last := len(*spans) - 1; last >= 0 && (*spans)[last].End == u.Start {
			(*spans)[last].End = u.End
		} else {
			*spans = append(*spans, u.Span)
		}
	}
	return chosen
}

// Whole returns the spans that are all of texts.
func Whole(texts []Text) [][]Span {
	spans := make([][]Span, len(texts))
	for i, t := range texts {
		spans[i] = []Span{{End: len(t.Body)}}
	}
	return spans
}
