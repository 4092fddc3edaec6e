package source

import (
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Beads is what a source or a commit holds.
type Beads struct {
	Snapshot *snapshot.Snapshot
	// About says which that is.
	About answer.Snapshot
}

func beadsOf(snap *snapshot.Snapshot, about answer.Snapshot) Beads {
	about.Digest = snap.Key()
	return Beads{snap, about}
}

// Describe names what a commit holds. Dolt's commits have no zone, and are dated in the given one.
func Describe(p timeline.Point, zone *time.Location) answer.Snapshot {
	if p.Origin == timeline.Dolt {
		return answer.Snapshot{Source: answer.FromDolt, DoltCommit: &p.ID, Date: p.Time.In(zone)}
	}
	return answer.Snapshot{Source: answer.FromCommit, Commit: &p.ID, Date: p.Time}
}

// IsExport reports whether b is a file that bd exported, as opposed to a database.
func (b Beads) IsExport() bool {
	return b.About.Source == answer.FromCommit || b.About.Source == answer.FromFile
}

// IsUncommitted reports whether b is a present that no commit names.
func (b Beads) IsUncommitted() bool {
	return b.About.Source == answer.FromFile || b.About.Source == answer.FromDatabase
}

// Pending returns b, which is the present, as the step that follows a timeline.
func (b Beads) Pending() *timeline.Pending {
	if b.About.DoltCommit != nil {
		return &timeline.Pending{Snapshot: b.Snapshot, After: timeline.Dolt}
	}
	return &timeline.Pending{Snapshot: b.Snapshot, After: timeline.Git}
}

// Count returns how many beads a snapshot has, besides memories and tombstones.
func Count(snap *snapshot.Snapshot) int { return snap.Size() - snap.Memories().Len() }

// Compare lists, by id, the beads that really differ. What one side would leave
// out in any case is no difference.
func Compare(from, to Beads) []snapshot.Difference {
	return slices.DeleteFunc(snapshot.Compare(from.Snapshot, to.Snapshot), func(d snapshot.Difference) bool {
		switch {
		case strings.HasPrefix(d.ID, bead.MemoryPrefix):
			return from.IsExport() != to.IsExport()
		case d.Old == snapshot.None:
			return from.leavesOut(to, d.New)
		case d.New == snapshot.None:
			return to.leavesOut(from, d.Old)
		}
		return false
	})
}

// leavesOut reports whether b would lack a bead of other even if it existed at the time.
func (b Beads) leavesOut(other Beads, doc snapshot.Doc) bool {
	if b.IsExport() {
		return !other.IsExport() && other.Snapshot.Shape(doc).Unexported()
	}
	if b.About.Source == answer.FromDatabase || other.About.Source != answer.FromDatabase {
		return false
	}
	// Dolt commits neither wisps nor beads that were made to have no history.
	// One of the latter is news only if it was made since.
	if other.Snapshot.Shape(doc).Unexported() && other.Snapshot.Card(doc).Ephemeral {
		return true
	}
	return other.Snapshot.Created(doc).Before(b.About.Date) && other.Snapshot.Bead(doc).Unversioned()
}
