package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
	"bd-explore/query/audit"
	"bd-explore/query/code"
	"bd-explore/query/corpus"
)

// checkOf is checksOf for one bead that b has. It returns nil if that is new work.
func checkOf(b *corpus.Beads, id string) *answer.Check {
	cards := []*bead.Card{&b.Bead(id).Card}
	if checks := checksOf(b, cards, undoneAmong(b, cards)); len(checks) > 0 {
		return &checks[0]
	}
	return nil
}

// checksOf returns those of some ready beads that are not new work, the most urgent first:
// they have commits since they were last opened, or their close is among what is undone. What
// cannot be read of the history is no reason to withhold an answer, and becomes a warning.
func checksOf(b *corpus.Beads, ready []*bead.Card, undone []audit.Loss) []answer.Check {
	checks := []answer.Check{}
	if len(ready) == 0 {
		return checks
	}
	lost := lostCloses(undone)
	begun, err := begunAmong(b, ready)
	if err != nil && !errors.Is(err, indexer.ErrNoCode) {
		b.Store.Warn(fmt.Sprintf("ready beads may have commits that cannot be looked for: %v", err))
	}
	for _, card := range ready {
		var reasons []string
		if u := lost[card.ID]; u != nil {
			reasons = append(reasons, "it was closed, and that was lost to a "+u.Blame())
		}
		work := begun[card]
		if len(work) > 0 {
			reasons = append(reasons, begunReason(work))
		}
		if reasons != nil {
			doc, _ := b.Find(card.ID)
			checks = append(checks, answer.Check{Ref: b.Ref(doc), Reason: strings.Join(reasons, "; "), Commits: append([]answer.Commit{}, work...)})
		}
	}
	slices.SortStableFunc(checks, checkByUrgency)
	return checks
}

func checkByUrgency(a, b answer.Check) int { return byUrgency(a.Ref, b.Ref) }

// undoneAmong returns the work that is missing from some beads, which are by id. If the
// history cannot be read it returns none, and audit says what is wrong with it.
func undoneAmong(b *corpus.Beads, cards []*bead.Card) []audit.Loss {
	if len(cards) == 0 {
		return nil
	}
	losses, _, _ := lossesOf(b, func(id string) bool {
		_, isAsked := slices.BinarySearchFunc(cards, id, func(c *bead.Card, id string) int { return strings.Compare(c.ID, id) })
		return isAsked
	})
	return losses.Undone()
}

// begunAmong returns the commits of those of some live beads that have any.
func begunAmong(b *corpus.Beads, cards []*bead.Card) (map[*bead.Card][]answer.Commit, error) {
	repo, err := code.Open(b)
	if err != nil {
		return nil, err
	}
	branches := repo.Branches()
	begun := map[*bead.Card][]answer.Commit{}
	for _, card := range cards {
		if work := branches.Begun(card); work != nil {
			begun[card] = work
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
