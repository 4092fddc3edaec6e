package rank

import "bd-explore/indexer/snapshot"

// Matching returns the versions that [Search] would score.
func Matching(snap *snapshot.Snapshot, q Query) *snapshot.Set {
	v := &vocabulary{snap: snap, fields: q.Fields, byTerm: map[string]*concept{}}
	r := &ranker{Query: q, snap: snap, vocabulary: v}
	return r.matching(r.interpret(), &Result{})
}
