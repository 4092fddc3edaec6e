package render

import (
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// shownCommits caps the commits under a bead.
const shownCommits = 3

// checkFirst draws the lines with which a brief starts if its bead is not new work, with up to n commits.
func (p *page) checkFirst(c *answer.Check, n int) {
	if c == nil {
		return
	}
	p.linef("", "%s %s", asHeading("check first:"), c.Reason)
	p.workCommits(indent, c.Commits, n)
}

// workCommits draws up to n commits of a bead, each with its branch unless that is this one.
func (p *page) workCommits(lead string, commits []answer.Commit, n int) {
	shown := first(commits, min(n, shownCommits))
	for _, c := range shown {
		var where styled.Text
		if c.Branch != "" {
			where = styled.As(styled.Faint, aside("on "+c.Branch))
		}
		p.entryf(lead, "%s %s%s", dated(c.Date, c.Commit), clip(c.Subject, listedTitle), where)
	}
	if len(shown) > 0 {
		p.rest(lead, len(commits)-len(shown))
	}
}
