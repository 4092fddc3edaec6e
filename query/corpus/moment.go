package corpus

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
)

// moment is the era of one state.
type moment struct{ b *Beads }

// exists reports whether a bead has exactly this id, and is no tombstone.
func (m moment) exists(id string) bool {
	doc, found := m.Find(id)
	return found && !m.b.Snapshot.Shape(doc).Tombstone()
}

func (m moment) CurrentID(old string) string {
	if m.exists(old) {
		return old
	}
	snap := m.b.Snapshot
	names := m.b.Store.Names()
	for _, doc := range names.Versions(snap, names.Current(old)) {
		if !snap.Shape(doc).Tombstone() {
			return snap.ID(doc)
		}
	}
	return old
}

func (m moment) ShowAt(*Beads) string {
	if m.b.State.At.Named() {
		return m.b.FixedAt()
	}
	return ""
}

func (m moment) mark(hit *answer.Hit, _ snapshot.Doc, _ *Beads) {
	hit.Now = m.b.Since.Status(hit.Bead.ID, hit.Bead.Status)
	_, hit.Uncommitted = m.b.Since.Change(hit.Bead.ID)
	if m.b.State.At.Named() || hit.Uncommitted {
		hit.At = m.b.FixedAt()
	}
}

func (m moment) Find(id string) (snapshot.Doc, bool)          { return m.b.Snapshot.Find(id) }
func (m moment) LastState(id string) (snapshot.Doc, bool)     { return m.Find(id) }
func (m moment) IDOf(doc snapshot.Doc) string                 { return m.b.Snapshot.ID(doc) }
func (m moment) Latest() *Beads                               { return m.b }
func (m moment) Around(snapshot.Doc) (*Beads, error)          { return m.b, nil }
func (m moment) representative(doc snapshot.Doc) snapshot.Doc { return doc }
func (m moment) judged(passed *snapshot.Set) *snapshot.Set    { return passed }
func (m moment) versions() rank.Versions                      { return nil }
func (m moment) renames() timeline.Names                      { return timeline.Names{} }

func (m moment) statusNow(_ snapshot.Doc, c *bead.Card) string {
	return m.b.Since.Status(c.ID, c.Status)
}
