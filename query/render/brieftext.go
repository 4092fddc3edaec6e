package render

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

const (
	// A brief names one commit, and one file, for each this many characters of its budget.
	budgetPerCommit = 800
	budgetPerFile   = 650
	// Each degree adds this many children.
	childrenPerDegree = 4
	// childReason caps the close reason of a child.
	childReason = 160
	// quotedLineCost is what a relative's line takes beyond its characters. In JSON that is 0.
	quotedLineCost = len(indent + indent + "\n")
)

// briefText says whether the bead can be started, gives it, and then what surrounds it.
func briefText(a *answer.Brief, budget int) styled.Lines {
	b := newBriefing(a, budget)
	return fitText(budget, b.draw, b.dials()...)
}

func (b *briefing) draw(p *page) {
	p.checkFirst(b.Check, b.degree)
	b.verdict(p)
	p.head(b.own)
	b.fillOwn()
	p.quotation(indent, b.own)
	if b.degree == 0 {
		b.notShown(p)
	} else {
		p.surroundings(b.own, portion(searchNeighbors, b.degree), true)
		b.sections(p)
	}
	p.blank()
	p.faintf("", "%s", reflects(b.Snapshot))
}

// verdict says whether a live bead can be worked on.
func (b *briefing) verdict(p *page) {
	subject := b.own.ref
	deleted := b.own.LastSeen != nil && b.own.Fate == answer.Deleted
	switch {
	case deleted || !b.own.isLive || b.Check != nil:
	case subject.Status == bead.InProgress && !b.Blocked:
		p.linef("", "%s %s is in progress", styled.As(styled.Pending, "not blocked:"), asID(subject.ID))
	default:
		p.linef("", "%s", verdict(subject.ID, b.Readiness, b.degree))
	}
}

// quotation draws the selected prose of a block after lead, and then how to see the rest.
func (p *page) quotation(lead string, b *block) {
	mark := b.markRest()
	pieces := b.quoted().pieces()
	if mark != nil {
		pieces = withCut(pieces)
	}
	p.pieces(lead, pieces, mark)
}

// notShown counts what there is no room for.
func (b *briefing) notShown(p *page) {
	counts := []string{
		plain.Count(len(b.Ancestors), "ancestor", "ancestors"),
		plain.Count(len(b.Blockers), "blocker", "blockers"),
		plain.Count(len(b.Children), "child", "children"),
		plain.Count(len(b.Commits), "commit", "commits"),
		plain.Count(len(b.Files), "file", "files"),
		plain.Count(len(b.Documents), "section", "sections"),
		fmt.Sprintf("%d related", len(b.Related)),
		plain.Count(len(b.own.Neighbors), "neighbor", "neighbors"),
		plain.Count(len(b.own.labels), "label", "labels"),
	}
	counts = slices.DeleteFunc(counts, func(text string) bool { return strings.HasPrefix(text, "0 ") })
	if len(counts) > 0 {
		p.faintf("", "… not shown: %s (%s)", strings.Join(counts, ", "), raiseBudget())
	}
}

func (b *briefing) sections(p *page) {
	degree := b.degree
	live := slices.DeleteFunc(slices.Clone(b.blockers), func(r relative) bool { return !r.isLive })
	closed := slices.DeleteFunc(slices.Clone(b.blockers), func(r relative) bool { return r.isLive })
	p.relatives("part of", b.ancestors, degree, degree)
	p.relatives("waits for", live, degree, degree)
	p.relatives("closed blockers", closed, degree, degree)
	p.relatives("documents that it names", b.documents, degree, degree)
	b.children(p)
	whose := ""
	if b.Traced < len(b.Children) {
		whose = fmt.Sprintf(" of it and the %d children last worked on", b.Traced)
	}
	commits := portion(1+b.budget/budgetPerCommit, degree)
	listSection(p, "commits"+whose+", latest first", b.Commits, commits, p.link)
	files := portion(1+b.budget/budgetPerFile, degree)
	listSection(p, "files"+whose, b.Files, files, p.file)
	p.relatives("may help", b.related, (degree+1)/2, degree)
	listSection(p, "files of that work", b.Nearby, degree/2, p.file)
}

func (p *page) file(path string) { p.linef(indent, "%s", path) }

// relatives draws a section of the first n of list.
func (p *page) relatives(heading string, list []relative, n, degree int) {
	listSection(p, heading, list, n, func(r relative) { p.relative(r, degree) })
}

// relative draws a record in a list, with as much of its prose as the degree allows.
func (p *page) relative(r relative, degree int) {
	p.entry(indent, r.ref, r.notes()...)
	r.fill(degree, quotedLineCost)
	if r.shown() > 0 {
		p.quotation(indent+indent, r.block)
	}
}

func (r relative) notes() (notes []string) {
	if r.Progress != nil {
		notes = append(notes, progress(r.Progress.Closed, r.Progress.Total))
	}
	if r.relation != "" {
		notes = append(notes, r.relation)
	}
	if r.through != "" {
		notes = append(notes, "through "+r.through)
	}
	return notes
}

// children draws the tree under the bead. Once all of it is shown, the closed ones say why.
func (b *briefing) children(p *page) {
	room := childrenPerDegree * b.degree
	shown := first(b.Children, room)
	byID := map[string]answer.Child{}
	for _, child := range shown {
		byID[child.ID] = child
	}
	steps := convert(shown, func(c answer.Child) answer.Step { return answer.Step{Ref: c.Ref, Depth: c.Depth, Via: c.Parent} })
	rows := treeRows(b.own.Record.ID, steps)
	reasons := room - len(b.Children)
	if len(rows) > 0 {
		p.blank()
		p.headingf("children (%d):", len(b.Children))
	}
	for _, row := range rows {
		child := byID[row.ID]
		p.entry(indent+row.branch, child.Ref, childNotes(child, row)...)
		if reasons > 0 && !isFormality(child.CloseReason) {
			reasons--
			p.linef(indent+row.trunk+indent, "%s", firstWords(child.CloseReason, childReason))
		}
	}
	if rest := len(b.Children) - len(rows); rest > 0 {
		question := styled.Format("%s", plain.ShellWord("epic:"+b.own.Record.ID))
		p.faintf(indent, "… %d more (%s)", rest, withFlag(question, "at", b.own.At))
	}
}

// firstWords returns the start of a text's first line, within about n bytes, and marks a cut.
func firstWords(text string, n int) string {
	text = strings.TrimSpace(text)
	line, _, _ := strings.Cut(text, "\n")
	if len(line) > n {
		line = strings.ToValidUTF8(line[:opening(line, n).End], "")
	}
	if line == text {
		return text
	}
	return strings.TrimSpace(line) + " …"
}

func childNotes(child answer.Child, row treeRow) (notes []string) {
	if child.Ready {
		notes = append(notes, "ready")
	}
	notes = append(notes, blockedNote(child.BlockedBy)...)
	if row.adrift {
		notes = append(notes, "under "+child.Parent)
	}
	return notes
}
