package render

import (
	"math"
	"slices"

	"bd-explore/internal/styled"
)

// unlimited is more room than any answer needs.
const unlimited = math.MaxInt / 16

// A dial is a number on which a drawing depends, and with which it grows: the
// entries of each list, the passages, the detail.
type dial struct {
	// value starts at the least that is drawn, and is turned up to at most most.
	value *int
	most  int
	// share, unless it is 0, is the most characters that turning it may add.
	share int
	// spare is how much of the budget it must leave to the dials after it.
	spare int
	// waits is set if it stays where it is until those before it have reached their most.
	waits bool
}

func upTo(value *int, most int) dial { return dial{value: value, most: most} }

func thenUpTo(value *int, most int) dial { return dial{value: value, most: most, waits: true} }

func (d dial) isShort() bool { return *d.value < d.most }

// fit returns the largest drawing within budget. Unless everything fits, it turns
// each dial in order as far as it goes, so a later one gets what the earlier leave.
// If not even the least drawing fits, it returns that and false. The dials are
// left at the drawing that is returned.
func fit(budget int, draw func(*page), dials ...dial) (styled.Lines, bool) {
	drawn := func() *page {
		p := &page{room: budget}
		draw(p)
		return p
	}
	least := convert(dials, func(d dial) int { return *d.value })
	for i := range dials {
		d := &dials[i]
		d.most = max(least[i], min(d.most, budget)) // no step shows less than a character
		*d.value = d.most
	}
	if all := drawn(); !all.isOver() {
		return all.lines, true
	}
	for i, d := range dials {
		*d.value = least[i]
	}
	best := drawn()
	if best.isOver() {
		return best.lines, false
	}
	for i, d := range dials {
		if d.waits && slices.ContainsFunc(dials[:i], dial.isShort) {
			continue
		}
		limit := budget - d.spare
		if d.share > 0 {
			limit = min(limit, best.size+d.share)
		}
		*d.value = largest(*d.value, d.most, func(n int) bool {
			*d.value = n
			p := drawn()
			if p.size <= limit {
				best = p
			}
			return p.size <= limit
		})
	}
	return best.lines, true
}

// largest returns the largest n in (low, most] that fits, or low. It doubles n
// before it bisects, so its cost follows the result and not most.
func largest(low, most int, fits func(n int) bool) int {
	const firstStep = 64
	high := most + 1 // which does not fit
	for n := min(low+firstStep, most); high-low > 1; {
		if fits(n) {
			low = n
		} else {
			high = n
		}
		n = (low + high) / 2
		if high > most {
			n = min(2*low+1, most)
		}
	}
	return low
}

// fitText is fit for an answer in text. If not even the least drawing fits, that
// is cut to budget, but for its last line, which says what the answer reflects,
// if that takes no more than half.
func fitText(budget int, draw func(*page), dials ...dial) styled.Lines {
	lines, fits := fit(budget, draw, dials...)
	if fits {
		return lines
	}
	body, last := lines[:len(lines)-1], lines[len(lines)-1]
	if len(body) == 0 || last.Size() > budget/2 {
		return lines.Clip(budget)
	}
	for len(body) > 1 && len(body[len(body)-1].Text) == 0 {
		body = body[:len(body)-1]
	}
	return append(body.Clip(budget-last.Size()), last)
}
