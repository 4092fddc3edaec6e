package render

import (
	"cmp"
	"fmt"
	"slices"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

const (
	// leadRoom is the most that is kept from further hits' titles for the first hit's prose.
	leadRoom = 1000
	// Neighbours' ids may take this share of the budget before any prose.
	neighborShare = 0.06
	// Of hits that have no passage, a budget pays for the head of one for each this many characters.
	budgetPerHead = 1000
	// Each writing that is quoted takes the place of some lines under "also", down to the least.
	linesPerWriting, leastListed = 4, 2
	// listIndent precedes a match that has only a line.
	listIndent = "  "
)

// sheet is the hits of an answer, being fitted to a budget.
type sheet struct {
	*answer.Hits
	blocks    []*block
	selection selection
	aim       passage.Aim
	// uncommitted and state are drawn once, each within its own share of the budget.
	uncommitted styled.Lines
	state       styled.Text

	// headed is how many hits have a head even if they have no passage.
	headed int
	// The dials. framed is 1 if there is room for more than the first hit's head.
	framed, hits, passages int
	// withIDs and withTitles count the hits whose neighbours may have them.
	withIDs, withTitles int
	// listed is how many of Next are shown.
	listed int
}

// hitsText draws hits. If they do not fit whole, the next matches go, and neighbours
// lose their titles. Then prose is cut to its best passages, which leaves the low hits
// only their stamps and titles, and at last hits are dropped from the end.
func hitsText(a *answer.Hits, o Options) styled.Lines {
	if a.Form == answer.AsCount {
		return styled.Lines{{Text: styled.Format("%d", a.Total)}}
	}
	budget := o.limit()
	s := &sheet{Hits: a, blocks: convert(first(a.Hits, o.Lines()), newBlock), hits: min(1, len(a.Hits))}
	if o.Budget == 0 && a.Purpose == answer.Ranked {
		s.aim = passage.Thrift
	}
	s.selection = selectionFor(a, s.blocks, s.aim)
	s.uncommitted = uncommitted(a, budget/3)
	s.state = reflectsAll(&a.Meta, budget)

	kept := 0
	if len(s.blocks) > 0 && !a.Weak {
		lead := s.blocks[0]
		kept = min(leadRoom, budget/2, lead.length+lead.length/4+lead.omitted(lead.length, lead.length).Size())
	}
	all := len(s.blocks)
	s.headed = min(all, cmp.Or(a.Usual, all))
	if a.Usual > 0 && s.aim == passage.Spend {
		s.headed = min(s.headed, 1+budget/budgetPerHead)
	}
	return fitText(budget, s.draw,
		upTo(&s.framed, 1),
		dial{value: &s.hits, most: s.headed, spare: kept},
		dial{value: &s.withIDs, most: all, spare: kept / 2, share: int(neighborShare * float64(budget))},
		upTo(&s.passages, s.selection.steps),
		upTo(&s.withIDs, all),
		thenUpTo(&s.withTitles, all),
		upTo(&s.listed, all+len(a.Next)),
	)
}

func (s *sheet) draw(p *page) {
	if s.framed == 0 {
		s.drawLeast(p)
		return
	}
	s.header(p)
	s.selection.take(s.passages)
	var shown, writings int
	var next []answer.Ref
	for i, b := range s.blocks {
		if i >= s.hits && (b.shown() == 0 || s.Weak || s.hits < s.headed) {
			if b.Record.Kind.InStore() {
				next = append(next, b.Ref())
			}
			continue
		}
		shown++
		if !b.Record.Kind.InStore() {
			writings++
		}
		p.head(b)
		if !s.Weak {
			s.body(p, i, b)
		}
		p.blank()
	}
	next = first(append(next, s.Next...), min(s.listed, s.mostListed(writings)))
	if s.Form == answer.AsLines {
		p.refs(next)
		p.add(s.uncommitted...)
		s.footer(p, len(next))
		return
	}
	// What is uncommitted may be the best match, so it comes before the lesser ones.
	p.add(s.uncommitted...)
	// None of those may pass a hit that was dropped.
	if len(next) > 0 && s.hits == s.headed {
		p.headingf("also:")
		p.refs(next)
	}
	s.footer(p, shown)
}

// mostListed returns how many of the next matches are worth a line beside that many
// quoted writings. Those take the place of the lines, unless a budget pays for both.
func (s *sheet) mostListed(writings int) int {
	if s.aim != passage.Thrift || writings == 0 {
		return unlimited
	}
	return max(leastListed, len(s.Next)-linesPerWriting*writings)
}

// drawLeast draws what comes first in an answer that has no room for its first hit, even bare.
func (s *sheet) drawLeast(p *page) {
	isFound := len(s.blocks) > 0 && !s.Weak
	if !isFound {
		s.header(p)
		p.add(s.uncommitted...)
	}
	for _, b := range first(s.blocks, 1) {
		p.head(b)
	}
	if isFound {
		p.faintf(indent, gap)
	}
	p.faintf("", "%s%s", s.tally(min(1, len(s.blocks))), brieflyAll(&s.Meta))
}

// body draws what follows the head of the hit at place i.
func (s *sheet) body(p *page, i int, b *block) {
	if s.isTerse(i) {
		p.pieces(indent, b.pieces(), nil)
		return
	}
	limit := searchNeighbors
	switch {
	case s.Purpose == answer.Shown:
		s.readOn(p, i, b)
		limit = showNeighbors
	case b.bare():
		p.faintf(indent, gap)
	default:
		p.prose(b)
	}
	// Thrift spends titles on the first hit and on whole ones, and nothing on bare ones.
	isLesser := s.aim == passage.Thrift && i > 0 && (b.shown() < b.length || s.Writings > s.Usual)
	isWorthIDs := !isLesser || !b.bare()
	switch {
	case i < s.withIDs && isWorthIDs:
		p.surroundings(b, limit, i < s.withTitles && !isLesser)
	case !b.bare(): // one mark serves for all that a bare hit lacks
		p.surroundingsOmitted(b)
	}
}

// isTerse reports whether the hit at place i has only its passages, with a bare mark for each
// cut. Where many records share the room, all are but the first of a store's and the first writing.
func (s *sheet) isTerse(i int) bool {
	isLike := func(b *block) bool { return b.Record.Kind.InStore() == s.blocks[i].Record.Kind.InStore() }
	return s.Usual > 0 && s.Writings > s.Usual && !s.blocks[i].Named && slices.ContainsFunc(s.blocks[:i], isLike)
}

// readOn draws a hit's prose from the offset on, and says where to continue.
func (s *sheet) readOn(p *page, i int, b *block) {
	next := s.Offset + b.shown()
	mark := b.omitted(b.length-next, next)
	if b.bare() && i == 0 {
		mark = omission(b.length-next, raiseBudget())
	}
	if !pays(mark, b.length-next) {
		b.spans, _ = passage.From(b.texts, s.Offset, unlimited, 0)
		mark = nil
	}
	if b.bare() && mark == nil {
		mark = styled.Format("… the text ends at offset %d", b.length)
	}
	p.pieces(indent, b.pieces(), mark)
}

// refs draws a line for each of some matches, and an empty one after them.
func (p *page) refs(refs []answer.Ref) {
	for _, r := range refs {
		if p.isOver() {
			break
		}
		p.entry(listIndent, r)
	}
	if len(refs) > 0 {
		p.blank()
	}
}

// entry draws a record in a list.
func (p *page) entry(lead string, r answer.Ref, notes ...string) {
	p.entryf(lead, "%s%s", refLine(r), aside(notes...))
}

// uncommitted draws the beads that match only in the present, within room, but always the first.
func uncommitted(a *answer.Hits, room int) styled.Lines {
	if len(a.Uncommitted) == 0 {
		return nil
	}
	n := 1
	lines, _ := fit(room, func(p *page) {
		p.headingf("not yet committed:")
		for _, r := range a.Uncommitted[:n] {
			p.entry(listIndent, r)
		}
		p.rest(listIndent, a.UncommittedTotal-n)
		p.blank()
	}, upTo(&n, len(a.Uncommitted)))
	return lines
}

// header says how to take the hits, if there is anything to say.
func (s *sheet) header(p *page) {
	before := p.size
	unknown := ""
	if len(s.Unknown) > 0 {
		unknown = "; found nowhere: " + clip(enumerateIDs(s.Unknown, ", ", len(s.Unknown)), 200)
	}
	switch {
	case len(s.Uncommitted) > 0 && (s.matches() == 0 || s.Weak):
		p.linef("", "the best matches are not yet committed%s", unknown)
	case s.matches() == 0:
		p.linef("", "no matches%s", unknown)
	case s.Weak:
		p.linef("", "weak matches: nothing in the record seems to be on this subject%s", unknown)
	}
	for _, phrase := range s.Unmatched {
		p.linef("", "nothing has the phrase %q; searched for its words", clip(phrase, listedTitle))
	}
	for _, repair := range s.Repairs {
		p.linef("", "%q is not in the store; searched for %q", repair.From, repair.To)
	}
	if p.size > before {
		p.blank()
	}
}

func (s *sheet) matches() int { return s.Total + s.Writings }

// tally counts the matches, of which shown are shown.
func (s *sheet) tally(shown int) string {
	switch {
	case s.matches() == 0:
		return ""
	case s.Purpose == answer.Shown && s.Writings > 0:
		return fmt.Sprintf("%d of %s · ", shown, plain.Count(s.matches(), "record", "records"))
	case s.Purpose == answer.Shown:
		return fmt.Sprintf("%d of %s · ", shown, plain.Count(s.Total, "bead", "beads"))
	case s.AtLeast:
		return fmt.Sprintf("%d of at least %d matches · ", shown, s.matches())
	}
	return fmt.Sprintf("%d of %s · ", shown, plain.Count(s.matches(), "match", "matches"))
}

func (s *sheet) footer(p *page, shown int) {
	text := s.tally(shown)
	if s.TotalNow != nil {
		text += fmt.Sprintf("%d now · ", *s.TotalNow)
	}
	if s.Filtered > 0 {
		text += fmt.Sprintf("%d hidden by filters · ", s.Filtered)
	}
	if s.Tombstones > 0 {
		text += plain.Count(s.Tombstones, "tombstone", "tombstones") + " hidden · "
	}
	p.faintf("", "%s%s", text, s.state)
}
