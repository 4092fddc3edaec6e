package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

const defaultLimit = 5

// Search answers a question with the best beads. Filters alone list theirs.
func (s *Service) Search(ctx context.Context, req SearchRequest) (*answer.Hits, error) {
	q, err := req.parse()
	if err != nil {
		return nil, err
	}
	// What is ready or blocked is asked in order to act on it.
	ask := ask[*answer.Hits]
	if slices.ContainsFunc(q.Filters, func(f syntax.Filter) bool { return f.Name == isFilter.Name }) {
		ask = askNow
	}
	return ask(ctx, s, req.Scope, func(v *view) (*answer.Hits, error) {
		selected, err := v.filter(ctx, q.Filters)
		if err != nil {
			return nil, err
		}
		if q.Text == "" && len(q.Prefixes) == 0 {
			return v.list(ctx, req, q, selected)
		}
		query := v.query(req, q, selected)
		query.Tied = v.tiedToHashes(ctx, q.Plain)
		a, err := v.ranked(ctx, selected.search(v.snap, query))
		if err != nil {
			return nil, err
		}
		v.addUncommitted(ctx, a, req, q, nil)
		v.hintAtPast(ctx, a, func(all *view) (*rank.Result, error) {
			selected, err := all.filter(ctx, q.Filters)
			if err != nil {
				return nil, err
			}
			return selected.search(all.snap, all.query(req, q, selected)), nil
		})
		return a, nil
	})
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
			return selected.search(v.snap, like), nil
		}
		result, err := resembling(v)
		if err != nil {
			return nil, err
		}
		a, err := v.ranked(ctx, result)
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

func (v *view) query(req SearchRequest, q syntax.Question, s *selection) rank.Query {
	query := rank.Query{
		Question: q, Fields: s.fields, Allowed: s.allowed, WantedTombstones: s.wantedTombstones,
		Limit: cmp.Or(req.Limit, defaultLimit), SeparateTwins: req.SeparateTwins, Explain: req.Explain,
	}
	// An export that has wisps was committed with them on purpose.
	query.HasChatter = v.state.About.DoltCommit != nil || v.state.About.Source == answer.FromDatabase
	if v.past != nil {
		query.Versions = v.past
		query.Prefer = v.compareVersions
	}
	return query
}

// hintAtPast tells of a good match in the history, if that is indexed and the
// answer has none. search asks the question again of another view.
func (v *view) hintAtPast(ctx context.Context, a *answer.Hits, search func(*view) (*rank.Result, error)) {
	answered := a.Total > 0 && !a.Weak || len(a.Uncommitted) > 0
	if answered || v.past != nil || v.named && atOf(v.state.About) != "" {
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
