package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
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
	ask := ask[*answer.Hits]
	if slices.ContainsFunc(q.Filters, func(f syntax.Filter) bool { return f.Name == isFilter.Name }) {
		ask = askNow
	}
	a, err := ask(ctx, s, req.Scope, func(v *view) (*answer.Hits, error) { return v.search(ctx, req, q) })
	if err == nil && req.Form == answer.AsCount {
		a.Warnings = append(a.Warnings, besideCount(a)...)
	}
	return a, err
}

// search answers a question from one view.
func (v *view) search(ctx context.Context, req SearchRequest, q syntax.Question) (*answer.Hits, error) {
	q = v.withCurrentID(ctx, q)
	selected, err := v.filter(ctx, q.Filters)
	if err != nil {
		return nil, err
	}
	if !q.HasWords() {
		a, err := v.list(ctx, req, q, selected)
		if err != nil {
			return nil, err
		}
		return a, v.countPresent(ctx, a, q)
	}

	query := v.query(req, q, selected)
	query.Tied = v.tiedToHashes(ctx, q.Plain)
	result := rank.Search(v.snap, query)
	// A count has nowhere to say that it is of something else.
	if result.Total+result.Filtered+result.Tombstones == 0 && req.Form != answer.AsCount {
		unmatched := v.unmatched(q, selected)
		if len(unmatched) > 0 {
			query.Phrases = slices.DeleteFunc(slices.Clone(q.Phrases), func(phrase string) bool { return slices.Contains(unmatched, phrase) })
			result = rank.Search(v.snap, query)
			result.Unmatched = unmatched
		}
	}
	a, err := v.answerWith(ctx, req, result)
	if err != nil {
		return nil, err
	}
	v.rankUncommitted(ctx, a, req, query.Question)
	v.hintAtPast(ctx, a, func(all *view) (*rank.Result, error) {
		selected, err := all.filter(ctx, q.Filters)
		if err != nil {
			return nil, err
		}
		return rank.Search(all.snap, all.query(SearchRequest{}, q, selected)), nil
	})
	return a, v.countPresent(ctx, a, query.Question)
}

// unmatched returns the phrases of a question without matches that no bead has,
// committed or not.
func (v *view) unmatched(q syntax.Question, s *selection) (phrases []string) {
	for _, phrase := range q.Phrases {
		alone := s.query(syntax.Question{Phrases: []string{phrase}})
		// With nothing else to fail, the search has shown that the view lacks it.
		has := len(q.Phrases)+len(q.Excluded) > 1 && rank.Restrict(v.snap, v.snap.All(), alone).Any()
		if present := v.present(); present != nil && !has {
			has = rank.Restrict(present.snap, v.uncommitted(func(snapshot.Difference) bool { return true }), alone).Any()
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
func (v *view) answerWith(ctx context.Context, req SearchRequest, result *rank.Result) (*answer.Hits, error) {
	a, err := v.ranked(ctx, result)
	if err != nil {
		return nil, err
	}
	a.Form = req.Form
	a.AtLeast = result.AtLeast
	for _, doc := range result.Next {
		a.Next = append(a.Next, v.ref(doc))
	}
	return a, nil
}

// Similar finds the likely duplicates of a bead, or of a text about to become one.
func (s *Service) Similar(ctx context.Context, req SearchRequest) (*answer.Hits, error) {
	q, err := req.parse()
	if err != nil {
		return nil, err
	}
	if q.Plain == "" {
		return nil, Usagef("similar needs an id or the text of a bead")
	}
	return askNow(ctx, s, req.Scope, func(v *view) (*answer.Hits, error) {
		subject, err := v.subject(q.Plain)
		if err != nil {
			return nil, err
		}
		resembling := func(v *view) (*rank.Result, error) {
			selected, err := v.filter(ctx, q.Filters)
			if err != nil {
				return nil, err
			}
			selected.keep(v.setOf([]string{subject.ID}), true)
			like := v.query(req, syntax.Question{}, selected)
			like.Like = subject
			return rank.Search(v.snap, like), nil
		}
		result, err := resembling(v)
		if err != nil {
			return nil, err
		}
		a, err := v.answerWith(ctx, req, result)
		if err != nil {
			return nil, err
		}
		v.hintAtPast(ctx, a, resembling)
		return a, nil
	})
}

// subject returns the bead that text names, or the one that it would become.
// A single word is an id if it is all or the end of one, or looks like one.
func (v *view) subject(text string) (*bead.Bead, error) {
	_, exact := v.find(text)
	if exact || !strings.ContainsAny(text, " \t\n") {
		id, err := v.resolve(text)
		looksLikeID := strings.Contains(text, "-") && strings.ContainsAny(text, "0123456789")
		if err == nil && (exact || strings.HasSuffix(id, "-"+text) || strings.ContainsAny(text, "0123456789")) {
			doc, _ := v.find(id)
			return v.snap.Bead(doc), nil
		}
		if err != nil && looksLikeID {
			return nil, err
		}
	}
	title, description, _ := strings.Cut(text, "\n")
	return &bead.Bead{Card: bead.Card{Title: title}, Description: description}, nil
}

// query returns what to rank the view by.
func (v *view) query(req SearchRequest, q syntax.Question, s *selection) rank.Query {
	query := s.query(q)
	query.Limit, query.Next = req.places()
	query.Explain = req.Explain
	query.SeparateTwins = req.ForProgram || req.Form == answer.AsLines
	query.LeastTotal = !req.ForProgram && req.Form == answer.AsHits
	query.HasChatter = v.hasChatter()
	if s.sort != nil {
		query.Order = func(docs *snapshot.Set) func(a, b snapshot.Doc) int { return v.sorted(docs, s, s.sort...) }
	}
	if v.past != nil {
		query.Versions = v.past
		query.Prefer = v.compareVersions
	}
	return query
}

// hintAtPast tells of a good match in the history, if that is indexed and the
// answer has none. search asks the question again of another view.
func (v *view) hintAtPast(ctx context.Context, a *answer.Hits, search func(*view) (*rank.Result, error)) {
	answered := a.Total > 0 && !a.Weak && len(a.Unmatched) == 0 || len(a.Uncommitted) > 0
	if answered || a.Form == answer.AsCount || v.past != nil || v.named && atOf(v.state.About) != "" {
		return
	}
	known := v.x.KnownPast(ctx)
	if known == nil {
		return
	}
	// A hint that cannot be had is no reason to withhold an answer.
	result, err := search(newPastView(v.x, known))
	if err == nil && !result.Weak && len(result.Hits) > 0 {
		best := result.Hits[0].Bead
		v.hints = append(v.hints, fmt.Sprintf("the history has a better match, %s (%.80s); ask again with --at all", best.ID, best.Title))
	}
}
