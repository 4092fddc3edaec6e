package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
	"bd-explore/query/audit"
	"bd-explore/query/code"
	"bd-explore/query/corpus"
)

// checksFirst returns those of some ready beads that are not new work, the most urgent first:
// they have commits since they were last opened, or their close was lost. What cannot
// be read of the history is no reason to withhold an answer, and becomes a warning.
func checksFirst(b *corpus.Beads, ready []string) []answer.Check {
	checks := []answer.Check{}
	if len(ready) == 0 {
		return checks
	}
	lost := map[string]answer.Undone{}
	for _, l := range undoneAmong(b, ready) {
		if l.Closed != nil {
			lost[l.ID] = l.Undone
		}
	}
	begun, err := begunAmong(b, ready)
	if err != nil && !errors.Is(err, indexer.ErrNoCode) {
		b.Store.Warn(fmt.Sprintf("ready beads may have commits that cannot be looked for: %v", err))
	}
	for _, id := range ready {
		var reasons []string
		if u, isLost := lost[id]; isLost {
			reasons = append(reasons, "it was closed, and that was lost to a "+u.Blame())
		}
		if len(begun[id]) > 0 {
			reasons = append(reasons, begunReason(begun[id]))
		}
		if reasons != nil {
			doc, _ := b.Find(id)
			checks = append(checks, answer.Check{Ref: b.Ref(doc), Reason: strings.Join(reasons, "; "), Commits: append([]answer.Commit{}, begun[id]...)})
		}
	}
	slices.SortStableFunc(checks, checkByUrgency)
	return checks
}

func checkByUrgency(a, b answer.Check) int { return byUrgency(a.Ref, b.Ref) }

// undoneAmong returns the work that is missing from some beads. If the history
// cannot be read it returns none, and audit says what is wrong with it.
func undoneAmong(b *corpus.Beads, ids []string) []audit.Loss {
	if len(ids) == 0 {
		return nil
	}
	asked := map[string]bool{}
	for _, id := range ids {
		asked[id] = true
	}
	losses, _, _ := lossesOf(b, func(id string) bool { return asked[id] })
	return losses.Undone()
}

// begunAmong returns the commits of those of some live beads that have any.
func begunAmong(b *corpus.Beads, ids []string) (map[string][]answer.Commit, error) {
	repo, err := code.Open(b)
	if err != nil {
		return nil, err
	}
	branches := repo.Branches()
	begun := map[string][]answer.Commit{}
	for _, id := range ids {
		if work := branches.Begun(b.Graph.Card(id)); work != nil {
			begun[id] = work
		}
	}
	return begun, repo.Err()
}

// begunReason says how many commits a bead has, and where.
func begunReason(work []answer.Commit) string {
	reason := "it already has " + plain.Count(len(work), "commit", "commits")
	if slices.ContainsFunc(work, func(c answer.Commit) bool { return c.Branch == "" }) {
		return reason
	}
	return reason + ", not on this branch"
}
