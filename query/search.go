package query

import (
	"context"
	"fmt"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

// Search answers a question with the best beads. Filters alone list theirs.
func (s *Service) Search(ctx context.Context, req SearchRequest) (*answer.Hits, error) {
	q, err := req.parse()
	if err != nil {
		return nil, err
	}
	if req.Form == answer.AsHits && !q.HasWords() && req.Limit == 0 && !req.ForProgram {
		req.Form = answer.AsLines
	}
	// What is ready or blocked is asked in order to act on it.
	state := committed
	if slices.ContainsFunc(q.Filters, func(f syntax.Filter) bool { return f.Name == isFilter.Name }) {
		state = latest
	}
	a, err := askAll(ctx, s, req.Scope, state, func(g *group) (*answer.Hits, error) {
		if err := g.followFilters(q.Filters); err != nil {
			return nil, err
		}
		return pool(g.views...).search(ctx, req, q)
	})
	if err == nil && req.Form == answer.AsCount {
		a.Warnings = append(a.Warnings, besideCount(a)...)
	}
	return a, err
}

// search answers a question.
func (p *pooled) search(ctx context.Context, req SearchRequest, q syntax.Question) (*answer.Hits, error) {
	q = p.withCurrentID(ctx, q)
	selected, err := p.filter(ctx, q.Filters)
	if err != nil {
		return nil, err
	}
	if !q.HasWords() {
		a, err := p.list(ctx, req, q, selected)
		if err != nil {
			return nil, err
		}
		return a, p.countPresent(ctx, a, q)
	}

	query := p.query(req, q, selected)
	query.Tied = p.tiedToHashes(ctx, q.Plain)
	result := rank.Search(p.Snapshot, query)
	// A count has nowhere to say that it is of something else.
	if result.Total+result.Filtered+result.Tombstones == 0 && req.Form != answer.AsCount {
		unmatched := p.unmatched(q, selected)
		if len(unmatched) > 0 {
			query.Phrases = slices.DeleteFunc(slices.Clone(q.Phrases), func(phrase string) bool { return slices.Contains(unmatched, phrase) })
			result = rank.Search(p.Snapshot, query)
			result.Unmatched = unmatched
		}
	}
	a, err := p.answerWith(ctx, req, result)
	if err != nil {
		return nil, err
	}
	p.rankUncommitted(ctx, a, req, query.Question)
	p.hintAtPast(ctx, a, func(all *pooled) (*rank.Result, error) {
		selected, err := all.filter(ctx, q.Filters)
		if err != nil {
			return nil, err
		}
		return rank.Search(all.Snapshot, all.query(SearchRequest{}, q, selected)), nil
	})
	return a, p.countPresent(ctx, a, query.Question)
}

// unmatched returns the phrases of a question without matches that no bead has,
// committed or not.
func (p *pooled) unmatched(q syntax.Question, s *selection) (phrases []string) {
	for _, phrase := range q.Phrases {
		alone := s.query(syntax.Question{Phrases: []string{phrase}})
		// With nothing else to fail, the search has shown that the views lack it.
		has := len(q.Phrases)+len(q.Excluded) > 1 && rank.Restrict(p.Snapshot, p.All(), alone).Any()
		if present := p.present(); present != nil && !has {
			changed := p.uncommitted(present, func(int, snapshot.Difference) bool { return true })
			has = rank.Restrict(present.Snapshot, changed, alone).Any()
		}
		if !has {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// besideCount returns the warnings that keep a bare number from misleading.
func besideCount(a *answer.Hits) (warnings []string) {
	if a.TotalNow != nil {
		warnings = append(warnings, fmt.Sprintf("%d is the count at the last commit; with what is uncommitted (--at now) it is %d", a.Total, *a.TotalNow))
	}
	if a.Weak {
		warnings = append(warnings, "these are weak matches: the store does not seem to cover this")
	}
	for _, repair := range a.Repairs {
		warnings = append(warnings, fmt.Sprintf("%q is not in the store; counted %q", repair.From, repair.To))
	}
	return warnings
}

// answerWith turns a ranking into an answer of the form that was asked for.
func (p *pooled) answerWith(ctx context.Context, req SearchRequest, result *rank.Result) (*answer.Hits, error) {
	const namedTwins = 5
	a := &answer.Hits{
		Purpose: answer.Ranked, Form: req.Form, Total: result.Total, AtLeast: result.AtLeast, Weights: result.Weights, Caveats: result.Caveats,
	}
	for _, found := range result.Hits {
		v, doc := p.locate(found.Doc)
		hit, err := v.hit(ctx, doc, found.Bead)
		if err != nil {
			return nil, err
		}
		hit.Named = found.Naming != rank.Unnamed
		hit.Score = found.Score
		hit.Matches = found.Matches
		hit.Why = found.Why
		hit.TwinCount = len(found.Twins)
		for _, twin := range found.Twins[:min(len(found.Twins), namedTwins)] {
			hit.Twins = append(hit.Twins, p.twin(twin, v))
		}
		a.Hits = append(a.Hits, hit)
	}
	for _, doc := range result.Next {
		a.Next = append(a.Next, p.ref(doc))
	}
	return a, nil
}

// twin describes a bead with the same text as one of the view of.
func (p *pooled) twin(doc snapshot.Doc, of *view) answer.Neighbor {
	v, own := p.locate(doc)
	c := v.snap.Card(own)
	twin := answer.Neighbor{ID: c.ID, Status: c.Status, Now: v.statusNow(c.ID, c.Status)}
	if v != of {
		twin.Store = v.x.Name()
	}
	return twin
}

// query returns what to rank by.
func (p *pooled) query(req SearchRequest, q syntax.Question, s *selection) rank.Query {
	query := s.query(q)
	query.Limit, query.Next = req.places()
	query.Explain = req.Explain
	query.SeparateTwins = req.ForProgram || req.Form == answer.AsLines
	query.LeastTotal = !req.ForProgram && req.Form == answer.AsHits
	query.HasChatter = slices.ContainsFunc(p.views, (*view).hasChatter)
	if s.sort != nil {
		query.Order = func(docs *snapshot.Set) func(a, b snapshot.Doc) int { return p.sorted(docs, s, s.sort...) }
	}
	if p.isPast() {
		query.Versions = pooledPast{p}
		query.Prefer = p.compareVersions
	}
	return query
}

// hintAtPast tells of a good match in the histories that are indexed, if the
// answer has none. search asks the question again of those.
func (p *pooled) hintAtPast(ctx context.Context, a *answer.Hits, search func(*pooled) (*rank.Result, error)) {
	answered := a.Total > 0 && !a.Weak && len(a.Unmatched) == 0 || len(a.Uncommitted) > 0
	first := p.views[0]
	if answered || a.Form == answer.AsCount || p.isPast() || first.named && atOf(first.state.About) != "" {
		return
	}
	var pasts []*view
	for _, v := range p.views {
		if known := v.x.KnownPast(ctx); known != nil {
			pasts = append(pasts, newPastView(v.ctx, v.x, known))
		}
	}
	if pasts == nil {
		return
	}
	// A hint that cannot be had is no reason to withhold an answer.
	result, err := search(pool(asPeers(pasts)...))
	if err == nil && !result.Weak && len(result.Hits) > 0 {
		best := result.Hits[0].Bead
		first.hints = append(first.hints, fmt.Sprintf("the history has a better match, %s (%.80s); ask again with --at all", best.ID, best.Title))
	}
}
