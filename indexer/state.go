package indexer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// State is the beads of a store at one point.
type State struct {
	// At is what was asked for.
	At       At
	Snapshot *snapshot.Snapshot
	// About names the point.
	About    answer.Snapshot
	Warnings []string
	// Today decides what is deferred, stale or recent: a commit that was asked
	// for by name is seen as on its own day.
	Today time.Time

	// Uncommitted lists, by id, how the present differs from a state that HEAD has.
	Uncommitted []snapshot.Difference
	// Present is set for the default state if there are such differences.
	Present *State
	// Past is set for All, whose snapshot has one version for each state of each bead.
	Past *Past

	// unimported holds, for the present, the versions that HEAD has and bd's
	// database has yet to import.
	unimported snapshot.Docs
}

func (x *Indexer) newState(snap *snapshot.Snapshot, about answer.Snapshot) *State {
	about.Digest = snap.Key()
	return &State{Snapshot: snap, About: about, Warnings: slices.Clone(snap.Warnings()), Today: x.Now}
}

func (x *Indexer) emptyState(about answer.Snapshot) *State {
	return x.newState(x.Index.Compose(snapshot.Docs{}, nil), about)
}

func (s *State) clone() *State {
	c := *s
	c.Warnings = slices.Clone(s.Warnings)
	return &c
}

// Warn adds those of warnings that the state does not have yet.
func (s *State) Warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
}

func (s *State) warnf(format string, args ...any) { s.Warn(fmt.Sprintf(format, args...)) }

// Describe names the state that a commit has.
func (x *Indexer) Describe(p timeline.Point) answer.Snapshot {
	if p.Origin == timeline.Dolt {
		return answer.Snapshot{Source: answer.FromDolt, DoltCommit: &p.ID, Date: p.Time.In(x.Now.Location())}
	}
	return answer.Snapshot{Source: answer.FromCommit, Commit: &p.ID, Date: p.Time}
}

// isExport reports whether the state is a file that bd exported, as opposed to a database.
func (s *State) isExport() bool {
	return s.About.Source == answer.FromCommit || s.About.Source == answer.FromFile
}

// Compare lists, by id, the beads that really differ between two states. What
// one of them would leave out in any case is no difference, and neither is a
// version that a database has yet to import.
func Compare(from, to *State) []snapshot.Difference {
	return slices.DeleteFunc(snapshot.Compare(from.Snapshot, to.Snapshot), func(d snapshot.Difference) bool {
		switch {
		case to.unimported.Contains(d.Old) || from.unimported.Contains(d.New):
			return true
		case strings.HasPrefix(d.ID, bead.MemoryPrefix):
			return from.isExport() != to.isExport()
		case d.Old == snapshot.None:
			return from.leavesOut(to, d.New)
		case d.New == snapshot.None:
			return to.leavesOut(from, d.Old)
		}
		return false
	})
}

// leavesOut reports whether s would lack a bead of other even if it existed at the time.
func (s *State) leavesOut(other *State, doc snapshot.Doc) bool {
	if s.isExport() {
		return !other.isExport() && other.Snapshot.Shape(doc).Unexported()
	}
	if s.About.Source == answer.FromDatabase || other.About.Source != answer.FromDatabase {
		return false
	}
	// Dolt commits neither wisps nor beads that were made to have no history.
	// One of the latter is news only if it was made since.
	if other.Snapshot.Shape(doc).Unexported() && other.Snapshot.Card(doc).Ephemeral {
		return true
	}
	return other.Snapshot.Created(doc).Before(s.About.Date) && other.Snapshot.Bead(doc).Unversioned()
}
