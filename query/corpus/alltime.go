package corpus

import (
	"cmp"
	"slices"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/internal/order"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
)

// allTime is the era of a whole history, the present included.
type allTime struct {
	b    *Beads
	snap *snapshot.Snapshot
	past *timeline.Past
	// latest is the moment in which it ends.
	latest *Beads
}

func newAllTime(b *Beads) *allTime {
	h := &allTime{b: b, snap: b.Snapshot, past: b.State.Past.Past}
	latest := *b.State.Past.Latest
	latest.Today = b.State.Today
	h.latest = h.within(latest)
	return h
}

// within returns a moment of the history. An answer about it tells what the history lacks too.
func (h *allTime) within(state indexer.State) *Beads {
	state.Warnings = withNew(h.b.State.Warnings, state.Warnings...)
	return h.b.Store.Beads(&state)
}

// Find returns the last version that is whole.
func (h *allTime) Find(id string) (snapshot.Doc, bool) { return h.last(id, h.Prefer) }

func (h *allTime) LastState(id string) (snapshot.Doc, bool) { return h.last(id, h.compareStates) }

// last returns the version of a bead that compare puts last.
func (h *allTime) last(id string, compare func(a, b snapshot.Doc) int) (snapshot.Doc, bool) {
	docs := h.past.Names.Versions(h.snap, id)
	if len(docs) == 0 {
		return snapshot.None, false
	}
	return slices.MaxFunc(docs, compare), true
}

func (h *allTime) IDOf(doc snapshot.Doc) string { return h.past.Names.Of(h.snap, doc) }
func (h *allTime) CurrentID(old string) string  { return h.past.Names.Current(old) }
func (h *allTime) renames() timeline.Names      { return h.past.Names }
func (h *allTime) versions() rank.Versions      { return h }

// Latest is the last state, for work that was deleted is neither ready, blocked nor stale.
func (h *allTime) Latest() *Beads { return h.latest }

// Around is the present if that has the version, else the commit in which it was last seen.
func (h *allTime) Around(doc snapshot.Doc) (*Beads, error) {
	if h.past.Current.Contains(doc) {
		return h.latest, nil
	}
	seen, err := h.b.Store.Open(indexer.PointAt(h.past.LastSeen(doc)))
	if err != nil {
		return nil, err
	}
	return h.within(*seen.State), nil
}

func (h *allTime) ShowAt(around *Beads) string {
	switch around {
	case h.b:
		return indexer.All.String()
	case h.latest:
		return ""
	}
	return around.FixedAt()
}

func (h *allTime) representative(doc snapshot.Doc) snapshot.Doc {
	doc, _ = h.Find(h.IDOf(doc))
	return doc
}

// Identity implements rank.Versions.
func (h *allTime) Identity(doc snapshot.Doc) int { return h.past.Bead(doc) }

// Prefer orders the versions of one bead by how well they stand for it: a
// tombstone least, then a summary left by compaction, and then by age.
func (h *allTime) Prefer(a, b snapshot.Doc) int {
	wholeness := func(doc snapshot.Doc) int {
		switch shape := h.snap.Shape(doc); {
		case shape.Tombstone():
			return 0
		case shape.Compacted():
			return 1
		}
		return 2
	}
	return cmp.Or(cmp.Compare(wholeness(a), wholeness(b)), h.compareRecency(a, b))
}

// compareStates puts last the version that a bead has now or, if it is gone, that it had last.
func (h *allTime) compareStates(a, b snapshot.Doc) int {
	return cmp.Or(order.Bools(h.snap.Shape(b).Tombstone(), h.snap.Shape(a).Tombstone()), h.compareRecency(a, b))
}

// compareRecency puts the present's version last. An export that has fallen
// behind Dolt may be in a later commit.
func (h *allTime) compareRecency(a, b snapshot.Doc) int {
	return cmp.Or(order.Bools(h.past.Current.Contains(a), h.past.Current.Contains(b)), cmp.Compare(h.past.Recency(a), h.past.Recency(b)))
}

// judged goes by each bead's last state. A tombstone passes or fails by itself.
func (h *allTime) judged(passed *snapshot.Set) *snapshot.Set {
	last := slices.Repeat([]snapshot.Doc{snapshot.None}, h.past.Beads)
	for doc := range h.past.Docs.All() {
		if best := &last[h.Identity(doc)]; *best == snapshot.None || h.compareStates(doc, *best) > 0 {
			*best = doc
		}
	}
	docs := h.snap.NewSet()
	for doc := range h.past.Docs.All() {
		judged := last[h.Identity(doc)]
		if h.snap.Shape(doc).Tombstone() {
			judged = doc
		}
		docs.SetTo(uint(doc), passed.Test(uint(judged)))
	}
	return docs
}

func (h *allTime) statusNow(doc snapshot.Doc, c *bead.Card) string {
	last, found := h.LastState(h.IDOf(doc))
	if !found || h.fate(doc) == answer.Deleted {
		return answer.Gone
	}
	if status := h.snap.Card(last).Status; status != c.Status {
		return status
	}
	return ""
}

func (h *allTime) fate(doc snapshot.Doc) answer.Fate {
	latest := h.latest.Snapshot
	now, exists := h.latest.Find(h.IDOf(doc))
	switch {
	case !exists || latest.Shape(now).Tombstone():
		return answer.Deleted
	case latest.Digest(now) == h.snap.Digest(doc):
		return answer.Current
	case latest.Shape(now).Compacted() && !h.snap.Shape(doc).Compacted():
		return answer.Compacted
	}
	return answer.Changed
}

// mark says where the version was last seen, and what became of its bead.
func (h *allTime) mark(hit *answer.Hit, doc snapshot.Doc, around *Beads) {
	hit.LastSeen = &answer.LastSeen{Fate: h.fate(doc)}
	if point := h.past.LastSeen(doc); point.ID != "" {
		seen := h.b.Store.Index.Describe(point)
		hit.Commit = seen.Commit
		hit.DoltCommit = seen.DoltCommit
		hit.Date = seen.Date
	}
	if id := h.IDOf(doc); id != hit.Bead.ID {
		hit.FormerID = hit.Bead.ID
		hit.Bead.ID = id
		hit.Record.ID = id
	}
	if hit.Fate == answer.Current {
		return
	}
	hit.At = around.FixedAt()
	if hit.Fate != answer.Deleted {
		hit.Now = h.statusNow(doc, &hit.Bead.Card)
	}
	for i := range hit.Neighbors {
		n := &hit.Neighbors[i]
		n.ID = h.CurrentID(n.ID)
		if now, ok := (graphSource{h.latest}).Card(n.ID); ok && n.Status != "" && now.Status != n.Status {
			n.Now = now.Status
		}
	}
}
