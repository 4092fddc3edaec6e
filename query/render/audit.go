package render

import (
	"fmt"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// auditText gives the counts, then each finding with its evidence and its command.
func auditText(a *answer.Audit, budget int) string {
	const under = indent + indent
	return fitDetail(budget, max(len(a.Undone), len(a.ProbablyDone), len(a.Duplicates)), func(n, detail int) string {
		var p page
		p.linef("%d undone · %d probably done · %s", len(a.Undone), len(a.ProbablyDone),
			plain.Count(len(a.Duplicates), "pair of duplicates", "pairs of duplicates"))
		listSection(&p, "undone, and still missing", a.Undone, len(a.Undone), n, func(_ int, u answer.Undone) {
			p.linef("%s%s%s", indent, refLine(u.Ref), summary(u.Changes, detail))
			p.linef("%s%s", under, lossLine(u))
			p.changes(under, u.Changes, detail)
			p.command(under, u.Command, detail)
		})
		listSection(&p, "probably done", a.ProbablyDone, len(a.ProbablyDone), n, func(_ int, d answer.Done) {
			p.entry(d.Ref)
			p.linef("%s%s", under, clip(d.Reason, 2*listedTitle))
			p.command(under, d.Command, detail)
		})
		listSection(&p, "likely duplicates", a.Duplicates, len(a.Duplicates), n, func(_ int, d answer.Duplicate) {
			p.entry(d.Beads[0])
			p.entry(d.Beads[1], fmt.Sprintf("similarity %.2f", d.Similarity))
			p.command(under, d.Command, detail)
		})
		p.linef("")
		p.linef("%s", reflectsAll(&a.Meta, budget))
		return p.String()
	})
}

// lossLine says where work was lost.
func lossLine(u answer.Undone) string {
	var commits []string
	if u.Commit != nil {
		commits = append(commits, commitName(u.Commit, nil))
	}
	if u.DoltCommit != nil {
		commits = append(commits, commitName(nil, u.DoltCommit))
	}
	if commits == nil {
		return "lost to a stale export that is not yet committed"
	}
	return fmt.Sprintf("lost to a %s on %s, in %s: %s", u.Cause, day(u.Date), strings.Join(commits, " and "), clip(u.Subject, listedTitle))
}

// command writes a command whole or not at all, since a part of one does something else.
func (p *page) command(prefix, command string, detail int) {
	const alwaysShown = 200
	if size(command) > max(detail, alwaysShown) {
		p.linef("%s… its command needs a larger budget: it has %d characters", prefix, size(command))
		return
	}
	p.linef("%s$ %s", prefix, command)
}
