package query

import (
	"context"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/filter"
	"bd-explore/query/rank"
	"bd-explore/query/syntax"
	"bd-explore/query/usage"
)

// Similar finds the likely duplicates of a bead, or of a text about to become one.
func (s *Service) Similar(ctx context.Context, req SearchRequest) (*answer.Hits, error) {
	q, err := req.parse()
	if err != nil {
		return nil, err
	}
	if q.Plain == "" {
		return nil, usage.Errorf("similar needs an id or the text of a bead")
	}
	ids := filter.IDs(q.Filters)
	if strings.Contains(q.Plain, "-") && isOneWord(q.Plain) {
		ids.Wanted = append(ids.Wanted, q.Plain)
	}
	return ask(ctx, s, req.Scope, indexer.Latest, ids, func(c *corpus.Corpus) (*answer.Hits, error) {
		subject, home, err := subjectOf(c, q.Plain)
		if err != nil {
			return nil, err
		}
		// A bead with its id in another store is another bead.
		itself := func(b *corpus.Beads) *snapshot.Set {
			if b.Store.Index != home {
				return b.SetOf()
			}
			return b.SetOf(subject.ID)
		}
		resembling := func(c *corpus.Corpus) (*rank.Result, error) {
			selected, err := filter.Select(c, q.Filters...)
			if err != nil {
				return nil, err
			}
			selected.Drop(c.Collect(itself))
			like := req.query(selected, syntax.Question{})
			like.Like = subject.Record()
			return rank.Search(c.Snapshot, like), nil
		}
		result, err := resembling(c)
		if err != nil {
			return nil, err
		}
		a, err := hitsOf(c, result, req.Form)
		if err != nil {
			return nil, err
		}
		markSimilarity(a.Hits, subject)
		hintAtHistory(c, a, resembling)
		a.Meta = c.About()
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

// subjectOf returns the bead that text names and its store, or else the bead that text would
// become. A single word is an id if it is all or the end of one, or looks like one.
func subjectOf(c *corpus.Corpus, text string) (*bead.Bead, *indexer.Store, error) {
	exact := len(c.Snapshot.Versions(text)) > 0
	if exact || isOneWord(text) {
		hasDigit := strings.ContainsAny(text, "0123456789")
		found, err := c.Resolve(text)
		if err == nil && (exact || hasDigit || strings.HasSuffix(found[0].ID, "-"+text)) {
			return found[0].Bead(found[0].ID), found[0].Store.Index, nil
		}
		if err != nil && hasDigit && strings.Contains(text, "-") {
			return nil, nil, err
		}
	}
	title, description, _ := strings.Cut(text, "\n")
	return &bead.Bead{Card: bead.Card{Title: title}, Description: description}, nil, nil
}

func isOneWord(text string) bool { return !strings.ContainsAny(text, " \t\n") }
