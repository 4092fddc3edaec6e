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
func (v *view) list(ctx context.Context, req SearchRequest, q syntax.Question, s *selection) (*answer.Hits, error) {
	docs := v.matchingFilters(q, s)
	shown := v.withoutTombstones(docs, s)
	a := &answer.Hits{Purpose: answer.Listed, Form: req.Form, Total: v.countBeads(shown)}
	a.Tombstones = v.countBeads(docs) - a.Total
	if req.Form == answer.AsCount {
		return a, nil
	}

	hits, lines := req.places()
	for doc := range v.inOrder(shown, s) {
		if len(a.Hits) < hits {
			hit, err := v.hit(ctx, doc, v.snap.Bead(doc))
			if err != nil {
				return nil, err
			}
			a.Hits = append(a.Hits, hit)
		} else if len(a.Next) < lines {
			a.Next = append(a.Next, v.ref(doc))
		} else {
			break
		}
	}
	v.listUncommitted(ctx, a, q, shown)
	return a, nil
}

// matchingFilters returns the versions that a question without words asks for.
func (v *view) matchingFilters(q syntax.Question, s *selection) *snapshot.Set {
	docs := rank.Restrict(v.snap, s.allowed, s.query(q))
	s.keepHavingFields(v.snap, docs)
	return docs
}

func (v *view) withoutTombstones(docs *snapshot.Set, s *selection) *snapshot.Set {
	return docs.Difference(v.snap.Tombstones().Difference(s.wantedTombstones))
}

// countBeads returns the number of beads that docs are versions of.
func (v *view) countBeads(docs *snapshot.Set) int {
	if v.past != nil {
		return v.past.Count(docs)
	}
	return int(docs.Count())
}

// ref returns what a line says of a version, and of what has become of its bead.
func (v *view) ref(doc snapshot.Doc) answer.Ref {
	ref := answer.RefOf(v.snap.Card(doc))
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
func (v *view) inOrder(docs *snapshot.Set, s *selection) iter.Seq[snapshot.Doc] {
	if s.order != nil && s.sort == nil {
		return func(yield func(snapshot.Doc) bool) {
			for _, id := range s.order {
				doc, _ := v.find(id)
				if docs.Test(uint(doc)) && !yield(doc) {
					return
				}
			}
		}
	}
	compare := v.sorted(docs, s, slices.Concat(s.sort, []sortKey{newestFirst})...)
	return rank.Ordered(v.oneOfEach(docs), func(a, b snapshot.Doc) int {
		if order := compare(a, b); order != 0 {
			return order
		}
		return v.snap.CompareIDs(a, b)
	})
}

// oneOfEach lists docs, but of several versions of a bead only the one that stands for it best.
func (v *view) oneOfEach(docs *snapshot.Set) []snapshot.Doc {
	list := make([]snapshot.Doc, 0, docs.Count())
	if v.past == nil {
		snapshot.Each(docs, func(doc snapshot.Doc) { list = append(list, doc) })
		return list
	}
	places := map[int]int{}
	snapshot.Each(docs, func(doc snapshot.Doc) {
		place, seen := places[v.past.Bead(doc)]
		if !seen {
			places[v.past.Bead(doc)] = len(list)
			list = append(list, doc)
		} else if v.compareVersions(doc, list[place]) > 0 {
			list[place] = doc
		}
	})
	return list
}
