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
	// blameBudget is what a blame spends unless it is given a budget.
	blameBudget = 3580
	// usualEntries is how many entries each list has before any passage.
	usualEntries = 3
)

// blameSheet is a blame, being fitted to a budget.
type blameSheet struct {
	*answer.Blame
	blocks    []*block
	selection selection
	// The dials. headed is how many tied beads have a head even if they have no passage, and listed the entries of each list.
	headed, passages, listed int
}

// blameText draws a blame. With too little room it loses passages, then entries, and then beads.
func blameText(a *answer.Blame, o Options) styled.Lines {
	s := &blameSheet{Blame: a, blocks: convert(a.Hits, newBlock)}
	s.selection = byWorth(s.blocks, a.Weights, passage.Reason)
	// Of lines, one wants the reason, whichever record has it. Of more, one wants the beads.
	headed := len(s.blocks)
	if a.OnlyLines {
		headed = 1
	}
	return fitText(cmp.Or(o.Budget, min(o.limit(), blameBudget)), s.draw,
		upTo(&s.headed, headed),
		upTo(&s.listed, usualEntries),
		upTo(&s.passages, s.selection.steps),
		upTo(&s.headed, len(s.blocks)),
		upTo(&s.listed, max(a.Total, len(a.Commits))),
	)
}

func (s *blameSheet) draw(p *page) {
	s.header(p)
	s.selection.take(s.passages)
	var also []answer.BlamedRef
	quoted := map[string]bool{}
	tied := 0
	for _, b := range s.blocks {
		isTied := b.Links != nil
		if isTied {
			tied++
		}
		switch {
		case b.shown() > 0 || isTied && tied <= s.headed:
			quoted[b.Origin.Commit] = true
			p.reason(b)
		case isTied:
			also = append(also, answer.BlamedRef{Ref: b.Ref(), Inferred: answer.OnlyInferred(b.Links)})
		}
	}
	also = append(also, s.Also...)
	blameList(p, "also", also, s.listed, func(r answer.BlamedRef) {
		if r.Inferred {
			p.entry(listIndent, r.Ref, "inferred")
		} else {
			p.entry(listIndent, r.Ref)
		}
	})
	commits := slices.DeleteFunc(slices.Clone(s.Commits), func(c answer.BlamedCommit) bool { return quoted[c.Commit] })
	blameList(p, "commits", commits, s.listed, func(c answer.BlamedCommit) {
		p.entryf(listIndent, "%s %s%s", dated(c.Date, c.Commit), clip(c.Subject, subjectLength), linesNote(c.Lines))
	})
	p.faintf("", "%s%s", s.tally(s.Total-len(also)), reflects(s.Snapshot))
}

// reason draws a hit of a blame.
func (p *page) reason(b *block) {
	p.head(b)
	switch {
	case b.bare():
		p.faintf(indent, gap)
	case b.Related && b.At == "": // these are many, and show takes the id in the head
		p.pieces(indent, b.pieces(), nil)
	default:
		p.prose(b.quoted())
	}
	p.blank()
}

func (s *blameSheet) header(p *page) {
	switch {
	case s.Unchanged != "":
		p.linef("", "no tracked code has changed since %s", s.Unchanged)
	case s.Total+len(s.Commits) == 0:
		p.linef("", "no bead or commit is tied to this code")
	default:
		return
	}
	p.blank()
}

func blameList[T any](p *page, title string, items []T, n int, draw func(T)) {
	if len(items) == 0 || n == 0 {
		return
	}
	p.headingf("%s:", title)
	for _, item := range first(items, n) {
		draw(item)
	}
	p.rest(listIndent, len(items)-n)
	p.blank()
}

func (s *blameSheet) tally(shown int) string {
	text := "no bead · "
	if s.Total > 0 {
		text = fmt.Sprintf("%d of %s · ", shown, plain.Count(s.Total, "bead", "beads"))
	}
	if len(s.Commits) > 0 {
		text += plain.Count(len(s.Commits), "commit", "commits") + " · "
	}
	if s.UncommittedLines > 0 {
		text += plain.Count(s.UncommittedLines, "line", "lines") + " uncommitted · "
	}
	return text
}

// tie says, after a hit's stamp, what it has to do with the code of a blame.
func (b *block) tie() string {
	if b.Related {
		return " · related"
	}
	if b.Links == nil {
		return linesNote(b.Lines)
	}
	best := b.Links[0]
	if best.Commit == nil {
		return " · names " + enumerateIDs(best.Files, ", ", 2)
	}
	commits := 0
	lines := 0
	for _, l := range b.Links {
		if l.Commit != nil {
			commits++
		}
		if !l.Later {
			lines += l.Lines
		}
	}
	text := " · " + short(*best.Commit) + evidenceNote(best)
	if commits > 1 {
		text += fmt.Sprintf(" and %d more", commits-1)
	}
	return text + linesNote(lines)
}

// subjectLength is where a commit's subject is cut.
const subjectLength = 90

func linesNote(n int) string {
	if n == 0 {
		return ""
	}
	return " · " + plain.Count(n, "line", "lines")
}

func (p *page) link(l answer.Link) {
	p.entryf(indent, "%s %s%s", dated(l.Date, *l.Commit), clip(l.Subject, subjectLength), evidenceNote(l))
}

// evidenceNote says how a commit is tied to a bead, unless its own message cites it.
func evidenceNote(l answer.Link) string {
	switch {
	case l.Via != "":
		return " (through the merge " + short(l.Via) + ")"
	case l.How == answer.Inferred:
		return " (inferred)"
	case l.Passing:
		return " (in passing)"
	case l.Later:
		return " (the bead came later, and names it)"
	case l.How == answer.Named:
		return " (named in the bead)"
	}
	return ""
}

// blameJSON fits the JSON form of a. If it is over a budget, hits keep only their best passages, and then records go.
func blameJSON(a *answer.Blame, budget int) (styled.Lines, error) {
	blocks := convert(a.Hits, newBlock)
	prose := byWorth(blocks, a.Weights, passage.Reason)
	var passages, whole int
	return fitJSON(budget, func() any {
		prose.take(passages)
		d := answer.BlameDocument{
			Total: a.Total, Hits: []answer.FullBead{}, Records: []answer.Writing{}, Unlinked: a.Unlinked(),
			Also: append([]answer.BlamedRef{}, a.Also...), Lines: a.Lines, UncommittedLines: a.UncommittedLines, Meta: a.Meta,
		}
		for _, b := range blocks {
			b.setUnabridged(whole == 1, 0)
			if b.Links != nil {
				d.Hits = append(d.Hits, beadDocument(b))
			} else if b.unabridged || b.shown() > 0 {
				d.Records = append(d.Records, writingDocument(b))
			}
		}
		return d
	}, upTo(&passages, prose.steps), thenUpTo(&whole, 1))
}
