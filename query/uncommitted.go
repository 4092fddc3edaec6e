package query

import (
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/filter"
	"bd-explore/query/rank"
)

// An answer from the export at HEAD goes on to say what has changed since.

const (
	// leastShare is the part of the best score below which an uncommitted bead is not worth a line.
	leastShare = 0.3
	// maxUncommitted bounds those lines.
	maxUncommitted = 20
)

// changeTest is a test of how a bead of a store has changed since.
type changeTest func(st *corpus.Store, d snapshot.Difference) bool

// uncommitted returns present's versions of the beads that have changed since, and pass test.
func (s search) uncommitted(present *corpus.Corpus, test changeTest) *snapshot.Set {
	docs := present.Snapshot.NewSet()
	for _, b := range s.corpus.Parts {
		for _, d := range b.Since.Changes {
			if b.Since.Present != nil && d.New != snapshot.None && test(b.Store, d) {
				docs.Set(uint(present.Doc(b.Store, d.New)))
			}
		}
	}
	return docs
}

// selectUncommitted applies the question's filters to the uncommitted beads that
// pass test. The selection is nil if there are none.
func (s search) selectUncommitted(test changeTest) (present *corpus.Corpus, selected *filter.Selection) {
	present = s.corpus.Present()
	if present == nil {
		return nil, nil
	}
	changed := s.uncommitted(present, test)
	selected, err := filter.Select(present, s.q.Filters...)
	if err != nil || changed.None() {
		return nil, nil // the error is that a filter names what the present no longer has
	}
	selected.Keep(changed)
	return present, selected
}

// listUncommitted adds to a the beads that pass the filters as they now are, and are not listed.
func (s search) listUncommitted(a *answer.Hits, listed *snapshot.Set) {
	present, selected := s.selectUncommitted(func(st *corpus.Store, d snapshot.Difference) bool {
		return d.Old == snapshot.None || !listed.Test(uint(s.corpus.Doc(st, d.Old)))
	})
	if selected == nil {
		return
	}
	docs := selected.Matching(s.q)
	a.UncommittedTotal = int(docs.Count())
	for doc := range selected.InOrder(docs) {
		if len(a.Uncommitted) == maxUncommitted {
			break
		}
		a.Uncommitted = append(a.Uncommitted, present.Ref(doc))
	}
}

// rankUncommitted adds to a the beads that answer the question as they now are,
// and that are not among its hits or in its list.
func (s search) rankUncommitted(a *answer.Hits) {
	if a.Form == answer.AsCount {
		return
	}
	type key struct{ store, id string }
	shown := map[key]bool{}
	for _, hit := range a.Hits {
		shown[key{hit.Store, hit.Record.ID}] = true
	}
	for _, ref := range a.Next {
		shown[key{ref.Store, ref.ID}] = a.Form == answer.AsLines
	}
	present, selected := s.selectUncommitted(func(st *corpus.Store, d snapshot.Difference) bool {
		return !shown[key{st.Label, d.ID}]
	})
	if selected == nil {
		return
	}
	query := s.req.query(selected, s.q)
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
			found := present.Ref(hit.Doc)
			a.Uncommitted = append(a.Uncommitted, found)
			a.Next = slices.DeleteFunc(a.Next, func(ref answer.Ref) bool { return ref.ID == found.ID && ref.Store == found.Store })
		}
	}
	a.UncommittedTotal = len(a.Uncommitted)
	a.Unknown = slices.DeleteFunc(a.Unknown, func(word string) bool { return !slices.Contains(result.Unknown, word) })
}

// countPresent gives a list or a count the present's total, if that is another.
func (s search) countPresent(a *answer.Hits) error {
	if a.Form == answer.AsHits {
		return nil
	}
	present := s.corpus.Present()
	if present == nil {
		return nil
	}
	now, err := search{present, SearchRequest{Form: answer.AsCount, Wordings: s.req.Wordings}, s.q}.answer()
	if filter.IsUnknownValue(err) { // a filter names what the present no longer has
		now = &answer.Hits{}
	} else if err != nil {
		return err
	}
	if now.Total != a.Total {
		a.TotalNow = &now.Total
	}
	return nil
}
