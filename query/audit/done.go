package audit

import (
	"fmt"
	"slices"

	"bd-explore/graph"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Fixed returns the finding for a bead that a commit says it fixed, unless the
// bead was edited, commented on or worked on since. work is all of its commits.
func Fixed(b *bead.Bead, fix answer.Link, work []answer.Link) (answer.Done, bool) {
	isLaterComment := func(c bead.Comment) bool { return c.Created.After(fix.Date) }
	isLaterCommit := func(l answer.Link) bool { return l.Date.After(fix.Date) && l.How == answer.Cited && l.Via == "" }
	if b.Touched().After(fix.Date) || slices.ContainsFunc(b.Comments, isLaterComment) || slices.ContainsFunc(work, isLaterCommit) {
		return answer.Done{}, false
	}
	return answer.Done{
		Ref:     answer.RefOf(&b.Card),
		Reason:  fmt.Sprintf("commit %.7s says that it fixes it: %s", *fix.Commit, fix.Subject),
		Commit:  fix.Commit,
		Command: bd("close", b.ID).with("reason", fmt.Sprintf("Fixed in %.7s", *fix.Commit)).String(),
	}, true
}

// Finished returns the finding for a live epic under which every bead is closed.
func Finished(g *graph.Graph, epic *bead.Card) (answer.Done, bool) {
	closed, total := g.Progress(epic.ID)
	if !epic.Live() || total == 0 || closed < total {
		return answer.Done{}, false
	}
	return answer.Done{
		Ref:     answer.RefOf(epic),
		Reason:  fmt.Sprintf("all its children are closed (%d)", total),
		Command: bd("close", epic.ID).with("reason", "All children are closed").String(),
	}, true
}
