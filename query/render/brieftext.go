package render

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
	"bd-explore/query/passage"
)

const (
	// A brief names one commit, and one file, for each this many characters of its budget.
	budgetPerCommit = 800
	budgetPerFile   = 650
	// Each degree adds this many children.
	childrenPerDegree = 4
	// childReason caps the close reason of a child.
	childReason = 160
)

// briefText says whether the bead can be started, gives it, and then what surrounds it.
func briefText(a *answer.Brief, budget int) string {
	b := newBriefing(a, budget)
	room, degree := b.fit(b.text)
	return fitText(budget, 0, func(int) string { return b.text(room, degree) })
}

func (b *briefing) text(room, degree int) string {
	var p page
	b.verdict(&p, degree)
	b.own.head(&p, false)
	b.fillOwn(room, layout())
	p.quotation(b.own, "")
	if degree == 0 {
		b.tally(&p)
	} else {
		p.WriteString(b.own.surroundings(withTitles, portion(searchNeighbors, degree)))
		b.sections(&p, degree)
	}
	p.linef("")
	p.linef("%s", reflects(b.Snapshot))
	return p.String()
}

// verdict says whether a live bead can be worked on.
func (b *briefing) verdict(p *page, degree int) {
	subject := b.own.Bead
	deleted := b.own.LastSeen != nil && b.own.Fate == answer.Deleted
	switch {
	case deleted || !subject.Live():
	case subject.Status == bead.InProgress && !b.Blocked:
		p.linef("not blocked: %s is in progress", subject.ID)
	default:
		p.linef("%s", verdict(subject.ID, b.Readiness, degree))
	}
}

// quotation writes the selected prose of a block after prefix, and then how to see the rest.
func (p *page) quotation(b *block, prefix string) {
	var prose page
	b.quoted().prose(&prose, false, gap)
	text := prose.String()
	if rest := b.length - b.shown(); rest > 0 {
		text = strings.TrimSuffix(text, gap) + b.omitted(rest, 0)
	}
	for line := range strings.Lines(text) {
		if line != "\n" {
			p.WriteString(prefix)
		}
		p.WriteString(line)
	}
}

// tally counts what there is no room for.
func (b *briefing) tally(p *page) {
	counts := []string{
		plain.Count(len(b.Ancestors), "ancestor", "ancestors"),
		plain.Count(len(b.Blockers), "blocker", "blockers"),
		plain.Count(len(b.Children), "child", "children"),
		plain.Count(len(b.Commits), "commit", "commits"),
		plain.Count(len(b.Files), "file", "files"),
		fmt.Sprintf("%d related", len(b.Related)),
		plain.Count(len(b.own.Neighbors), "neighbor", "neighbors"),
		plain.Count(len(b.own.Bead.Labels), "label", "labels"),
	}
	counts = slices.DeleteFunc(counts, func(text string) bool { return strings.HasPrefix(text, "0 ") })
	if len(counts) > 0 {
		p.linef("… not shown: %s (raise --budget)", strings.Join(counts, ", "))
	}
}

func (b *briefing) sections(p *page, degree int) {
	live := slices.DeleteFunc(slices.Clone(b.blockers), func(r relative) bool { return !r.Bead.Live() })
	closed := slices.DeleteFunc(slices.Clone(b.blockers), func(r relative) bool { return r.Bead.Live() })
	p.relatives("part of", b.ancestors, degree, degree)
	p.relatives("waits for", live, degree, degree)
	p.relatives("closed blockers", closed, degree, degree)
	b.children(p, degree)
	whose := ""
	if b.Traced < len(b.Children) {
		whose = fmt.Sprintf(" of it and the %d children last worked on", b.Traced)
	}
	commits := portion(1+b.budget/budgetPerCommit, degree)
	listSection(p, "commits"+whose+", latest first", b.Commits, len(b.Commits), commits, func(_ int, l answer.Link) {
		p.linef("%s%s %s %s%s", indent, day(l.Date), short(*l.Commit), clip(l.Subject, subjectLength), evidenceNote(l))
	})
	files := portion(1+b.budget/budgetPerFile, degree)
	listSection(p, "files"+whose, b.Files, len(b.Files), files, func(_ int, file string) {
		p.linef("%s%s", indent, file)
	})
	p.relatives("may help", b.related, (degree+1)/2, degree)
}

// relatives writes a section of the first n of list, each with as much prose as the degree allows.
func (p *page) relatives(heading string, list []relative, n, degree int) {
	deeper := passage.Layout{Line: layout().Line + len(indent), Gap: layout().Gap + len(indent)}
	listSection(p, heading, list, len(list), n, func(_ int, r relative) {
		if r.Bead.IsMemory() {
			p.linef("%s%s [memory]", indent, r.Bead.ID)
		} else {
			p.entry(answer.RefOf(&r.Bead.Card), r.notes()...)
		}
		r.fill(degree, deeper)
		if r.shown() > 0 {
			p.quotation(r.block, indent)
		}
	})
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
func (b *briefing) children(p *page, degree int) {
	shown := first(b.Children, childrenPerDegree*degree)
	byID := map[string]answer.Child{}
	for _, child := range shown {
		byID[child.ID] = child
	}
	steps := convert(shown, func(c answer.Child) answer.Step { return answer.Step{Ref: c.Ref, Depth: c.Depth, Via: c.Parent} })
	rows := treeRows(b.own.Bead.ID, steps)
	reasons := childrenPerDegree*degree - len(b.Children)
	if len(rows) > 0 {
		p.linef("")
		p.linef("children (%d):", len(b.Children))
	}
	for _, row := range rows {
		child := byID[row.ID]
		p.linef("%s%s%s%s", indent, row.branch, refLine(child.Ref), aside(childNotes(child, row)...))
		if reasons > 0 && !isFormality(child.CloseReason) {
			reasons--
			p.linef("%s%s%s%s", indent, row.trunk, indent, firstWords(child.CloseReason, childReason))
		}
	}
	if rest := len(b.Children) - len(rows); rest > 0 {
		command := plain.ShellWord("epic:" + b.own.Bead.ID)
		if b.own.At != "" {
			command += " --at " + b.own.At
		}
		p.linef("%s… %d more (%s)", indent, rest, command)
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
	if len(child.BlockedBy) > 0 {
		notes = append(notes, "blocked by "+enumerateIDs(child.BlockedBy, ", ", notedIDs))
	}
	if row.adrift {
		notes = append(notes, "under "+child.Parent)
	}
	return notes
}
