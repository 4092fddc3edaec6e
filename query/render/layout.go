package render

import (
	"math"
	"slices"

	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// How a budget is shared. docs/contributing/ranking.md says how these were chosen and checked.

const (
	// A hit's chance of holding the answer is its share of the best score to the
	// power of scoreFocus, over its rank to the power of rankFocus.
	scoreFocus = 2.0
	rankFocus  = 1.0
	// A hit below this share of the best score shows only the lines that match.
	marginalShare = 0.3
	// Neighbours' ids may take this share of the budget before any prose.
	neighborShare = 0.06
)

const (
	// leadRoom is the most that is kept from further hits' titles for the first hit's prose.
	leadRoom = 1000
	// nearlyWhole is more than the marks of a bead's cuts take, as a rule.
	nearlyWhole = 200
	// unlimited is more room than any answer needs.
	unlimited = math.MaxInt / 4
)

// whole lays out everything that is worth showing, or returns nil if the prose
// alone is over the budget.
func whole(a *answer.Hits, budget int) *sheet {
	s := &sheet{Hits: a, budget: budget}
	for i := range a.Hits {
		b := newBlock(&a.Hits[i])
		budget -= max(0, b.length-a.Offset)
		if budget < 0 && !a.Weak {
			return nil
		}
		b.neighborhood = withTitles
		s.blocks = append(s.blocks, b)
	}
	if a.Purpose == answer.Shown {
		s.readOn(unlimited)
	} else if !a.Weak {
		choose(a, s.blocks, unlimited, layout(), func(*block) int { return 0 })
	}
	return s
}

// layOut fits hits to a budget, as far as estimates can.
func layOut(a *answer.Hits, budget int) *sheet {
	s := &sheet{Hits: a, budget: budget}
	room := s.admit(budget)
	if !a.Weak {
		room = s.spend(room, budget)
	}
	s.listNext(room)
	return s
}

// admit takes as many hits as leave room for some prose, but always one, and
// returns the room that their heads leave.
func (s *sheet) admit(budget int) (room int) {
	room = budget - size(s.header()) - size(s.uncommitted()) - size(s.footer(s.Total))
	kept := 0
	for i := range s.Hits.Hits {
		b := newBlock(&s.Hits.Hits[i])
		var p page
		b.head(&p, false)
		cost := p.size() + len("\n")
		if !s.Weak {
			cost += size(gap)
		}
		if i == 0 && !s.Weak {
			kept = min(leadRoom, budget/2, b.length+b.length/4+size(b.omitted(b.length, b.length)))
		} else if i > 0 && room-cost < kept {
			break
		}
		s.blocks = append(s.blocks, b)
		room -= cost
	}
	return room
}

// spend shares room among the blocks, and returns what is left.
func (s *sheet) spend(room, budget int) int {
	share := min(room/2, int(neighborShare*float64(budget)))
	allowed := room
	for _, b := range s.blocks {
		cost := size(b.surroundings(idsOnly, s.neighbors()))
		if cost > share {
			break
		}
		b.neighborhood = idsOnly
		share -= cost
		room -= cost
	}
	if s.Purpose == answer.Shown {
		s.readOn(room)
	} else {
		choose(s.Hits, s.blocks, room, layout(), func(b *block) int {
			cost := size(b.omitted(b.length, 0))
			if b.neighborhood == countOnly {
				cost += size(b.surroundings(countOnly, 0))
			}
			return cost
		})
	}

	room = allowed
	for _, b := range s.blocks {
		room -= s.bodySize(b) - size(gap)
	}
	return s.spendRest(room)
}

// spendRest gives what the estimates left over to the beads that it completes,
// and then to the neighbourhoods. It returns what is still left.
func (s *sheet) spendRest(room int) int {
	for _, b := range s.blocks {
		missing := b.length - b.shown()
		if missing > 0 && missing < room+nearlyWhole && !b.marginal && s.Offset == 0 {
			cut := b.spans
			before := s.bodySize(b)
			b.spans = passage.Whole(b.texts)
			if cost := s.bodySize(b) - before; cost <= room {
				room -= cost
			} else {
				b.spans = cut
			}
		}
	}
	most := idsOnly
	if s.complete() {
		most = withTitles
	}
	for d := idsOnly; d <= most; d++ {
		for _, b := range s.blocks {
			if b.neighborhood != d-1 {
				continue
			}
			before := size(s.surroundings(b))
			b.neighborhood = d
			if cost := size(s.surroundings(b)) - before; cost <= room {
				room -= cost
			} else {
				b.neighborhood = d - 1
			}
		}
	}
	return room
}

// choose selects the best passages of blocks within room. opening is what
// showing any prose of a block costs.
func choose(a *answer.Hits, blocks []*block, room int, layout passage.Layout, opening func(*block) int) {
	docs := documents(blocks, scoreFocus, opening)
	for i, spans := range passage.Choose(docs, a.Weights, room, layout) {
		blocks[i].spans = spans
		blocks[i].marginal = docs[i].Marginal
	}
}

// documents gives each block its chance of holding the answer.
func documents(blocks []*block, focus float64, opening func(*block) int) []passage.Document {
	best := 0.0
	for _, b := range blocks {
		best = max(best, b.Score)
	}
	docs := make([]passage.Document, len(blocks))
	for i, b := range blocks {
		share := 1.0
		if best > 0 && !b.Named {
			share = b.Score / best
		}
		docs[i] = passage.Document{
			Chance:   math.Pow(share, focus) / math.Pow(float64(i+1), rankFocus),
			Marginal: share < marginalShare,
			Texts:    b.texts, Opening: opening(b),
		}
	}
	return docs
}

// readOn selects each bead's prose from the offset on, for as long as room lasts.
func (s *sheet) readOn(room int) {
	for _, b := range s.blocks {
		room -= size(b.omitted(b.length, b.length)) + min(s.Offset, 1)*size(gap)
		if b.neighborhood == countOnly {
			room -= size(b.surroundings(countOnly, 0))
		}
	}
	for _, b := range s.blocks {
		b.spans, room = passage.From(b.texts, s.Offset, room, layout())
	}
}

// complete reports whether no prose was cut for want of room.
func (s *sheet) complete() bool {
	return !slices.ContainsFunc(s.blocks, func(b *block) bool { return s.Offset+b.shown() < b.length && !b.marginal })
}
