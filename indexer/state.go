package indexer

import (
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/query/answer"
)

// State is the beads of a store at one point. Whoever opens one has it to itself.
type State struct {
	// At is what was asked for.
	At       At
	Snapshot *snapshot.Snapshot
	// About names the point.
	About    answer.Snapshot
	Warnings []string
	// Today decides what is deferred, stale or recent: a commit that was asked for
	// by name is seen as on its own day. It is in the zone of the store's Now.
	Today time.Time

	// Uncommitted lists, by id, how the present differs from a state that HEAD has.
	Uncommitted []snapshot.Difference
	// Present is set for Committed if there are such differences.
	Present *State
	// Past is set for All, whose snapshot has one version for each state of each bead.
	Past *Past

	// unimported holds, for the present, the versions that HEAD has and bd's
	// database has yet to import.
	unimported snapshot.Docs
}

// newState returns beads as they are seen at some time.
func newState(at At, beads source.Beads, today time.Time) *State {
	return &State{At: at, Snapshot: beads.Snapshot, About: beads.About, Warnings: slices.Clone(beads.Snapshot.Warnings()), Today: today}
}

func (s *State) beads() source.Beads { return source.Beads{Snapshot: s.Snapshot, About: s.About} }

// Warn adds those of warnings that the state does not have yet.
func (s *State) Warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
}

// Compare lists, by id, the beads that really differ between two states. What
// one of them would leave out in any case is no difference, and neither is a
// version that a database has yet to import.
func Compare(from, to *State) []snapshot.Difference {
	return slices.DeleteFunc(source.Compare(from.beads(), to.beads()), func(d snapshot.Difference) bool {
		return to.unimported.Contains(d.Old) || from.unimported.Contains(d.New)
	})
}
