package query

import (
	"cmp"
	"context"
	"errors"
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
	present := newView(v.ctx, v.x, v.state.Present)
	return present
}

// presentOf returns the present of each view, or nil if no store has moved on.
func presentOf(views []*view) []*view {
	if !slices.ContainsFunc(views, func(v *view) bool { return v.state.Present != nil }) {
		return nil
	}
	var present []*view
	for _, v := range views {
		present = append(present, cmp.Or(v.present(), new(*v)))
	}
	return asPeers(present)
}

// present returns the presents of the views, or nil if no store has moved on.
func (p *pooled) present() *pooled {
	if views := presentOf(p.views); views != nil {
		return pool(views...)
	}
	return nil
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

// changeTest is a test of how a bead of the view at some place has changed since.
type changeTest func(place int, d snapshot.Difference) bool

// uncommitted returns present's versions of the beads that have changed since, and pass test.
func (p *pooled) uncommitted(present *pooled, test changeTest) *snapshot.Set {
	docs := present.NewSet()
	for i, v := range p.views {
		for _, d := range v.state.Uncommitted {
			if v.state.Present != nil && d.New != snapshot.None && test(i, d) {
				docs.Set(uint(present.DocOf(i, d.New)))
			}
		}
	}
	return docs
}

// selectUncommitted applies a question's filters to the uncommitted beads that
// pass test. The selection is nil if none is left.
func (p *pooled) selectUncommitted(ctx context.Context, q syntax.Question, test changeTest) (present *pooled, s *selection) {
	present = p.present()
	if present == nil {
		return nil, nil
	}
	s, err := present.filter(ctx, q.Filters)
	if err != nil {
		return nil, nil // a filter names what the present no longer has
	}
	s.keep(p.uncommitted(present, test), false)
	if s.allowed.None() {
		return nil, nil
	}
	return present, s
}

// listUncommitted adds to a the beads that pass the filters as they now are, and are not listed.
func (p *pooled) listUncommitted(ctx context.Context, a *answer.Hits, q syntax.Question, listed *snapshot.Set) {
	present, selected := p.selectUncommitted(ctx, q, func(place int, d snapshot.Difference) bool {
		return d.Old == snapshot.None || !listed.Test(uint(p.DocOf(place, d.Old)))
	})
	if selected == nil {
		return
	}
	docs := present.matchingFilters(q, selected)
	a.UncommittedTotal = int(docs.Count())
	for doc := range present.inOrder(docs, selected) {
		if len(a.Uncommitted) == maxUncommitted {
			break
		}
		a.Uncommitted = append(a.Uncommitted, present.ref(doc))
	}
}

// rankUncommitted adds to a the beads that answer the question as they now are,
// and that are not among its hits or in its list.
func (p *pooled) rankUncommitted(ctx context.Context, a *answer.Hits, req SearchRequest, q syntax.Question) {
	if a.Form == answer.AsCount {
		return
	}
	type key struct{ store, id string }
	shown := map[key]bool{}
	for _, hit := range a.Hits {
		shown[key{hit.Store, hit.Bead.ID}] = true
	}
	for _, ref := range a.Next {
		shown[key{ref.Store, ref.ID}] = a.Form == answer.AsLines
	}
	present, selected := p.selectUncommitted(ctx, q, func(place int, d snapshot.Difference) bool {
		return !shown[key{p.views[place].x.Label, d.ID}]
	})
	if selected == nil {
		return
	}
	query := present.query(req, q, selected)
	query.Limit = maxUncommitted
	query.Next = 0
	query.SeparateTwins = true
	result := rank.Search(present.Snapshot, query)
	if result.Weak || len(result.Hits) == 0 {
		return
	}
	best := result.Hits[0].Score
	if len(a.Hits) > 0 && !a.Hits[0].Named {
		best = max(best, a.Hits[0].Score)
	}
	for _, hit := range result.Hits {
		if hit.Score >= leastShare*best || hit.Naming != rank.Unnamed {
			found := present.ref(hit.Doc)
			a.Uncommitted = append(a.Uncommitted, found)
			a.Next = slices.DeleteFunc(a.Next, func(ref answer.Ref) bool { return ref.ID == found.ID && ref.Store == found.Store })
		}
	}
	a.UncommittedTotal = len(a.Uncommitted)
	a.Unknown = slices.DeleteFunc(a.Unknown, func(word string) bool { return !slices.Contains(result.Unknown, word) })
}

// countPresent gives a list or a count the present's total, if that is another.
func (p *pooled) countPresent(ctx context.Context, a *answer.Hits, q syntax.Question) error {
	if a.Form == answer.AsHits {
		return nil
	}
	present := p.present()
	if present == nil {
		return nil
	}
	now, err := present.search(ctx, SearchRequest{Form: answer.AsCount}, q)
	_, unknownValue := errors.AsType[*UsageError](err)
	if unknownValue || isUnknownID(err) { // a filter names what the present no longer has
		now = &answer.Hits{}
	} else if err != nil {
		return err
	}
	if now.Total != a.Total {
		a.TotalNow = &now.Total
	}
	return nil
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
