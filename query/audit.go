package query

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/setback"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/audit"
	"bd-explore/query/code"
	"bd-explore/query/corpus"
	"bd-explore/query/filter"
	"bd-explore/query/syntax"
)

// AuditRequest asks what is wrong with the beads that pass Filters.
type AuditRequest struct {
	Scope
	Filters string
}

// Audit finds work that was undone, live beads that are probably done, closed ones that were never merged, and duplicates.
func (s *Service) Audit(ctx context.Context, req AuditRequest) (*answer.Audit, error) {
	filters, err := filter.ParseOnly("audit", req.Filters)
	if err != nil {
		return nil, err
	}
	return ask(ctx, s, req.Scope, indexer.Latest, filter.IDs(filters), func(c *corpus.Corpus) (*answer.Audit, error) {
		return findings(c.Latest(), filters)
	})
}

// findings looks for duplicates across the stores, and for the rest in each.
func findings(c *corpus.Corpus, filters []syntax.Filter) (*answer.Audit, error) {
	passes, err := passing(c, filters)
	if err != nil {
		return nil, err
	}
	a := &answer.Audit{Undone: []answer.Undone{}, ProbablyDone: []answer.Done{}, Unmerged: []answer.Unmerged{}}
	a.Duplicates, err = audit.Duplicates(c.Parts[0].Store.Context(), c.Snapshot, passes, func(doc snapshot.Doc) audit.Home {
		b, _ := c.Locate(doc)
		return audit.Home{Store: b.Store.Label, Dir: b.Store.Index.Path()}
	})
	if err != nil {
		return nil, err
	}
	for _, b := range c.Parts {
		st := b.Store
		undone, err := undoneIn(c, b, filters)
		if err != nil {
			return nil, err
		}
		done, unmerged, err := againstCode(b, c.Own(st, passes))
		if err != nil {
			return nil, err
		}
		// A bead whose close is to be restored needs no other reason to be closed.
		reopened := lostCloses(undone)
		done = slices.DeleteFunc(done, func(d answer.Done) bool { return reopened[d.ID] != nil })
		a.Duplicates = slices.DeleteFunc(a.Duplicates, func(d answer.Duplicate) bool { return d.Beads[0].Store == st.Label && reopened[d.IDs[0]] != nil })
		advice := newAdviser(b)
		a.Undone = append(a.Undone, corpus.Label(st, advice.onUndone(undone))...)
		a.ProbablyDone = append(a.ProbablyDone, corpus.Label(st, advice.onDone(done))...)
		a.Unmerged = append(a.Unmerged, corpus.Label(st, unmerged)...)
	}
	a.Meta = c.About()
	return a, c.Parts[0].Store.Context().Err()
}

// lossesOf returns the setbacks in the history that leads to b, of the beads that pass keep.
func lossesOf(b *corpus.Beads, keep func(id string) bool) (losses audit.Losses, warnings []string, err error) {
	report, err := b.Store.Index.Setbacks(b.Store.Context(), b.State)
	if err != nil {
		return losses, nil, err
	}
	setbacks := slices.DeleteFunc(report.Setbacks, func(s setback.Setback) bool { return !keep(s.ID) })
	if len(setbacks) > 0 {
		losses = audit.NewLosses(b.Store.Index.Compose(b.Snapshot.Docs()), setbacks)
	}
	return losses, report.Warnings, nil
}

// undoneIn returns the missing work of the beads of b, a part of c, that pass filters.
// A bead that is missing as a whole is tested as it was.
func undoneIn(c *corpus.Corpus, b *corpus.Beads, filters []syntax.Filter) ([]audit.Loss, error) {
	losses, warnings, err := lossesOf(b, func(string) bool { return true })
	if err != nil {
		b.Store.Warn(fmt.Sprintf("undone work cannot be looked for: %v", err))
		return nil, b.Store.Context().Err()
	}
	b.Store.Warn(warnings...)
	undone := losses.Undone()
	if len(filters) == 0 || len(undone) == 0 {
		return undone, nil
	}
	whole := b.With(losses.MissingBeads())
	c = c.Map(func(part *corpus.Beads) *corpus.Beads {
		if part == b {
			return whole
		}
		return part
	})
	passes, err := passing(c, filters)
	own := c.Own(b.Store, passes)
	isOwn := func(doc snapshot.Doc) bool { return own.Test(uint(doc)) }
	return slices.DeleteFunc(undone, func(u audit.Loss) bool { return !slices.ContainsFunc(whole.Snapshot.Versions(u.ID), isOwn) }), err
}

// lostCloses returns, by id, those of some losses that took a close away.
func lostCloses(undone []audit.Loss) map[string]*audit.Loss {
	lost := map[string]*audit.Loss{}
	for i, u := range undone {
		if u.Closed != nil {
			lost[u.ID] = &undone[i]
		}
	}
	return lost
}

// finishedEpics returns, by id, the live epics among allowed in which nothing is left to do.
func finishedEpics(b *corpus.Beads, allowed *snapshot.Set) map[string]answer.Done {
	found := map[string]answer.Done{}
	snap := b.Snapshot
	snapshot.Each(snap.Having(snapshot.Type, bead.Epic).Intersection(allowed), func(doc snapshot.Doc) {
		if snap.Shape(doc).Closed() {
			return
		}
		if done, ok := audit.Finished(b.Graph, snap.Card(doc)); ok {
			found[done.ID] = done
		}
	})
	return found
}

// againstCode returns, by id, the beads among allowed whose status belies their work:
// live ones that seem to be over, and closed ones that never reached this branch.
func againstCode(b *corpus.Beads, allowed *snapshot.Set) ([]answer.Done, []answer.Unmerged, error) {
	found := finishedEpics(b, allowed)
	sorted := func() []answer.Done {
		return slices.SortedFunc(maps.Values(found), func(a, b answer.Done) int { return strings.Compare(a.ID, b.ID) })
	}
	repo, err := code.Open(b)
	if errors.Is(err, indexer.ErrNoCode) {
		return sorted(), nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	keep := keeping(b, allowed)
	for id, fix := range repo.SaidFixed() {
		if done, ok := audit.Fixed(b.Bead(id), fix); ok && keep(id) {
			found[id] = done
		}
	}
	unmerged, err := repo.Branches().Unmerged(keep)
	if err != nil {
		b.Store.Warn(fmt.Sprintf("unmerged work may be missing: %v", err))
	}
	return sorted(), unmerged, repo.Err()
}
