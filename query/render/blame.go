package render

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

// A blame grows in steps, each of which gives every hit more prose and every list another entry or so.
const (
	stepProse = 50
	// usualSteps is where it stops unless a budget is given.
	usualSteps = 8
)

// blameText writes a blame. With too little room it loses prose and entries, and then hits.
func blameText(a *answer.Blame, o Options) string {
	blocks := blocksOf(a.Hits)
	steps := usualSteps
	if o.Budget > 0 {
		steps = o.Budget / stepProse
	}
	return fitText(o.limit(), len(blocks)+steps, func(n int) string {
		return drawBlame(a, first(blocks, max(n, 1)), max(0, n-len(blocks)), palette(o.Color))
	})
}

func blocksOf(hits []answer.Hit) []*block {
	blocks := make([]*block, len(hits))
	for i := range hits {
		blocks[i] = newBlock(&hits[i])
	}
	return blocks
}

func drawBlame(a *answer.Blame, blocks []*block, steps int, colors palette) string {
	var p page
	switch {
	case a.Unchanged != "":
		p.linef("no tracked code has changed since %s", a.Unchanged)
	case a.Total == 0:
		p.linef("no bead is tied to this code")
	}
	if a.Total == 0 {
		p.WriteByte('\n')
	}
	for _, b := range blocks {
		b.head(&p, colors)
		b.conclude(steps*stepProse, layout())
		if b.shown() > 0 || b.length > 0 && steps > 0 {
			b.prose(&p, colors, b.omitted(b.length-b.shown(), 0))
		}
		p.links(b.Links, 1+steps/6)
		p.WriteByte('\n')
	}
	if steps > 0 {
		p.blameList("also", len(a.Also), convert(first(a.Also, steps), blamedLine))
		p.blameList("commits with no bead", len(a.Unlinked), convert(first(a.Unlinked, max((steps+1)/2, steps-len(blocks))), unlinkedLine))
	}
	p.linef("%s%s", blameTally(a, len(blocks)), reflects(a.Snapshot))
	return p.String()
}

func (p *page) blameList(title string, total int, lines []string) {
	if total == 0 {
		return
	}
	p.linef("%s:", title)
	p.WriteString(strings.Join(lines, ""))
	if total > len(lines) {
		p.linef("  … %d more", total-len(lines))
	}
	p.WriteByte('\n')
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

func blamedLine(r answer.BlamedRef) string {
	if r.Inferred {
		return strings.TrimSuffix(listLine(r.Ref), "\n") + " (inferred)\n"
	}
	return listLine(r.Ref)
}

func unlinkedLine(c answer.Unlinked) string {
	return plain.Line("  "+day(c.Date)+" "+short(c.Commit)+" "+clip(c.Subject, subjectLength)+linesNote(c.Lines)) + "\n"
}

func linesNote(n int) string {
	if n == 0 {
		return ""
	}
	return " · " + plain.Count(n, "line", "lines")
}

// links writes why a bead is a hit: at most n of its commits, and the paths that it names.
func (p *page) links(links []answer.Link, n int) {
	commits := slices.DeleteFunc(slices.Clone(links), func(l answer.Link) bool { return l.Commit == nil })
	if len(commits) == 0 {
		const listedPaths = 3
		paths := links[0].Files
		p.linef("%s── names %s%s ──", indent, strings.Join(first(paths, listedPaths), ", "), more(len(paths), min(len(paths), listedPaths)))
		return
	}
	lines := 0
	for _, l := range commits {
		if !l.Later {
			lines += l.Lines
		}
	}
	p.linef("%s── %s%s ──", indent, plain.Count(len(commits), "commit", "commits"), linesNote(lines))
	for _, l := range first(commits, n) {
		p.linef("%s%s %s %s%s", indent, day(l.Date), short(*l.Commit), clip(l.Subject, subjectLength), evidenceNote(l))
	}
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

// blameJSON returns the JSON form of a. If it is over a budget, hits keep only what they concluded.
func blameJSON(a *answer.Blame, budget int) (string, error) {
	blocks := blocksOf(a.Hits)
	form := func(room int) answer.BlameDocument {
		records := convert(blocks, func(b *block) answer.FullBead {
			b.spans = passage.Whole(b.texts)
			if room != unlimited {
				b.conclude(room, passage.Layout{})
			}
			return b.record(room == unlimited)
		})
		return answer.BlameDocument{
			Total: a.Total, Hits: records, Unlinked: append([]answer.Unlinked{}, a.Unlinked...), Also: append([]answer.BlamedRef{}, a.Also...),
			Lines: a.Lines, UncommittedLines: a.UncommittedLines, Meta: a.Meta,
		}
	}
	text, err := plain.JSON(form(unlimited))
	if err != nil || budget == 0 || size(text) <= budget {
		return text, err
	}
	return jsonText(form(min(usualSteps*stepProse, budget/4)), budget)
}
