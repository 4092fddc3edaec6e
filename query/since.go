package query

import (
	"context"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

// An answer from the export at HEAD goes on to say what has changed since.

const (
	// leastShare is the part of the best score below which an uncommitted bead is not worth a line.
	leastShare = 0.3
	// maxUncommitted bounds those lines.
	maxUncommitted = 20
)

// present returns the view of the present if v is the default one and the store
// has moved on from it, and otherwise nil.
func (v *view) present() *view {
	if v.state.Present == nil {
		return nil
	}
	present := newView(v.x, v.state.Present)
	present.ctx = v.ctx
	return present
}

// changeSince returns how a bead differs in the present, if it does.
func (v *view) changeSince(id string) (snapshot.Difference, bool) {
	i, found := slices.BinarySearchFunc(v.state.Uncommitted, id, func(d snapshot.Difference, id string) int {
		return strings.Compare(d.ID, id)
	})
	if !found {
		return snapshot.Difference{}, false
	}
	return v.state.Uncommitted[i], true
}

// statusNow returns a bead's status in the present, or answer.Gone, if that is
// not the one it has in the view. Otherwise it returns "".
func (v *view) statusNow(id, status string) string {
	d, changed := v.changeSince(id)
	switch {
	case !changed || v.state.Present == nil:
		return ""
	case v.renamedSince(id) != "":
		return "renamed to " + v.renamedSince(id)
	case d.New == snapshot.None:
		return answer.Gone
	}
	if now := v.state.Present.Snapshot.Card(d.New).Status; now != status {
		return now
	}
	return ""
}

// addUncommitted adds to a the beads that answer the question as they now are,
// and that are not among its hits. A listing leaves out all that it counts.
func (v *view) addUncommitted(ctx context.Context, a *answer.Hits, req SearchRequest, q syntax.Question, listed *snapshot.Set) {
	present := v.present()
	if present == nil {
		return
	}
	selected, err := present.filter(ctx, q.Filters)
	if err != nil {
		return // a filter names what the present no longer has
	}
	candidates := present.snap.NewSet()
	for _, d := range v.state.Uncommitted {
		isHit := slices.ContainsFunc(a.Hits, func(h answer.Hit) bool { return h.Bead.ID == d.ID })
		isListed := listed != nil && d.Old != snapshot.None && listed.Test(uint(d.Old))
		if d.New != snapshot.None && !isHit && !isListed {
			candidates.Set(uint(d.New))
		}
	}
	selected.keep(candidates, false)
	if selected.allowed.None() {
		return
	}
	if a.Purpose == answer.Listed {
		docs := present.matchingFilters(q, selected)
		a.UncommittedTotal = int(docs.Count())
		for doc := range present.inOrder(docs, nil) {
			if len(a.Uncommitted) == maxUncommitted {
				break
			}
			a.Uncommitted = append(a.Uncommitted, answer.RefOf(present.snap.Card(doc)))
		}
		return
	}
	query := present.query(req, q, selected)
	query.Limit = maxUncommitted
	query.SeparateTwins = true
	result := selected.search(present.snap, query)
	if result.Weak || len(result.Hits) == 0 {
		return
	}
	best := result.Hits[0].Score
	if len(a.Hits) > 0 && !a.Hits[0].Named {
		best = max(best, a.Hits[0].Score)
	}
	for _, hit := range result.Hits {
		if hit.Score >= leastShare*best || hit.Naming != rank.Unnamed {
			a.Uncommitted = append(a.Uncommitted, answer.RefOf(&hit.Bead.Card))
		}
	}
	a.UncommittedTotal = len(a.Uncommitted)
	a.Unknown = slices.DeleteFunc(a.Unknown, func(word string) bool { return !slices.Contains(result.Unknown, word) })
}

// markBlast says what has become of a blast's beads since its commit.
func (v *view) markBlast(b *answer.Blast) {
	present := v.present()
	if present == nil {
		return
	}
	b.Root.Now = v.statusNow(b.Root.ID, b.Root.Status)
	for _, steps := range [][]answer.Step{b.BlockedBy, b.Upstream, b.Downstream} {
		for i := range steps {
			steps[i].Now = v.statusNow(steps[i].ID, steps[i].Status)
		}
	}
	for i := range b.Ancestors {
		b.Ancestors[i].Now = v.statusNow(b.Ancestors[i].ID, b.Ancestors[i].Status)
	}
	now, exists := present.blast(b.Root.ID)
	if !exists {
		if b.Root.Now == answer.Gone {
			b.Present = &answer.Readiness{NotReady: "it has been deleted", BlockedBy: []answer.Step{}}
		}
		return
	}
	sameBlockers := slices.EqualFunc(now.BlockedBy, b.BlockedBy, func(x, y answer.Step) bool { return x.ID == y.ID })
	if b.Root.Now != "" || now.Ready != b.Ready || now.Blocked != b.Blocked || !sameBlockers {
		b.Present = &now.Readiness
	}
}
