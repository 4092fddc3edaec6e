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

// A document's chance of holding the answer is its share of the best score to the
// power of scoreFocus, over its rank to the power of rankFocus.
const (
	scoreFocus = 2.0
	rankFocus  = 1.0
	// A document below this share of the best score is worth only the lines that match.
	marginalShare = 0.3
)

// What changes under [Thrift].
const (
	// price is the least chance of holding the answer for which a character is shown.
	price = 1.0 / 8000
	// thriftFocus takes the place of scoreFocus. It is higher because a hit that
	// loses its text keeps its title, by which the reader can ask for it.
	thriftFocus = 4.0
	// A document that lacks fewer characters than nearlyWhole is shown whole.
	nearlyWhole = 200
)

// The weights of evidence within a document.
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
	spread    = 0.8
	codePrior = 0.3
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
		return codePrior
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

func standings(docs []Document, aim Aim) []standing {
	power := scoreFocus
	if aim == Thrift {
		power = thriftFocus
	}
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
		all[i] = standing{math.Pow(share, power) / math.Pow(float64(i+1), rankFocus), share < marginalShare}
		total += all[i].chance
	}
	for i := range all {
		all[i].chance /= total
	}
	return all
}

// appraise sets the worth per character of the units of one document.
func appraise(units []unit, doc Document, stands standing, weights []float64, aim Aim) {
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
	scale := stands.chance / math.Pow(total, spread)
	for i := range units {
		units[i].worth *= scale
		if stands.marginal && evidence[i] == 0 {
			units[i].worth = 0
		}
	}
}

// evidenceOf returns how much of the question each unit of a document has.
func evidenceOf(units []unit, doc Document, weights []float64) []float64 {
	words := make([]uint64, len(units))
	for t, text := range doc.Texts {
		for _, m := range text.Matches {
			i, _ := slices.BinarySearchFunc(units, m.Start, func(u unit, at int) int {
				return cmp.Or(cmp.Compare(u.text, t), cmp.Compare(u.End-1, at))
			})
			words[i] |= m.Words
		}
	}
	asked := 0.0
	for _, w := range weights {
		asked += w
	}
	evidence := make([]float64, len(units))
	for i, set := range words {
		for ; set != 0; set &= set - 1 {
			evidence[i] += weights[bits.TrailingZeros64(set)] / asked
		}
		evidence[i] = math.Pow(evidence[i], focus)
	}
	return evidence
}
