package query

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/order"
	"bd-explore/internal/record"
	"bd-explore/query/alike"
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
			return req.nearest(c.Snapshot, subject, selected), nil
		}
		result, err := resembling(c)
		if err != nil {
			return nil, err
		}
		a, err := hitsOf(c, result, req.Form)
		if err != nil {
			return nil, err
		}
		for i := range a.Hits {
			a.Hits[i].Similarity = new(alike.Similarity(a.Hits[i].Score))
		}
		hintAtHistory(c, a, resembling)
		a.Meta = c.About()
		return a, nil
	})
}

// nearest ranks the selected beads by how like b they are. Nearly every bead is a little
// like any other, so the matches are those that are close and as many more as the answer has room for.
func (req *SearchRequest) nearest(snap *snapshot.Snapshot, b *bead.Bead, selected *filter.Selection) *rank.Result {
	q := req.query(selected, syntax.Question{})
	room := cmp.Or(req.Limit, defaultLimit) + alsoCount
	subject := alike.New(snap).Subject(b)
	identity := func(doc snapshot.Doc) int { return int(doc) } // with which no two are compared below
	if q.Versions != nil {
		identity = q.Versions.Identity
	}
	matches := order.BestOfEach(subject.Nearest(selected.Passing(), room, identity),
		func(m alike.Match) int { return identity(m.Doc) },
		func(a, b alike.Match) int {
			return cmp.Or(cmp.Compare(a.Score, b.Score), q.Versions.Prefer(a.Doc, b.Doc))
		})
	closeOnes := slices.DeleteFunc(slices.Clone(matches), func(m alike.Match) bool { return !m.IsClose() })
	isWeak := len(closeOnes) == 0
	if len(closeOnes) > room || q.Order != nil && !isWeak {
		matches = closeOnes
	} else {
		matches = matches[:min(len(matches), room)]
	}
	if q.Order != nil {
		compare := q.Order(selected.Passing())
		slices.SortStableFunc(matches, func(a, b alike.Match) int { return compare(a.Doc, b.Doc) })
	}

	result := &rank.Result{Total: len(matches)}
	result.Weak = isWeak && len(matches) > 0
	var find func(*record.Record) []record.Match
	find, result.Weights = subject.Finder()
	for _, m := range matches {
		twin := slices.IndexFunc(result.Hits, func(h rank.Hit) bool { return snap.TextDigest(h.Doc) == snap.TextDigest(m.Doc) })
		switch {
		case twin >= 0 && !q.SeparateTwins && q.Order == nil:
			result.Hits[twin].Twins = append(result.Hits[twin].Twins, m.Doc)
		case len(result.Hits) < q.Limit:
			hit := rank.Hit{Doc: m.Doc, Record: snap.Record(m.Doc), Score: m.Score}
			hit.Matches = find(hit.Record)
			if q.Explain {
				hit.Why = m.Why()
			}
			result.Hits = append(result.Hits, hit)
		case len(result.Next) < q.Next:
			result.Next = append(result.Next, m.Doc)
		}
	}
	return result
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
	return &bead.Bead{Card: bead.Card{Title: title, Created: lastFiled(c.Snapshot)}, Description: description}, nil, nil
}

// lastFiled stands for the present, so that an answer does not depend on the clock.
func lastFiled(snap *snapshot.Snapshot) (last time.Time) {
	for doc := range snap.Docs().All() {
		if created := snap.Created(doc); created.After(last) {
			last = created
		}
	}
	return last
}

func isOneWord(text string) bool { return !strings.ContainsAny(text, " \t\n") }
