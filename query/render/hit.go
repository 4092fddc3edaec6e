package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// block is one hit on its way to the page.
type block struct {
	*answer.Hit
	title passage.Text
	// texts is its prose, sources says where each is from, and length is their size.
	texts   []passage.Text
	sources []record.Text
	length  int
	// spans is what is shown of each text.
	spans [][]passage.Span
	// neighborhood is how much is shown of its neighbours.
	neighborhood detail
	// marginal is set if it matches too poorly to be worth more than the lines that do.
	marginal bool
}

// detail is a way of showing a neighbourhood.
type detail int

const (
	countOnly detail = iota
	idsOnly
	withTitles
)

// maxTitle is where a title is cut, should someone have put a report in it.
const maxTitle = 500

// prior is how much more often a field holds the answer than a description does,
// character for character.
func prior(field record.Field) float64 {
	switch field {
	case record.FieldCloseReason, record.FieldExternalRef, record.FieldSpecID:
		return 2.5
	case record.FieldNotes, record.FieldComments:
		return 1.2
	case record.FieldDesign, record.FieldAcceptance:
		return 0.5
	case record.FieldMetadata, record.FieldPayload:
		return 0.1
	}
	return 1
}

func newBlock(h *answer.Hit) *block {
	b := &block{Hit: h}
	matches := h.Matches
	for index, t := range h.Bead.Record().Texts {
		n := 0
		for n < len(matches) && matches[n].Text == index {
			n++
		}
		text := passage.Text{Body: t.Body, Matches: matches[:n], Prior: prior(t.Field)}
		matches = matches[n:]
		switch t.Field {
		case record.FieldTitle:
			b.title = text
		case record.FieldID, record.FieldLabels:
		default:
			if heading := heading(t); heading != "" {
				text.Heading = len(indent) + size(heading) + 1
			}
			b.texts = append(b.texts, text)
			b.length += size(t.Body)
			b.sources = append(b.sources, t)
		}
	}
	b.spans = make([][]passage.Span, len(b.texts))
	return b
}

// heading introduces a text. The description has none: it follows the title.
func heading(t record.Text) string {
	switch {
	case t.Field == record.FieldDescription:
		return ""
	case t.Field != record.FieldComments:
		return strings.ToUpper(strings.ReplaceAll(t.Field.String(), "_", " ")) + ":"
	case t.Date.IsZero():
		return "COMMENT (" + cmp.Or(clip(t.Author, listedTitle), "unknown") + "):"
	}
	return "COMMENT (" + strings.TrimSpace(clip(t.Author, listedTitle)+" "+day(t.Date)) + "):"
}

// shown returns the size of the prose that is shown.
func (b *block) shown() (n int) {
	for i := range b.texts {
		n += b.shownOf(i)
	}
	return n
}

// shownOf returns the size of what is shown of one text.
func (b *block) shownOf(text int) (n int) {
	for _, s := range b.spans[text] {
		n += size(b.texts[text].Body[s.Start:s.End])
	}
	return n
}

// bare reports whether the block has prose and shows none of it.
func (b *block) bare() bool { return b.length > 0 && b.shown() == 0 }

// head writes the stamp and what else is shown of every hit.
func (b *block) head(p *page, colors palette) {
	p.WriteString("═══ " + colors.paint(idStyle, plain.Line(b.Bead.ID)) + " " + colors.paint(statusStyle(b.Bead.Status), plain.Line(stamp(&b.Bead.Card, b.Store))))
	for _, remark := range b.remarks() {
		p.WriteString(" · " + plain.Line(remark))
	}
	p.WriteByte('\n')
	if !b.Bead.IsMemory() {
		title := b.title
		title.Body = clip(title.Body, maxTitle)
		p.quote(title, passage.Span{End: len(title.Body)}, colors)
	}
	if b.TwinCount > 0 {
		twins := convert(b.Twins, func(twin answer.Neighbor) string {
			return twin.ID + " [" + statusThen(twin.Status, twin.Now) + inStore(twin.Store) + "]"
		})
		p.linef("%ssame text: %s%s", indent, strings.Join(twins, ", "), more(b.TwinCount, len(twins)))
	}
	if b.Why != nil {
		p.linef("%s── score %.2f ──", indent, b.Score)
		for _, reason := range b.Why {
			p.linef("%s%+7.2f %s", indent, reason.Score, reason.What)
		}
		p.linef("%s── text ──", indent)
	}
}

func stamp(c *bead.Card, store string) string {
	if c.IsMemory() {
		return "[MEMORY" + inStore(store) + "]"
	}
	text := "[" + strings.ToUpper(c.Status) + " · P" + strconv.Itoa(c.Priority)
	if c.Type != "" {
		text += " · " + c.Type
	}
	if touched := c.Touched(); !touched.IsZero() {
		text += " · updated " + day(touched)
	}
	return text + inStore(store) + "]"
}

func (b *block) remarks() (remarks []string) {
	if b.Similarity != nil {
		remarks = append(remarks, fmt.Sprintf("similarity %.2f", *b.Similarity))
	}
	if b.Now != "" {
		remarks = append(remarks, "now "+b.Now)
	}
	if b.Progress != nil {
		remarks = append(remarks, progress(b.Progress.Closed, b.Progress.Total))
	}
	if b.Uncommitted && b.Now != answer.Gone {
		remarks = append(remarks, "has uncommitted changes")
	}
	if b.LastSeen != nil && b.Fate != answer.Current && (b.Commit != nil || b.DoltCommit != nil) {
		remarks = append(remarks, fmt.Sprintf("%s, last in %s (%s)", b.Fate, commitName(b.Commit, b.DoltCommit), day(b.Date)))
	}
	if b.FormerID != "" {
		remarks = append(remarks, "renamed from "+b.FormerID)
	}
	return remarks
}

// more ends a list of which shown entries are shown.
func more(total, shown int) string {
	if total == shown {
		return ""
	}
	return fmt.Sprintf(" … %d in all", total)
}

// gap marks a cut, and is all that marks the cuts of a hit that shows only its title.
const gap = indent + "…\n"

// layout is what prose adds to the characters that it quotes.
func layout() passage.Layout { return passage.Layout{Line: len(indent) + 1, Gap: size(gap)} }

// prose writes the selected spans. Each cut is marked, and the last by lastMark.
func (b *block) prose(p *page, colors palette, lastMark string) {
	type piece struct {
		text int
		span passage.Span
	}
	var pieces []piece // with text -1 for a cut
	cut := func() {
		if n := len(pieces); n == 0 || pieces[n-1].text >= 0 {
			pieces = append(pieces, piece{text: -1})
		}
	}
	for i, t := range b.texts {
		at := 0
		for _, s := range b.spans[i] {
			if at == 0 && t.Heading > 0 {
				pieces = append(pieces, piece{text: i})
			}
			if s.Start > at {
				cut()
			}
			pieces = append(pieces, piece{i, s})
			at = s.End
		}
		if at < len(t.Body) {
			cut()
		}
	}
	for i, each := range pieces {
		switch {
		case each.text >= 0 && each.span.End == 0:
			p.WriteString(indent + colors.paint(bold, plain.Line(heading(b.sources[each.text]))) + "\n")
		case each.text >= 0:
			p.quote(b.texts[each.text], each.span, colors)
		case slices.ContainsFunc(pieces[i+1:], func(later piece) bool { return later.text < 0 }):
			p.WriteString(gap)
		default:
			p.WriteString(colors.paint(faint, lastMark))
		}
	}
}

// omitted is the mark that counts all that was cut from a hit. If offset is not
// 0, show continues there.
func (b *block) omitted(n, offset int) string {
	command := "show " + plain.ShellWord(b.Bead.ID)
	if offset > 0 {
		command += " --offset " + strconv.Itoa(offset)
	}
	if b.At != "" {
		command += " --at " + b.At
	}
	if b.Store != "" {
		command += " --store " + plain.ShellWord(b.Store)
	}
	return indent + plain.Line("… "+plain.Count(n, "character", "characters")+" omitted ("+command+")") + "\n"
}

// quote writes a span of a text, indented, with its matches highlighted.
func (p *page) quote(t passage.Text, s passage.Span, colors palette) {
	at := s.Start
	matches := t.Matches
	for line := range strings.Lines(t.Body[s.Start:s.End]) {
		next := at + len(line)
		end := at + len(strings.TrimRight(line, "\r\n"))
		if at < end {
			p.WriteString(indent)
		}
		for ; colors && len(matches) > 0 && matches[0].End <= end; matches = matches[1:] {
			if m := matches[0]; m.End > at {
				start := max(at, m.Start)
				p.WriteString(plain.Line(t.Body[at:start]) + colors.paint(highlight, plain.Line(t.Body[start:m.End])))
				at = m.End
			}
		}
		p.WriteString(plain.Line(t.Body[at:end]))
		p.WriteByte('\n')
		at = next
	}
}
