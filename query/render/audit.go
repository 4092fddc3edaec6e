package render

import (
	"fmt"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// auditText gives the counts, then each finding with its evidence and its command.
func auditText(a *answer.Audit, budget int) styled.Lines {
	const under = indent + indent
	state := reflectsAll(&a.Meta, budget)
	var n, level int
	return fitText(budget, func(p *page) {
		detail := detailAt(level, budget)
		p.headingf("%d undone · %d probably done · %d unmerged · %s", len(a.Undone), len(a.ProbablyDone), len(a.Unmerged),
			plain.Count(len(a.Duplicates), "pair of duplicates", "pairs of duplicates"))
		listSection(p, "undone, and still missing", a.Undone, n, func(u answer.Undone) {
			p.entry(indent, u.Ref)
			p.linef(under, "%s", lossLine(u))
			p.command(under, u.Command, detail)
		})
		listSection(p, "probably done", a.ProbablyDone, n, func(d answer.Done) {
			p.entry(indent, d.Ref)
			p.linef(under, "%s", clip(d.Reason, 2*listedTitle))
			p.command(under, d.Command, detail)
		})
		listSection(p, "unmerged, though closed", a.Unmerged, n, func(u answer.Unmerged) {
			p.entry(indent, u.Ref)
			p.workCommits(under, u.Commits, 1+level)
		})
		listSection(p, "likely duplicates", a.Duplicates, n, func(d answer.Duplicate) {
			p.entry(indent, d.Beads[0])
			p.entry(indent, d.Beads[1], fmt.Sprintf("similarity %.2f", d.Similarity))
			p.command(under, d.Command, detail)
		})
		p.blank()
		p.faintf("", "%s", state)
	}, upTo(&n, max(len(a.Undone), len(a.ProbablyDone), len(a.Unmerged), len(a.Duplicates))), thenUpTo(&level, fullDetail))
}

// lossLine says what was lost, and where.
func lossLine(u answer.Undone) string {
	lost := enumerate(u.Changes, ", ", namedIDs, func(c answer.Change) string {
		switch {
		case u.Now == answer.Gone:
			return "the whole bead"
		case c.Field == "status":
			return "its close"
		case c.Edge != nil:
			return "its dependency on " + c.Edge.To
		}
		return "its " + strings.ReplaceAll(c.Field, "_", " ")
	})
	var commits []string
	if u.Commit != nil {
		commits = append(commits, commitName(u.Commit, nil))
	}
	if u.DoltCommit != nil {
		commits = append(commits, commitName(nil, u.DoltCommit))
	}
	if commits == nil {
		return fmt.Sprintf("lost %s to a %s that is not yet committed", lost, u.Blame())
	}
	return fmt.Sprintf("lost %s to a %s on %s, in %s: %s", lost, u.Blame(), day(u.Date), strings.Join(commits, " and "), clip(u.Subject, listedTitle))
}

// command draws a command whole or not at all, since a part of one does something else.
func (p *page) command(lead, command string, detail int) {
	const alwaysShown = 300
	switch {
	case size(command) > max(detail, alwaysShown):
		p.faintf(lead, "… its command needs a larger budget: it has %d characters", size(command))
	case command != "":
		p.unbrokenf(lead, "%s %s", styled.As(styled.Faint, "$"), styled.As(styled.Command, command))
	}
}
