package audit

import (
	"fmt"
	"slices"
	"time"

	"bd-explore/graph"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// WrittenSince reports whether a bead was edited or commented on after some time.
func WrittenSince(b *bead.Bead, t time.Time) bool {
	return b.Touched().After(t) || slices.ContainsFunc(b.Comments, func(c bead.Comment) bool { return c.Created.After(t) })
}

// Fixed returns the finding for a bead that a commit says it fixed, unless the
// bead was written to since. It leaves the command to the caller, as Finished does.
func Fixed(b *bead.Bead, fix answer.Link) (answer.Done, bool) {
	reason := fmt.Sprintf("commit %.7s says that it fixes it: %s", *fix.Commit, fix.Subject)
	return answer.Done{Ref: answer.RefOf(&b.Card), Reason: reason, Commit: fix.Commit}, !WrittenSince(b, fix.Date)
}

// Finished returns the finding for a live epic under which every bead is closed, and that waits for nothing.
func Finished(g *graph.Graph, epic *bead.Card) (answer.Done, bool) {
	if !epic.Live() {
		return answer.Done{}, false
	}
	closed := g.Finished(epic.ID)
	done := answer.Done{Ref: answer.RefOf(epic), Reason: fmt.Sprintf("all its children are closed (%d)", closed)}
	return done, closed > 0 && len(g.BeforeClosing(epic.ID)) == 0
}
