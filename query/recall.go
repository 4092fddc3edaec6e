package query

import (
	"context"
	"slices"

	"bd-explore/query/answer"
)

// Deeds is what an agent has just done.
type Deeds struct {
	Edited []Edit
	// Filed holds the id or else the title of each bead that it created, and Claimed the ids of those that it took on.
	Filed, Claimed []string
}

// Edit is a change that has been made to a file of the work tree.
type Edit struct {
	// Path is absolute.
	Path string
	// Replaced holds the lines, or parts of lines, that it took out. If Whole is set they are not known.
	Replaced []string
	Whole    bool
}

// RecallRequest asks what an agent should hear before it goes on.
type RecallRequest struct {
	Scope
	Deeds
	// Told reports whether the agent has heard of a topic.
	Told func(topic string) bool
}

// mostRecalled is how many things of one kind are told at once. More would leave no room to quote any.
const mostRecalled = 2

// Recall finds the fixes that an agent has undone, the beads that it has filed twice, and
// what is known of those that it has claimed. It would rather say nothing than too much.
func (s *Service) Recall(ctx context.Context, req RecallRequest) (*answer.Recall, error) {
	r := &recall{told: req.Told}
	for _, id := range req.Claimed {
		if len(r.Claimed) == mostRecalled {
			break
		}
		// The command may have failed, or been about another store.
		brief, err := s.Brief(ctx, BriefRequest{BeadRequest{req.Scope, id}, recalledRelated})
		if err == nil && trimToNews(brief) && r.raise("claimed "+brief.Bead.Record.ID) {
			r.Claimed = append(r.Claimed, brief)
		}
	}
	return &r.Recall, nil
}

// recall is an answer being gathered.
type recall struct {
	answer.Recall
	told func(topic string) bool
}

// raise adds a topic, and reports whether it is new to the agent.
func (r *recall) raise(topic string) bool {
	if r.told(topic) || slices.Contains(r.Topics, topic) {
		return false
	}
	r.Topics = append(r.Topics, topic)
	return true
}

// recalledRelated is how many records that may help are given with a claim.
const recalledRelated = 3

// trimToNews takes out of a brief what bd show gives too, and reports whether anything is left.
func trimToNews(brief *answer.Brief) bool {
	brief.Ancestors = nil
	brief.Children = nil
	brief.Files = nil
	brief.Blockers = slices.DeleteFunc(brief.Blockers, func(r answer.Relative) bool { return r.Bead.Live() })
	return len(brief.Commits)+len(brief.Blockers)+len(brief.Related) > 0
}
