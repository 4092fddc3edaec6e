package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
	"bd-explore/query/filter"
	"bd-explore/query/syntax"
	"bd-explore/query/usage"
)

// DiffRequest compares two snapshots. From may also be "FROM..TO".
type DiffRequest struct {
	Scope
	From, To string
	// Filters test a bead as it is at To or, if it is gone by then, as it last was.
	Filters string
}

// Diff compares two states. To defaults to the scope's, and that to what a question reads.
func (s *Service) Diff(ctx context.Context, req DiffRequest) (*answer.Diff, error) {
	return compare(ctx, s, req, func(d *answer.Diff, _ *corpus.Corpus, _ []syntax.Filter) *answer.Diff { return d })
}

// compare returns what tell makes of a diff, its later end and its filters.
func compare[A any](ctx context.Context, s *Service, req DiffRequest, tell func(*answer.Diff, *corpus.Corpus, []syntax.Filter) *A) (*A, error) {
	if from, to, isRange := strings.Cut(req.From, ".."); isRange && req.To == "" {
		if strings.HasPrefix(to, ".") {
			return nil, usage.Errorf("diff takes FROM..TO, not three dots; for the latter, give the result of git merge-base as FROM")
		}
		req.From = cmp.Or(from, "HEAD")
		req.To = to
	}
	from := indexer.ParseAt(req.From, indexer.All)
	to := indexer.ParseAt(req.To, s.at(req.Scope, indexer.Committed))
	if from == indexer.All || to == indexer.All {
		return nil, usage.Errorf("diff needs FROM and TO to be a revision, a date or now")
	}
	filters, err := filter.ParseOnly("diff", req.Filters)
	if err != nil {
		return nil, err
	}
	return serve(ctx, s, req.Scope, func(session *corpus.Session) (*A, error) {
		readBoth := func(st *corpus.Store) (*corpus.Beads, error) {
			after, err := laterEnd(st, to)
			if err == nil {
				_, err = earlierEnd(st, from)
			}
			return after, err
		}
		after, err := session.Open(readBoth, filter.IDs(filters))
		if err != nil {
			return nil, err
		}
		before := after.Map(func(b *corpus.Beads) *corpus.Beads {
			earlier, _ := earlierEnd(b.Store, from) // which readBoth has opened
			return earlier
		})
		d, err := diff(before, after, from, filters)
		if err != nil {
			return nil, err
		}
		return tell(d, after, filters), nil
	})
}

// laterEnd opens at. By default that is HEAD where a question reads that, and otherwise the present.
func laterEnd(st *corpus.Store, at indexer.At) (*corpus.Beads, error) {
	b, err := st.Open(at)
	switch {
	case err != nil || at.Named():
		return b, err
	case b.State.About.Source == answer.FromCommit:
		return st.Open(indexer.ParseAt("HEAD", at))
	}
	return st.Open(indexer.Now)
}

// earlierEnd opens at, which may lie before the first bead: "what happened this
// week?" has an answer in a store that is three days old.
func earlierEnd(st *corpus.Store, at indexer.At) (*corpus.Beads, error) {
	b, err := st.Open(at)
	if !errors.Is(err, indexer.ErrBeforeBeads) {
		return b, err
	}
	empty := st.Index.Empty()
	empty.Warnings = []string{fmt.Sprintf("every bead counts as added: %v", err)}
	return st.Beads(empty), nil
}

// diff compares two corpora of the same stores. from names the first.
func diff(before, after *corpus.Corpus, from indexer.At, filters []syntax.Filter) (*answer.Diff, error) {
	// A filter may name an epic or a type that only one end knows.
	passingAfter, errAfter := passing(after, filters)
	passingBefore, errBefore := passing(before, filters)
	if errAfter != nil && errBefore != nil {
		return nil, errAfter
	}
	a := &answer.Diff{Added: []answer.Entry{}, Removed: []answer.Entry{}, Changed: []answer.Entry{}, Closed: []answer.Closing{}}
	var reflected []*corpus.Beads
	for i, to := range after.Parts {
		st := to.Store
		e := ends{before.Parts[i], to}
		d := e.compare(before.Own(st, passingBefore), after.Own(st, passingAfter), filters)
		a.Added = append(a.Added, corpus.Label(st, d.Added)...)
		a.Removed = append(a.Removed, corpus.Label(st, d.Removed)...)
		a.Changed = append(a.Changed, corpus.Label(st, d.Changed)...)
		a.Closed = append(a.Closed, corpus.Label(st, d.Closed)...)
		a.Ranges = append(a.Ranges, e.describe())
		reflected = append(reflected, e.withWarningsOfBoth(from))
	}
	for _, list := range [][]answer.Entry{a.Added, a.Removed, a.Changed} {
		slices.SortStableFunc(list, func(a, b answer.Entry) int { return strings.Compare(a.ID, b.ID) })
	}
	slices.SortStableFunc(a.Closed, func(a, b answer.Closing) int { return strings.Compare(a.ID, b.ID) })

	a.Meta = corpus.About(reflected...)
	a.Snapshot = nil
	a.Range = a.Ranges[0]
	if a.Stores == nil {
		a.Ranges = nil
	}
	for i := range a.Ranges {
		a.Ranges[i].Store = a.Stores[i].Store
	}
	return a, after.Parts[0].Store.Context().Err()
}

// passing returns the versions that pass filters. With an error it returns none.
func passing(c *corpus.Corpus, filters []syntax.Filter) (*snapshot.Set, error) {
	selected, err := filter.Select(c, filters...)
	if err != nil {
		return c.Snapshot.NewSet(), err
	}
	return selected.Passing(), nil
}
