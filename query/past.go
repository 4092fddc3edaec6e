package query

import (
	"cmp"
	"context"
	"slices"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

// past is what a view of a whole history has besides its snapshot.
type past struct {
	*timeline.Past
	// latest is the view of the state in which the history ends.
	latest *view
	// commits keeps the views of the commits that hits were last seen in, by ID.
	commits map[string]*view
}

func newPastView(ctx context.Context, x *indexer.Indexer, p *indexer.Past) *view {
	v := newView(ctx, x, p.All)
	v.past = &past{Past: p.Past, latest: newView(ctx, x, p.Latest), commits: map[string]*view{}}
	v.past.latest.today = v.today
	v.everHeld = p
	v.askedEver = true
	return v
}

// latest returns the view in which to ask what is ready, blocked or stale. In a
// history that is its last state, for work that was deleted is none of those.
func (v *view) latest() *view {
	if v.past == nil {
		return v
	}
	return v.past.latest
}

// narrowTo makes the view of a history that of one of its states, so that the
// answer names that state.
func (v *view) narrowTo(one *view) {
	if v == one {
		return
	}
	state := *one.state
	state.Warnings = slices.Concat(v.state.Warnings, state.Warnings)
	peers := v.peers
	*v = *one
	v.peers = peers
	v.state = &state
}

// compareVersions orders the versions of one bead by how well they stand for
// it: a tombstone least, then a summary left by compaction, and then by age.
func (v *view) compareVersions(a, b snapshot.Doc) int {
	wholeness := func(doc snapshot.Doc) int {
		switch shape := v.snap.Shape(doc); {
		case shape.Tombstone():
			return 0
		case shape.Compacted():
			return 1
		}
		return 2
	}
	return cmp.Or(cmp.Compare(wholeness(a), wholeness(b)), v.compareRecency(a, b))
}

// around returns the view in which a version's neighbours are to be found: in a
// history, the present if that has it, else the commit in which it was last seen.
func (v *view) around(ctx context.Context, doc snapshot.Doc) (*view, error) {
	if v.past == nil {
		return v, nil
	}
	if v.past.Current.Contains(doc) {
		return v.past.latest, nil
	}
	point := v.past.LastSeen(doc)
	if v.past.commits[point.ID] == nil {
		state, err := v.x.OpenPoint(ctx, point)
		if err != nil {
			return nil, err
		}
		v.past.commits[point.ID] = newView(v.ctx, v.x, state)
	}
	return v.past.commits[point.ID], nil
}

// markVersion says where a version of the history was last seen, and what became of its bead.
func (v *view) markVersion(hit *answer.Hit, doc snapshot.Doc, around *view) {
	hit.LastSeen = &answer.LastSeen{Fate: v.fate(doc)}
	if point := v.past.LastSeen(doc); point.ID != "" {
		seen := v.x.Describe(point)
		hit.Commit = seen.Commit
		hit.DoltCommit = seen.DoltCommit
		hit.Date = seen.Date
	}
	if id := v.past.Names.Of(v.snap, doc); id != hit.Bead.ID {
		renamed := *hit.Bead
		renamed.ID = id
		hit.FormerID = hit.Bead.ID
		hit.Bead = &renamed
		hit.Record = renamed.Record()
	}
	if hit.Fate == answer.Current {
		return
	}
	hit.At = atOf(around.state.About)
	if last := v.lastState(v.past.Names.Versions(v.snap, hit.Bead.ID)); hit.Fate != answer.Deleted && v.snap.Card(last).Status != hit.Bead.Status {
		hit.Now = v.snap.Card(last).Status
	}
	for i := range hit.Neighbors {
		n := &hit.Neighbors[i]
		n.ID = v.past.Names.Current(n.ID)
		if now, ok := (graphSource{v.past.latest}).Card(n.ID); ok && n.Status != "" && now.Status != n.Status {
			n.Now = now.Status
		}
	}
}

// lastState returns the one of a bead's versions that it has now or, if it is
// gone, that it had last.
func (v *view) lastState(versions []snapshot.Doc) snapshot.Doc {
	return slices.MaxFunc(versions, v.compareStates)
}

func (v *view) compareStates(a, b snapshot.Doc) int {
	return cmp.Or(compareBools(!v.snap.Shape(a).Tombstone(), !v.snap.Shape(b).Tombstone()), v.compareRecency(a, b))
}

// compareRecency puts the present's version last. An export that has fallen
// behind Dolt may be in a later commit.
func (v *view) compareRecency(a, b snapshot.Doc) int {
	return cmp.Or(compareBools(v.past.Current.Contains(a), v.past.Current.Contains(b)), cmp.Compare(v.past.Recency(a), v.past.Recency(b)))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// byLastState turns the versions that pass some filters into all versions of the
// beads whose last state does. A tombstone passes or fails by itself.
func (v *view) byLastState(passed *snapshot.Set) *snapshot.Set {
	last := slices.Repeat([]snapshot.Doc{snapshot.None}, v.past.Beads)
	for doc := range v.past.Docs.All() {
		if best := &last[v.past.Bead(doc)]; *best == snapshot.None || v.compareStates(doc, *best) > 0 {
			*best = doc
		}
	}
	docs := v.snap.NewSet()
	for doc := range v.past.Docs.All() {
		judged := last[v.past.Bead(doc)]
		if v.snap.Shape(doc).Tombstone() {
			judged = doc
		}
		docs.SetTo(uint(doc), passed.Test(uint(judged)))
	}
	return docs
}

func (v *view) fate(doc snapshot.Doc) answer.Fate {
	latest := v.past.latest
	now, exists := latest.find(v.past.Names.Of(v.snap, doc))
	switch {
	case !exists || latest.snap.Shape(now).Tombstone():
		return answer.Deleted
	case latest.snap.Digest(now) == v.snap.Digest(doc):
		return answer.Current
	case latest.snap.Shape(now).Compacted() && !v.snap.Shape(doc).Compacted():
		return answer.Compacted
	}
	return answer.Changed
}
