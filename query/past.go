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

func newPastView(x *indexer.Indexer, p *indexer.Past) *view {
	v := newView(x, p.All)
	v.past = &past{Past: p.Past, latest: newView(x, p.Latest), commits: map[string]*view{}}
	v.past.latest.today = v.today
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
	*v = *one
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
	return cmp.Or(cmp.Compare(wholeness(a), wholeness(b)), cmp.Compare(v.past.Recency(a), v.past.Recency(b)))
}

// around returns the view in which a version's neighbours are to be found: in a
// history, that of the commit in which it was last seen.
func (v *view) around(ctx context.Context, doc snapshot.Doc) (*view, error) {
	if v.past == nil {
		return v, nil
	}
	point := v.past.LastSeen(doc)
	if v.past.commits[point.ID] == nil {
		state, err := v.x.OpenPoint(ctx, point)
		if err != nil {
			return nil, err
		}
		v.past.commits[point.ID] = newView(v.x, state)
	}
	return v.past.commits[point.ID], nil
}

// lastSeen says where a version of the history was last seen, and what became of it.
func (v *view) lastSeen(doc snapshot.Doc) *answer.LastSeen {
	point := v.past.LastSeen(doc)
	return &answer.LastSeen{Commit: point.ID, Date: point.Time, Fate: v.fate(doc)}
}

func (v *view) fate(doc snapshot.Doc) answer.Fate {
	latest := v.past.latest
	now, exists := latest.find(v.snap.ID(doc))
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
