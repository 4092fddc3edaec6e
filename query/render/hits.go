package render

import (
	"fmt"
	"math"
	"strings"

	"bd-explore/graph"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// How a budget is shared. docs/ranking.md says how these were chosen and checked.
var (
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

// sheet is the hits of an answer, being fitted to a budget.
type sheet struct {
	*answer.Hits
	blocks []*block
	// listed is how many of More are shown.
	listed int
}

// hitsText writes hits. If they do not fit whole, neighbours lose their titles,
// then prose is cut to its best passages, which leaves the low hits only their
// stamps and titles, and at last hits are dropped from the end.
func hitsText(a *answer.Hits, budget int, colors palette) string {
	s, slack := whole(a, budget), 0
	for {
		if s == nil {
			s = layOut(a, budget-slack)
			// A layout rests on estimates, so it may have to be done again with less.
			slack += max(1, slack)
		}
		text := s.text(false)
		switch over := size(text) - budget; {
		case over <= 0 && bool(colors):
			return s.text(colors)
		case over <= 0:
			return text
		case slack > budget/4:
			return s.squeeze(budget)
		case slack > 0:
			slack += over
		}
		s = nil
	}
}

// whole lays out everything that is worth showing, or returns nil if the prose
// alone is over the budget.
func whole(a *answer.Hits, budget int) *sheet {
	s := &sheet{Hits: a, listed: len(a.More)}
	for i := range a.Hits {
		b := newBlock(&a.Hits[i])
		all, _ := b.length()
		if budget -= max(0, all-a.Offset); budget < 0 && !a.Weak {
			return nil
		}
		b.neighborhood, s.blocks = titled, append(s.blocks, b)
	}
	if a.Purpose == answer.Shown {
		s.readOn(unlimited)
	} else if !a.Weak {
		choose(a, s.blocks, unlimited, layout(), func(*block) int { return 0 })
	}
	return s
}

func layOut(a *answer.Hits, budget int) *sheet {
	s := &sheet{Hits: a}
	room := s.admit(budget)
	if !a.Weak {
		room = s.spend(room, budget)
	}
	for ; s.listed < len(a.More) && len(s.blocks) == len(a.Hits); s.listed++ {
		if room -= size(s.listing(s.listed)); room < 0 {
			break
		}
	}
	return s
}

// admit takes as many hits as leave room for some prose, but always one, and
// returns the room that their heads leave.
func (s *sheet) admit(budget int) (room int) {
	room = budget - size(s.header()) - size(s.footer(s.Total, len(s.More) > 0))
	kept := 0
	for i := range s.Hits.Hits {
		b := newBlock(&s.Hits.Hits[i])
		var p page
		b.head(&p, false)
		cost := size(p.String()) + len("\n")
		if !s.Weak {
			cost += size(gap)
		}
		if i == 0 && !s.Weak {
			all, _ := b.length()
			kept = min(leadRoom, budget/2, all+all/4+size(b.omitted(all, all)))
		} else if i > 0 && room-cost < kept {
			break
		}
		s.blocks, room = append(s.blocks, b), room-cost
	}
	return room
}

// spend shares room among the blocks, and returns what is left.
func (s *sheet) spend(room, budget int) int {
	// A listing keeps some room for the lines that continue it.
	kept := 0
	for i := 0; i < len(s.More) && kept < room/3; i++ {
		kept += size(s.listing(i))
	}
	kept = min(kept, max(0, room/3))
	room -= kept

	share, allowed := min(room/2, int(neighborShare*float64(budget))), room
	for _, b := range s.blocks {
		if cost := size(b.surroundings(named, s.neighbors())); cost <= share {
			b.neighborhood, share, room = named, share-cost, room-cost
		} else {
			break
		}
	}
	if s.Purpose == answer.Shown {
		s.readOn(room)
	} else {
		choose(s.Hits, s.blocks, room, layout(), func(b *block) int {
			all, _ := b.length()
			cost := size(b.omitted(all, 0))
			if b.neighborhood == counted {
				cost += size(b.surroundings(counted, 0))
			}
			return cost
		})
	}

	room = allowed
	for _, b := range s.blocks {
		room -= size(s.body(b, false)) - size(gap)
	}
	return s.spendRest(room) + kept
}

// spendRest gives what the estimates left over to the beads that it completes,
// and then to the neighbourhoods. It returns what is still left.
func (s *sheet) spendRest(room int) int {
	for _, b := range s.blocks {
		if all, shown := b.length(); shown < all && all-shown < room+nearlyWhole && !b.marginal && s.Offset == 0 {
			cut, before := b.spans, size(s.body(b, false))
			b.spans = passage.Whole(b.texts)
			if cost := size(s.body(b, false)) - before; cost <= room {
				room -= cost
			} else {
				b.spans = cut
			}
		}
	}
	most := named
	if s.complete() {
		most = titled
	}
	for d := named; d <= most; d++ {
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
	docs := make([]passage.Document, len(blocks))
	for i, b := range blocks {
		share := 1.0
		if best := blocks[0].Score; best > 0 && !b.Named {
			share = b.Score / best
		}
		docs[i] = passage.Document{
			Chance:   math.Pow(share, scoreFocus) / math.Pow(float64(i+1), rankFocus),
			Marginal: share < marginalShare,
			Texts:    b.texts, Opening: opening(b),
		}
	}
	for i, spans := range passage.Choose(docs, a.Weights, room, layout) {
		blocks[i].spans, blocks[i].marginal = spans, docs[i].Marginal
	}
}

// readOn selects each bead's prose from the offset on, for as long as room lasts.
func (s *sheet) readOn(room int) {
	for _, b := range s.blocks {
		all, _ := b.length()
		room -= size(b.omitted(all, all)) + min(s.Offset, 1)*size(gap)
		if b.neighborhood == counted {
			room -= size(b.surroundings(counted, 0))
		}
	}
	for _, b := range s.blocks {
		b.spans, room = passage.From(b.texts, s.Offset, room, layout())
	}
}

// complete reports whether no prose was cut for want of room.
func (s *sheet) complete() bool {
	for _, b := range s.blocks {
		if all, shown := b.length(); s.Offset+shown < all && !b.marginal {
			return false
		}
	}
	return true
}

// bare reports whether the block has prose and shows none of it.
func (b *block) bare() bool {
	all, shown := b.length()
	return all > 0 && shown == 0
}

func (s *sheet) neighbors() int {
	if s.Purpose == answer.Shown {
		return showNeighbors
	}
	return searchNeighbors
}

// body writes what follows a block's head.
func (s *sheet) body(b *block, colors palette) string {
	var p page
	all, shown := b.length()
	switch next := s.Offset + shown; {
	case s.Purpose != answer.Shown && b.bare():
		p.WriteString(gap)
	case s.Purpose != answer.Shown:
		b.prose(&p, colors, b.omitted(all-shown, 0))
	case next < all && shown == 0 && b == s.blocks[0]:
		p.linef("%s… %s omitted (raise --budget)", indent, count(all-next, "character", "characters"))
	case next < all:
		b.prose(&p, colors, b.omitted(all-next, next))
	case b.bare():
		p.linef("%s… the text ends at offset %d", indent, all)
	default:
		b.prose(&p, colors, gap)
	}
	return p.String() + s.surroundings(b)
}

// surroundings writes a block's neighbourhood. One mark serves for all that a bare block lacks.
func (s *sheet) surroundings(b *block) string {
	if b.neighborhood == counted && b.bare() {
		return ""
	}
	return b.surroundings(b.neighborhood, s.neighbors())
}

func (s *sheet) text(colors palette) string {
	var p page
	p.WriteString(s.header())
	for _, b := range s.blocks {
		if b.head(&p, colors); !s.Weak {
			p.WriteString(s.body(b, colors))
		}
		p.WriteByte('\n')
	}
	for i := range s.listed {
		p.WriteString(s.listing(i))
	}
	p.WriteString(colors.paint(faint, s.footer(len(s.blocks)+s.listed, s.listed > 0)))
	return p.String()
}

// squeeze writes what it can of an answer whose first hit does not fit even bare.
func (s *sheet) squeeze(budget int) string {
	var p page
	if s.Weak || len(s.blocks) == 0 {
		p.WriteString(s.header())
	}
	for _, b := range s.blocks[:min(1, len(s.blocks))] {
		b.head(&p, false)
	}
	body, last := strings.TrimRight(p.String(), "\n"), "\n"+s.tally(min(1, len(s.blocks)))+briefly(s.Snapshot)+"\n"
	if cut := "\n" + strings.TrimSuffix(gap, "\n"); len(s.blocks) > 0 && !s.Weak {
		if size(body+cut+last) > budget {
			cut = "…"
		}
		body += cut
	}
	return clip(body, budget-size(last)) + last
}

func (s *sheet) listing(i int) string {
	var p page
	c := s.More[i]
	if c.IsMemory() {
		p.linef("  %s [memory]", c.ID)
	} else {
		p.linef("  %s", refLine(graph.Ref{ID: c.ID, Title: c.Title, Status: c.Status, Priority: c.Priority, Type: c.Type}))
	}
	return p.String()
}

// header says how to take the hits, if there is anything to say.
func (s *sheet) header() string {
	var p page
	unknown := ""
	if len(s.Unknown) > 0 {
		unknown = "; found nowhere: " + clip(enumerateIDs(s.Unknown, ", ", len(s.Unknown)), 200)
	}
	if s.Total == 0 {
		p.linef("no matches%s", unknown)
	} else if s.Weak {
		p.linef("weak matches: the store does not seem to cover this%s", unknown)
	}
	for _, repair := range s.Repairs {
		p.linef("%q is not in the store; searched for %q", repair.From, repair.To)
	}
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
	return p.String()
}

// tally counts the matches, of which shown are shown.
func (s *sheet) tally(shown int) string {
	switch {
	case s.Total == 0:
		return ""
	case s.Purpose == answer.Shown:
		return fmt.Sprintf("%d of %s · ", shown, count(s.Total, "bead", "beads"))
	}
	return fmt.Sprintf("%d of %s · ", shown, count(s.Total, "match", "matches"))
}

func (s *sheet) footer(shown int, afterListing bool) string {
	text := s.tally(shown)
	if s.Filtered > 0 {
		text += fmt.Sprintf("%d hidden by filters · ", s.Filtered)
	}
	if s.Tombstones > 0 {
		text += count(s.Tombstones, "tombstone", "tombstones") + " hidden · "
	}
	if afterListing {
		text = "\n" + text
	}
	return text + reflects(s.Snapshot) + "\n"
}
