package query

import (
	"context"
	"iter"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

// list answers a question that has no words to rank by.
func (p *pooled) list(ctx context.Context, req SearchRequest, q syntax.Question, s *selection) (*answer.Hits, error) {
	docs := p.matchingFilters(q, s)
	shown := docs.Difference(p.Tombstones().Difference(s.wantedTombstones))
	a := &answer.Hits{Purpose: answer.Listed, Form: req.Form, Total: p.countBeads(shown)}
	a.Tombstones = p.countBeads(docs) - a.Total
	if req.Form == answer.AsCount {
		return a, nil
	}

	hits, lines := req.places()
	for doc := range p.inOrder(shown, s) {
		if len(a.Hits) < hits {
			v, own := p.locate(doc)
			hit, err := v.hit(ctx, own, v.snap.Bead(own))
			if err != nil {
				return nil, err
			}
			a.Hits = append(a.Hits, hit)
		} else if len(a.Next) < lines {
			a.Next = append(a.Next, p.ref(doc))
		} else {
			break
		}
	}
	p.listUncommitted(ctx, a, q, shown)
	return a, nil
}

// matchingFilters returns the versions that a question without words asks for.
func (p *pooled) matchingFilters(q syntax.Question, s *selection) *snapshot.Set {
	docs := rank.Restrict(p.Snapshot, s.allowed, s.query(q))
	s.keepHavingFields(p.Snapshot, docs)
	return docs
}

// countBeads returns the number of beads that docs are versions of.
func (p *pooled) countBeads(docs *snapshot.Set) int {
	if p.isPast() {
		return pooledPast{p}.Count(docs)
	}
	return int(docs.Count())
}

func (p *pooled) ref(doc snapshot.Doc) answer.Ref {
	v, own := p.locate(doc)
	return v.ref(own)
}

// idOf returns the id of the bead that doc is a version of. In a history that is its last.
func (v *view) idOf(doc snapshot.Doc) string {
	if v.past != nil {
		return v.past.Names.Of(v.snap, doc)
	}
	return v.snap.ID(doc)
}

// ref returns what a line says of a version, and of what has become of its bead.
func (v *view) ref(doc snapshot.Doc) answer.Ref {
	ref := answer.RefOf(v.snap.Card(doc))
	ref.Store = v.x.Label
	switch {
	case v.past == nil:
		ref.Now = v.statusNow(ref.ID, ref.Status)
	case v.fate(doc) == answer.Deleted:
		ref.Now = answer.Gone
	default:
		if last := v.snap.Card(v.lastState(v.snap.Versions(ref.ID))); last.Status != ref.Status {
			ref.Now = last.Status
		}
	}
	return ref
}

// inOrder yields docs as the selection sorts or orders them, and otherwise the
// most recently updated first. It yields one version of each bead.
func (p *pooled) inOrder(docs *snapshot.Set, s *selection) iter.Seq[snapshot.Doc] {
	var compare ordering
	if s.byTriage && s.sort == nil {
		compare = p.triageOrder(docs)
	} else {
		compare = p.sorted(docs, s, slices.Concat(s.sort, []sortKey{newestFirst})...)
	}
	return rank.Ordered(p.oneOfEach(docs), func(a, b snapshot.Doc) int {
		if order := compare(a, b); order != 0 {
			return order
		}
		return p.CompareBeads(a, b)
	})
}

// oneOfEach lists docs, but of several versions of a bead only the one that stands for it best.
func (p *pooled) oneOfEach(docs *snapshot.Set) []snapshot.Doc {
	list := make([]snapshot.Doc, 0, docs.Count())
	if !p.isPast() {
		snapshot.Each(docs, func(doc snapshot.Doc) { list = append(list, doc) })
		return list
	}
	places := map[int]int{}
	snapshot.Each(docs, func(doc snapshot.Doc) {
		number := pooledPast{p}.Bead(doc)
		place, seen := places[number]
		if !seen {
			places[number] = len(list)
			list = append(list, doc)
		} else if p.compareVersions(doc, list[place]) > 0 {
			list[place] = doc
		}
	})
	return list
}
