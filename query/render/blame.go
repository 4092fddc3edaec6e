package render

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// A blame grows in steps, each of which gives every hit more prose and every list another entry or so.
const (
	stepProse = 50
	// usualSteps is where it stops unless a budget is given.
	usualSteps = 8
)

// blameText draws a blame. With too little room it loses prose and entries, and then hits.
func blameText(a *answer.Blame, o Options) styled.Lines {
	blocks := convert(a.Hits, newBlock)
	most := usualSteps
	if o.Budget > 0 {
		most = o.Budget / stepProse
	}
	hits, steps := min(1, len(blocks)), 0
	draw := func(p *page) { p.blame(a, blocks[:hits], steps) }
	return fitText(o.limit(), draw, upTo(&hits, len(blocks)), thenUpTo(&steps, most))
}

func (p *page) blame(a *answer.Blame, blocks []*block, steps int) {
	switch {
	case a.Unchanged != "":
		p.linef("", "no tracked code has changed since %s", a.Unchanged)
	case a.Total == 0:
		p.linef("", "no bead is tied to this code")
	}
	if a.Total == 0 {
		p.blank()
	}
	for _, b := range blocks {
		p.head(b)
		if steps > 0 {
			b.conclude(steps*stepProse, perLine(1))
			p.prose(b)
		}
		p.links(b.Links, 1+steps/6)
		p.blank()
	}
	if steps > 0 {
		blameList(p, "also", a.Also, steps, func(r answer.BlamedRef) {
			if r.Inferred {
				p.entry(listIndent, r.Ref, "inferred")
			} else {
				p.entry(listIndent, r.Ref)
			}
		})
		blameList(p, "commits with no bead", a.Unlinked, max((steps+1)/2, steps-len(blocks)), func(c answer.Unlinked) {
			p.entryf(listIndent, "%s %s%s", dated(c.Date, c.Commit), clip(c.Subject, subjectLength), linesNote(c.Lines))
		})
	}
	p.faintf("", "%s%s", blameTally(a, len(blocks)), reflects(a.Snapshot))
}

func blameList[T any](p *page, title string, items []T, n int, draw func(T)) {
	if len(items) == 0 {
		return
	}
	p.headingf("%s:", title)
	for _, item := range first(items, n) {
		draw(item)
	}
	p.rest(listIndent, len(items)-n)
	p.blank()
}

func blameTally(a *answer.Blame, shown int) (text string) {
	if a.Total > 0 {
		text = fmt.Sprintf("%d of %s · ", shown, plain.Count(a.Total, "bead", "beads"))
	}
	if len(a.Unlinked) > 0 {
		text += plain.Count(len(a.Unlinked), "commit", "commits") + " with no bead · "
	}
	if a.UncommittedLines > 0 {
		text += plain.Count(a.UncommittedLines, "line", "lines") + " uncommitted · "
	}
	return text
}

// subjectLength is where a commit's subject is cut.
const subjectLength = 90

func linesNote(n int) string {
	if n == 0 {
		return ""
	}
	return " · " + plain.Count(n, "line", "lines")
}

// links draws why a bead is a hit: at most n of its commits, and the paths that it names.
func (p *page) links(links []answer.Link, n int) {
	commits := slices.DeleteFunc(slices.Clone(links), func(l answer.Link) bool { return l.Commit == nil })
	if len(commits) == 0 {
		const listedPaths = 3
		paths := links[0].Files
		p.faintf(indent, "── names %s%s ──", strings.Join(first(paths, listedPaths), ", "), more(len(paths), min(len(paths), listedPaths)))
		return
	}
	lines := 0
	for _, l := range commits {
		if !l.Later {
			lines += l.Lines
		}
	}
	p.faintf(indent, "── %s%s ──", plain.Count(len(commits), "commit", "commits"), linesNote(lines))
	for _, l := range first(commits, n) {
		p.link(l)
	}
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
	case l.Later:
		return " (the bead came later, and names it)"
	case l.How == answer.Named:
		return " (named in the bead)"
	}
	return ""
}

// blameJSON fits the JSON form of a. If it is over a budget, hits keep only what they concluded.
func blameJSON(a *answer.Blame, budget int) (styled.Lines, error) {
	blocks := convert(a.Hits, newBlock)
	whole := 0
	return fitJSON(budget, func() any {
		for _, b := range blocks {
			b.conclude(min(usualSteps*stepProse, budget/4), 0)
		}
		return answer.BlameDocument{
			Total: a.Total, Hits: documents(blocks, whole == 1, 0), Unlinked: append([]answer.Unlinked{}, a.Unlinked...),
			Also: append([]answer.BlamedRef{}, a.Also...), Lines: a.Lines, UncommittedLines: a.UncommittedLines, Meta: a.Meta,
		}
	}, upTo(&whole, 1))
}
