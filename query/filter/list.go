package filter

import (
	"iter"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/order"
	"bd-explore/query/rank"
)

// InOrder yields docs as the selection sorts or orders them, and otherwise the
// most recently updated first. It yields one version of each bead.
func (s *Selection) InOrder(docs *snapshot.Set) iter.Seq[snapshot.Doc] {
	var compare ordering
	if s.byTriage && s.sort == nil {
		compare = triageOrder(s.corpus, docs)
	} else {
		compare = s.sorted(docs, slices.Concat(s.sort, []sortKey{newestFirst})...)
	}
	return order.Lazily(oneOfEach(docs, s.corpus.Versions()), func(a, b snapshot.Doc) int {
		if sign := compare(a, b); sign != 0 {
			return sign
		}
		return s.corpus.Snapshot.CompareBeads(a, b)
	})
}

// oneOfEach lists docs, but of several versions of a bead only the one that stands for it best.
func oneOfEach(docs *snapshot.Set, versions rank.Versions) []snapshot.Doc {
	list := make([]snapshot.Doc, 0, docs.Count())
	if versions == nil {
		snapshot.Each(docs, func(doc snapshot.Doc) { list = append(list, doc) })
		return list
	}
	places := map[int]int{}
	snapshot.Each(docs, func(doc snapshot.Doc) {
		place, seen := places[versions.Identity(doc)]
		if !seen {
			places[versions.Identity(doc)] = len(list)
			list = append(list, doc)
		} else if versions.Prefer(doc, list[place]) > 0 {
			list[place] = doc
		}
	})
	return list
}
