package query

import (
	"cmp"
	"context"
	"iter"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

// list answers a question that has no words to rank by.
func (v *view) list(ctx context.Context, req SearchRequest, q syntax.Question, s *selection) (*answer.Hits, error) {
	docs := v.matchingFilters(q, s)
	shown := v.withoutTombstones(docs, s)
	a := &answer.Hits{Purpose: answer.Listed, Total: int(shown.Count())}
	a.Tombstones = int(docs.Count()) - a.Total
	if v.past != nil {
		a.Total = v.past.Count(shown)
		a.Tombstones = v.past.Count(docs) - a.Total
	}

	limit := cmp.Or(req.Limit, defaultLimit)
	for doc := range v.inOrder(shown, s.order) {
		if len(a.Hits) < limit {
			hit, err := v.hit(ctx, doc, v.snap.Bead(doc))
			if err != nil {
				return nil, err
			}
			a.Hits = append(a.Hits, hit)
		} else if req.Limit == 0 && len(a.More) < req.More {
			ref := answer.RefOf(v.snap.Card(doc))
			ref.Now = v.statusNow(ref.ID, ref.Status)
			a.More = append(a.More, ref)
		} else {
			break
		}
	}
	v.addUncommitted(ctx, a, req, q, shown)
	return a, nil
}

// matchingFilters returns the versions that a question without words asks for.
func (v *view) matchingFilters(q syntax.Question, s *selection) *snapshot.Set {
	docs := rank.Restrict(v.snap, s.allowed, q, s.fields)
	if s.fields != bead.AllFields {
		snapshot.Each(docs, func(doc snapshot.Doc) { docs.SetTo(uint(doc), v.snap.Shape(doc).Fields()&s.fields != 0) })
	}
	return docs
}

func (v *view) withoutTombstones(docs *snapshot.Set, s *selection) *snapshot.Set {
	return docs.Difference(v.snap.Tombstones().Difference(s.wantedTombstones))
}

// inOrder yields docs in the order of ids, or if that is nil, the most recently
// updated first. Of several versions of a bead it yields the one seen last.
func (v *view) inOrder(docs *snapshot.Set, ids []string) iter.Seq[snapshot.Doc] {
	return func(yield func(snapshot.Doc) bool) {
		for _, id := range ids {
			if doc, _ := v.find(id); docs.Test(uint(doc)) && !yield(doc) {
				return
			}
		}
		if ids != nil {
			return
		}
		type dated struct {
			doc snapshot.Doc
			at  int64
		}
		list := make([]dated, 0, docs.Count())
		places := map[int]int{}
		snapshot.Each(docs, func(doc snapshot.Doc) {
			entry := dated{doc, v.snap.Updated(doc).UnixMicro()}
			if v.past != nil {
				id := v.past.Bead(doc)
				if i, seen := places[id]; seen {
					if v.compareVersions(doc, list[i].doc) > 0 {
						list[i] = entry
					}
					return
				}
				places[id] = len(list)
			}
			list = append(list, entry)
		})
		for entry := range rank.Ordered(list, func(a, b dated) int {
			if a.at != b.at {
				return cmp.Compare(b.at, a.at)
			}
			return v.snap.CompareIDs(a.doc, b.doc)
		}) {
			if !yield(entry.doc) {
				return
			}
		}
	}
}
