package query

import (
	"context"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
)

// Similar finds the likely duplicates of a bead, or of a text about to become one.
func (s *Service) Similar(ctx context.Context, req SearchRequest) (*answer.Hits, error) {
	q, err := req.parse()
	if err != nil {
		return nil, err
	}
	if q.Plain == "" {
		return nil, Usagef("similar needs an id or the text of a bead")
	}
	return askAll(ctx, s, req.Scope, latest, func(g *group) (*answer.Hits, error) {
		if err := g.followFilters(q.Filters); err != nil {
			return nil, err
		}
		subject, home, err := g.subject(q.Plain)
		if err != nil {
			return nil, err
		}
		// A bead with its id in another store is another bead.
		itself := func(v *view) *snapshot.Set {
			if home == nil || v.x != home.x {
				return v.snap.NewSet()
			}
			return v.setOf([]string{subject.ID})
		}
		resembling := func(p *pooled) (*rank.Result, error) {
			selected, err := p.filter(ctx, q.Filters)
			if err != nil {
				return nil, err
			}
			selected.keep(p.setOfEach(itself), true)
			like := p.query(req, syntax.Question{}, selected)
			like.Like = subject
			return rank.Search(p.Snapshot, like), nil
		}
		p := pool(g.views...)
		result, err := resembling(p)
		if err != nil {
			return nil, err
		}
		a, err := p.answerWith(ctx, req, result)
		if err != nil {
			return nil, err
		}
		markSimilarity(a.Hits, subject)
		p.hintAtPast(ctx, a, resembling)
		return a, nil
	})
}

// markSimilarity says of each hit how alike it and subject read.
func markSimilarity(hits []answer.Hit, subject *bead.Bead) {
	var worder rank.Worder
	wording := worder.Bead(subject)
	for i := range hits {
		hits[i].Similarity = new(rank.Similarity(wording, worder.Bead(hits[i].Bead)))
	}
}

// subject returns the bead that text names and its view, or else the bead that text would
// become. A single word is an id if it is all or the end of one, or looks like one.
func (g *group) subject(text string) (*bead.Bead, *view, error) {
	exact := slices.ContainsFunc(g.views, func(v *view) bool {
		_, found := v.find(text)
		return found
	})
	if exact || !strings.ContainsAny(text, " \t\n") {
		if strings.Contains(text, "-") {
			if err := g.follow(text); err != nil {
				return nil, nil, err
			}
		}
		hasDigit := strings.ContainsAny(text, "0123456789")
		found, err := resolveAmong(g.views, text)
		if err == nil && (exact || hasDigit || strings.HasSuffix(found[0].id, "-"+text)) {
			doc, _ := found[0].find(found[0].id)
			return found[0].snap.Bead(doc), found[0].view, nil
		}
		if err != nil && hasDigit && strings.Contains(text, "-") {
			return nil, nil, err
		}
	}
	title, description, _ := strings.Cut(text, "\n")
	return &bead.Bead{Card: bead.Card{Title: title}, Description: description}, nil, nil
}
