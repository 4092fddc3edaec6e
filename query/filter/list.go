package filter

import (
	"iter"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/order"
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
	list := make([]snapshot.Doc, 0, docs.Count())
	snapshot.Each(docs, func(doc snapshot.Doc) { list = append(list, doc) })
	if versions := s.corpus.Versions(); versions != nil {
		list = order.BestOfEach(list, versions.Identity, versions.Prefer)
	}
	return order.Lazily(list, func(a, b snapshot.Doc) int {
		if sign := compare(a, b); sign != 0 {
			return sign
		}
		return s.corpus.Snapshot.CompareBeads(a, b)
	})
}
