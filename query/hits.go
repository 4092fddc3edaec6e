package query

import (
	"cmp"
	"fmt"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/rank"
)

// hitsOf turns a ranking of a corpus into an answer.
func hitsOf(c *corpus.Corpus, result *rank.Result, form answer.Form) (*answer.Hits, error) {
	const namedTwins = 5
	a := &answer.Hits{
		Purpose: answer.Ranked, Form: form, Total: result.Total, Writings: result.Writings, AtLeast: result.AtLeast, Weights: result.Weights, Caveats: result.Caveats,
	}
	for _, found := range result.Hits {
		hit, err := c.Hit(found.Doc)
		if err != nil {
			return nil, err
		}
		hit.Named = found.Naming != rank.Unnamed
		hit.Score = found.Score
		hit.Matches = found.Matches
		hit.Why = found.Why
		hit.TwinCount = len(found.Twins)
		for _, doc := range found.Twins[:min(len(found.Twins), namedTwins)] {
			hit.Twins = append(hit.Twins, twin(c, doc, hit.Store))
		}
		a.Hits = append(a.Hits, hit)
	}
	for _, doc := range result.Next {
		a.Next = append(a.Next, c.Ref(doc))
	}
	return a, nil
}

// twin describes a record with the same text as a hit from the store with that label.
func twin(c *corpus.Corpus, doc snapshot.Doc, label string) answer.Neighbor {
	ref := c.Ref(doc)
	twin := answer.Neighbor{ID: ref.ID, Status: ref.Status, Now: ref.Now}
	if ref.Store != label {
		twin.Store = cmp.Or(ref.Store, ".")
	}
	return twin
}

// hintAtHistory tells of a good match in the histories that are indexed, if an answer
// about the present or the last commit has none. search asks the question again of those.
func hintAtHistory(c *corpus.Corpus, a *answer.Hits, search func(*corpus.Corpus) (*rank.Result, error)) {
	answered := a.Total+a.Writings > 0 && !a.Weak && len(a.Unmatched) == 0 || len(a.Uncommitted) > 0
	first := c.Parts[0]
	if answered || a.Form == answer.AsCount || first.ShowAt(first) != "" {
		return
	}
	all := c.Map(func(b *corpus.Beads) *corpus.Beads { return b.Store.KnownHistory() })
	if all == nil {
		return
	}
	// A hint that cannot be had is no reason to withhold an answer.
	result, err := search(all)
	if err != nil || result.Weak || len(result.Hits) == 0 {
		return
	}
	best := result.Hits[0].Record
	isHit := func(hit answer.Hit) bool { return hit.Record.ID == best.ID && hit.Record.Digest() == best.Digest() }
	if best.Kind.InStore() && !slices.ContainsFunc(a.Hits, isHit) {
		first.Store.Hint(fmt.Sprintf("the history has a better match, %s (%.80s); ask again with --at all", best.ID, best.Title))
	}
}
