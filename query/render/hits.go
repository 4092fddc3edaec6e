package render

import (
	"fmt"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// sheet is the hits of an answer, being fitted to a budget.
type sheet struct {
	*answer.Hits
	blocks []*block
	// listed is how many of Next are shown.
	listed int
	budget int
}

// matchesText writes an answer in its form.
func matchesText(a *answer.Hits, o Options) string {
	colors := palette(o.Color)
	switch {
	case a.Form == answer.AsCount:
		return fmt.Sprintln(a.Total)
	case a.Form == answer.AsLines:
		return listText(a, o.limit(), colors)
	case o.Budget == 0 && a.Purpose == answer.Ranked:
		if text, over := thrifty(a, o.limit()).within(o.limit(), colors); over <= 0 {
			return text
		}
	}
	return hitsText(a, o.limit(), colors)
}

// hitsText spends a budget on hits. If they do not fit whole, neighbours lose their titles,
// then prose is cut to its best passages, which leaves the low hits only their
// stamps and titles, and at last hits are dropped from the end.
func hitsText(a *answer.Hits, budget int, colors palette) string {
	if s := whole(a, budget); s != nil {
		s.listNext(budget - size(s.text(false)))
		if text, over := s.within(budget, colors); over <= 0 {
			return text
		}
	}
	// A layout rests on estimates, so it may have to be done again with less.
	for slack := 0; ; {
		s := layOut(a, budget-slack)
		text, over := s.within(budget, colors)
		if over <= 0 {
			return text
		}
		slack += max(1, slack)
		if slack > budget/4 {
			return s.squeeze(budget)
		}
		slack += over
	}
}

// within writes the sheet. over is positive if it exceeds budget, by that much.
func (s *sheet) within(budget int, colors palette) (text string, over int) {
	text = s.text(false)
	over = size(text) - budget
	if over <= 0 && colors {
		text = s.text(colors)
	}
	return text, over
}

func (s *sheet) neighbors() int {
	if s.Purpose == answer.Shown {
		return showNeighbors
	}
	return searchNeighbors
}

// bodySize measures what follows a block's head.
func (s *sheet) bodySize(b *block) int {
	var p page
	s.body(&p, b, false)
	return p.size()
}

// body writes what follows a block's head.
func (s *sheet) body(p *page, b *block, colors palette) {
	shown := b.shown()
	next := s.Offset + shown
	switch {
	case s.Purpose != answer.Shown && b.bare():
		p.WriteString(gap)
	case s.Purpose != answer.Shown:
		b.prose(p, colors, b.omitted(b.length-shown, 0))
	case next < b.length && shown == 0 && b == s.blocks[0]:
		p.linef("%s… %s omitted (raise --budget)", indent, plain.Count(b.length-next, "character", "characters"))
	case next < b.length:
		b.prose(p, colors, b.omitted(b.length-next, next))
	case b.bare():
		p.linef("%s… the text ends at offset %d", indent, b.length)
	default:
		b.prose(p, colors, gap)
	}
	p.WriteString(s.surroundings(b))
}

// surroundings writes a block's neighbourhood. One mark serves for all that a bare block lacks.
func (s *sheet) surroundings(b *block) string {
	if b.neighborhood == countOnly && b.bare() {
		return ""
	}
	return b.surroundings(b.neighborhood, s.neighbors())
}

func (s *sheet) text(colors palette) string {
	var p page
	p.WriteString(s.header())
	for _, b := range s.blocks {
		b.head(&p, colors)
		if !s.Weak {
			s.body(&p, b, colors)
		}
		p.WriteByte('\n')
	}
	// What is uncommitted may be the best match, so it comes before the lesser ones.
	shown := len(s.blocks)
	if s.Form == answer.AsLines {
		shown = s.listed
		p.WriteString(s.next() + s.uncommitted())
	} else {
		p.WriteString(s.uncommitted() + s.next())
	}
	p.WriteString(colors.paint(faint, s.footer(shown)))
	return p.String()
}

// squeeze writes what it can of an answer whose first hit does not fit even bare.
func (s *sheet) squeeze(budget int) string {
	var p page
	if s.Weak || len(s.blocks) == 0 {
		p.WriteString(s.header())
	}
	if len(s.blocks) == 0 || s.Weak {
		p.WriteString(s.uncommitted())
	}
	for _, b := range first(s.blocks, 1) {
		b.head(&p, false)
	}
	body := strings.TrimRight(p.String(), "\n")
	last := "\n" + s.tally(min(1, len(s.blocks))) + brieflyAll(&s.Meta) + "\n"
	if len(s.blocks) > 0 && !s.Weak {
		cut := "\n" + strings.TrimSuffix(gap, "\n")
		if size(body+cut+last) > budget {
			cut = "…"
		}
		body += cut
	}
	return clip(body, budget-size(last)) + last
}

// header says how to take the hits, if there is anything to say.
func (s *sheet) header() string {
	var p page
	unknown := ""
	if len(s.Unknown) > 0 {
		unknown = "; found nowhere: " + clip(enumerateIDs(s.Unknown, ", ", len(s.Unknown)), 200)
	}
	switch {
	case len(s.Uncommitted) > 0 && (s.Total == 0 || s.Weak):
		p.linef("the best matches are not yet committed%s", unknown)
	case s.Total == 0:
		p.linef("no matches%s", unknown)
	case s.Weak:
		p.linef("weak matches: the store does not seem to cover this%s", unknown)
	}
	for _, phrase := range s.Unmatched {
		p.linef("nothing has the phrase %q; searched for its words", clip(phrase, listedTitle))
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
		return fmt.Sprintf("%d of %s · ", shown, plain.Count(s.Total, "bead", "beads"))
	case s.AtLeast:
		return fmt.Sprintf("%d of at least %d matches · ", shown, s.Total)
	}
	return fmt.Sprintf("%d of %s · ", shown, plain.Count(s.Total, "match", "matches"))
}

func (s *sheet) footer(shown int) string {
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
	return text + reflectsAll(&s.Meta, s.budget) + "\n"
}
