package passage

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"bd-explore/internal/record"
)

// All that decides what a unit is worth is in this file. docs/contributing/ranking.md
// says how the constants were chosen and checked.

// temper says how the room is shared among documents.
type temper struct {
	// A document's chance of holding the answer is its share of the best score to the
	// power of scoreFocus, over its rank to the power of rankFocus.
	scoreFocus, rankFocus float64
	// spread is how far a long document's chance is thinned over its units.
	spread float64
	// fatigue is how many characters of a document halve the worth of its next unit.
	fatigue float64
	// price is the least chance of holding the answer for which a character is shown.
	price float64
	// Under Thrift, a document that lacks fewer characters than nearlyWhole is shown whole.
	nearlyWhole int
}

// temperOf returns the temper that suits some documents. Thrift favours the best more, since
// a hit that loses its text keeps its title. Among beads alone, the best is as a rule the
// answer. With writings it is less often, so a little of many is worth more than much of one.
func temperOf(docs []Document, aim Aim) temper {
	hasWritings := slices.ContainsFunc(docs, func(d Document) bool { return d.Writing })
	switch {
	case hasWritings && aim == Thrift:
		return temper{scoreFocus: 3, rankFocus: 0.4, spread: 0.5, fatigue: 250, price: 1.0 / 3150, nearlyWhole: 80}
	case hasWritings:
		return temper{scoreFocus: 2, rankFocus: 1, spread: 0.8, fatigue: 1500}
	case aim == Thrift:
		return temper{scoreFocus: 4, rankFocus: 1, spread: 0.8, fatigue: math.Inf(1), price: 1.0 / 8000, nearlyWhole: 200}
	}
	return temper{scoreFocus: 2, rankFocus: 1, spread: 0.8, fatigue: math.Inf(1)}
}

const (
	// A document below this share of the best score is worth only the lines that match.
	marginalShare = 0.3
	// A writing's chance is this much of a bead's with its score, since several often say the same.
	writingChance = 0.33
)

// The weights of evidence within a document.
const (
	// background is the evidence for a unit with no word of the question.
	background = 0.015
	// lead is added at the start of a text, and fades over leadLength characters.
	lead       = 0.12
	leadLength = 200.0
	// spill is the part of a unit's evidence that passes to the next one, and
	// backSpill to the one before: the answer often follows the words that find it.
	spill     = 0.35
	backSpill = 0.1
	// focus is the power to which a unit's share of the question is raised.
	focus = 1.7
	// tellingWords is how many of the weightiest words are the whole of a question. No sentence has all of a long one.
	tellingWords = 10
	// lineCost is what a line takes beyond its characters.
	lineCost = 5
)

// prior is how much more often a field holds the answer than a description does,
// character for character.
func (a Aim) prior(field record.Field) float64 {
	switch field {
	case record.FieldCloseReason, record.FieldExternalRef, record.FieldSpecID:
		return 2.5
	case record.FieldNotes, record.FieldComments:
		return 1.2
	case record.FieldCode:
		return 0.3
	case record.FieldMetadata, record.FieldPayload:
		return 0.1
	case record.FieldDescription:
		return a.ifTask(1.5, 1)
	case record.FieldAcceptance:
		return a.ifTask(1.5, 0.5)
	case record.FieldDesign:
		return a.ifTask(1, 0.5)
	}
	return 1
}

func (a Aim) ifTask(forTask, otherwise float64) float64 {
	if a == Task {
		return forTask
	}
	return otherwise
}

// standing is how a document compares with the others.
type standing struct {
	// chance is how likely it is to hold the answer. The chances add up to one.
	chance   float64
	marginal bool
}

func standings(docs []Document, t temper) []standing {
	var best, total float64
	for _, doc := range docs {
		best = max(best, doc.Score)
	}
	all := make([]standing, len(docs))
	for i, doc := range docs {
		share := 1.0
		if best > 0 && !doc.Named {
			share = doc.Score / best
		}
		all[i] = standing{math.Pow(share, t.scoreFocus) / math.Pow(float64(i+1), t.rankFocus), share < marginalShare}
		if doc.Writing {
			all[i].chance *= writingChance
		}
		total += all[i].chance
	}
	for i := range all {
		all[i].chance /= total
	}
	return all
}

// appraise sets the worth per character of the units of one document.
func appraise(units []unit, doc Document, stands standing, weights []float64, aim Aim, t temper) {
	evidence := evidenceOf(units, doc, weights)
	var total, carried float64
	for i := range units {
		u := &units[i]
		text := &doc.Texts[u.text]
		if u.Start == 0 {
			carried = 0
		}
		u.scrap = evidence[i] == 0 && u.End-u.Start < shortUnit*3/4 && u.End-u.Start < len(text.Body)
		u.worth = background + lead/(1+float64(u.Start)/leadLength) + evidence[i] + carried
		if i+1 < len(units) && units[i+1].text == u.text {
			u.worth += backSpill * evidence[i+1]
		}
		u.worth *= aim.prior(text.Field)
		carried = spill * (evidence[i] + carried)
		total += u.worth * float64(u.size)
		if u.opensLine {
			total += u.worth * lineCost
		}
	}
	scale := stands.chance / math.Pow(total, t.spread)
	for i := range units {
		units[i].worth *= scale
		if stands.marginal && evidence[i] == 0 {
			units[i].worth = 0
		}
	}
	taken := 0.0
	for _, i := range worthiestFirst(units) {
		units[i].worth /= 1 + taken/t.fatigue
		taken += float64(units[i].size)
	}
}

// evidenceOf returns how much of the question each unit of a document has.
func evidenceOf(units []unit, doc Document, weights []float64) []float64 {
	asked := 0.0
	for _, w := range slices.Sorted(slices.Values(weights))[max(0, len(weights)-tellingWords):] {
		asked += w
	}
	evidence := weightsIn(units, doc, weights)
	for i, weight := range evidence {
		if weight > 0 {
			evidence[i] = math.Pow(weight/asked, focus)
		}
	}
	return evidence
}

// weightsIn returns the weight of the question's words that each unit of a document has.
func weightsIn(units []unit, doc Document, weights []float64) []float64 {
	words := make([]uint64, len(units))
	for t, text := range doc.Texts {
		for _, m := range text.Matches {
			i, _ := slices.BinarySearchFunc(units, m.Start, func(u unit, at int) int {
				return cmp.Or(cmp.Compare(u.text, t), cmp.Compare(u.End-1, at))
			})
			words[i] |= m.Words
		}
	}
	sums := make([]float64, len(units))
	for i, set := range words {
		for ; set != 0; set &= set - 1 {
			sums[i] += weights[bits.TrailingZeros64(set)]
		}
	}
	return sums
}

// worthiestFirst returns the indexes of units in that order.
func worthiestFirst(units []unit) []int {
	indexes := make([]int, len(units))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Or(cmp.Compare(units[b].worth, units[a].worth), cmp.Compare(a, b)) })
	return indexes
}
