package render

import (
	"fmt"
	"strconv"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// maxTitle is where a title is cut, should someone have put a report in it.
const maxTitle = 500

// head draws the stamp and what else is shown of every hit.
func (p *page) head(b *block) {
	p.linef("", "═══ %s %s%s", asID(b.Record.ID), bracketed(b.state, b.stamp, b.Store), b.remarks())
	if b.titled {
		title := b.title
		title.Body = clip(title.Body, maxTitle)
		p.quote(indent, title, passage.Span{End: len(title.Body)})
	}
	if b.TwinCount > 0 {
		twins := convert(b.Twins, func(twin answer.Neighbor) string {
			if twin.Status == "" {
				return twin.ID
			}
			return twin.ID + " [" + statusThen(twin.Status, twin.Now) + inStore(twin.Store) + "]"
		})
		p.entryf(indent, "same text: %s%s", strings.Join(twins, ", "), more(b.TwinCount, len(twins)))
	}
	if b.Why != nil {
		p.faintf(indent, "── score %.2f ──", b.Score)
		for _, reason := range b.Why {
			p.linef(indent, "%+7.2f %s", reason.Score, reason.What)
		}
		p.faintf(indent, "── text ──")
	}
}

// remarks follow the stamp.
func (b *block) remarks() (text string) {
	if b.Similarity != nil {
		text += fmt.Sprintf(" · similarity %.2f", *b.Similarity)
	}
	if b.Outdated != "" {
		text += " · " + b.Outdated
	}
	if b.Now != "" {
		text += " · now " + b.Now
	}
	if b.Progress != nil {
		text += " · " + progress(b.Progress.Closed, b.Progress.Total)
	}
	if b.Uncommitted && b.Now != answer.Gone {
		text += " · has uncommitted changes"
	}
	if b.LastSeen != nil && b.Fate != answer.Current && (b.Commit != nil || b.DoltCommit != nil) {
		text += fmt.Sprintf(" · %s, last in %s (%s)", b.Fate, commitName(b.Commit, b.DoltCommit), day(b.Date))
	}
	if b.FormerID != "" {
		text += " · renamed from " + b.FormerID
	}
	return text + b.tie()
}

// gap marks a cut, and is all that marks the cuts of a hit that shows only its title.
const gap = "…"

// omitted is the mark that counts n characters cut from a hit. If offset is not
// 0, show continues there.
func (b *block) omitted(n, offset int) styled.Text {
	command := styled.Format("show %s", plain.ShellWord(b.Record.ID))
	if offset > 0 {
		command = withFlag(command, "offset", strconv.Itoa(offset))
	}
	command = withFlag(command, "at", b.At)
	if b.Store != "" {
		command = withFlag(command, "store", plain.ShellWord(b.Store))
	}
	return omission(n, command)
}

func omission(n int, advice styled.Text) styled.Text {
	return styled.Format("… %s omitted (%s)", plain.Count(n, "character", "characters"), advice)
}

// pays reports whether a mark hides more characters than it takes.
func pays(mark styled.Text, hidden int) bool {
	return hidden > styled.Line{Lead: indent, Text: mark}.Size()
}

// markRest returns the mark that counts what is not selected. If that is too
// little to pay for a mark, it is selected after all, and there is none.
func (b *block) markRest() styled.Text {
	rest := b.length - b.shown()
	if mark := b.omitted(rest, 0); pays(mark, rest) {
		return mark
	}
	b.spans = passage.Whole(b.texts)
	return nil
}

// prose draws what is selected of a block. Each cut is marked, and the last mark counts them all.
func (p *page) prose(b *block) {
	mark := b.markRest()
	p.pieces(indent, b.pieces(), mark)
}

// piece is a span of a text, the heading of one or, if it is zero, a cut.
type piece struct {
	heading string
	text    *passage.Text
	span    passage.Span
}

func (p piece) isCut() bool { return p == piece{} }

// withCut ends pieces with a cut, unless they end with one.
func withCut(pieces []piece) []piece {
	if n := len(pieces); n > 0 && pieces[n-1].isCut() {
		return pieces
	}
	return append(pieces, piece{})
}

func (b *block) pieces() (pieces []piece) {
	for i := range b.texts {
		t := &b.texts[i]
		at := 0
		for _, s := range b.spans[i] {
			if at == 0 && t.Heading > 0 {
				pieces = append(pieces, piece{heading: headingOf(t.Text)})
			}
			if s.Start > at {
				pieces = withCut(pieces)
			}
			pieces = append(pieces, piece{text: t, span: s})
			at = s.End
		}
		if at < len(t.Body) {
			pieces = withCut(pieces)
		}
	}
	return pieces
}

// pieces draws pieces after lead. The last cut is marked by lastMark, unless that is nil.
func (p *page) pieces(lead string, pieces []piece, lastMark styled.Text) {
	lastCut := -1
	for i, each := range pieces {
		if each.isCut() && lastMark != nil {
			lastCut = i
		}
	}
	for i, each := range pieces {
		switch {
		case i == lastCut:
			p.faintf(lead, "%s", lastMark)
		case each.isCut():
			p.faintf(lead, gap)
		case each.heading != "":
			p.linef(lead, "%s", asHeading(each.heading))
		default:
			p.quote(lead, *each.text, each.span)
		}
	}
}

// quote draws a span of a text after lead, with its matches.
func (p *page) quote(lead string, t passage.Text, s passage.Span) {
	at := s.Start
	matches := t.Matches
	for line := range strings.Lines(t.Body[s.Start:s.End]) {
		if p.isOver() {
			break
		}
		next := at + len(line)
		end := at + len(strings.TrimRight(line, "\r\n"))
		if at == end {
			p.blank()
			at = next
			continue
		}
		var text styled.Text
		for ; len(matches) > 0 && matches[0].End <= end; matches = matches[1:] {
			if m := matches[0]; m.End > at {
				start := max(at, m.Start)
				text = append(text, styled.Span{Text: t.Body[at:start]}, styled.Span{Role: styled.Match, Text: t.Body[start:m.End]})
				at = m.End
			}
		}
		p.add(styled.Line{Lead: lead, Text: append(text, styled.Span{Text: t.Body[at:end]})})
		at = next
	}
}
