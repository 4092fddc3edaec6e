package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/history"
	"bd-explore/query/syntax"
)

// DiffRequest compares two snapshots. From may also be "FROM..TO".
type DiffRequest struct {
	Scope
	From, To string
	// Filters test a bead as it is at To or, if it is gone by then, as it last was.
	Filters string
}

// Diff compares two states. To defaults to the scope's, and that to what a question reads.
func (s *Service) Diff(ctx context.Context, req DiffRequest) (a *answer.Diff, err error) {
	if from, to, isRange := strings.Cut(req.From, ".."); isRange && req.To == "" {
		if strings.HasPrefix(to, ".") {
			return nil, Usagef("diff takes FROM..TO, not three dots; for the latter, give the result of git merge-base as FROM")
		}
		req.From = cmp.Or(from, "HEAD")
		req.To = to
	}
	req.To = cmp.Or(req.To, s.at(req.Scope))
	if req.From == "" || req.From == indexer.AtAll || req.To == indexer.AtAll {
		return nil, Usagef("diff needs FROM and TO to be a revision, a date or now")
	}
	filters, err := onlyFilters("diff", req.Filters)
	if err != nil {
		return nil, err
	}
	open := func(x *indexer.Indexer) (ends, error) { return openEnds(ctx, x, req) }
	err = withDetours(s, req.Scope, open, func(stores []ends, targets indexer.Targets, warnings []string) error {
		var from, to []*view
		for _, e := range stores {
			from = append(from, e.from)
			to = append(to, e.to)
		}
		asPeers(from)
		a, err = diffStores(ctx, stores, &group{views: asPeers(to), targets: targets, warnings: warnings}, filters)
		return err
	})
	return a, err
}

// compare returns the lists of a Diff.
func compare(ctx context.Context, from, to *view, filters []syntax.Filter) (*answer.Diff, error) {
	// A filter may name an epic or a type that only one end knows.
	passesAfter, errAfter := to.passing(ctx, filters)
	passesBefore, errBefore := from.passing(ctx, filters)
	if errAfter != nil && errBefore != nil {
		return nil, errAfter
	}
	renaming := history.PairRenames(from.snap, to.snap, indexer.Compare(from.state, to.state), func() timeline.Names { return to.names(ctx) })
	a := history.Diff(from.snap, to.snap, renaming, func(d snapshot.Difference) bool {
		if d.New == snapshot.None {
			return errBefore == nil && passesBefore(d.Old)
		}
		return errAfter == nil && passesAfter(d.New)
	})
	// Dolt's history is always indexed. git's may take seconds to read, which is
	// worth it only if a bead would otherwise seem to have been dropped unfinished.
	wasLive := func(e answer.Entry) bool { return e.Status != bead.Closed }
	if to.state.About.DoltCommit != nil || slices.ContainsFunc(a.Removed, wasLive) {
		a.Closed = append(a.Closed, closedAndGone(ctx, from, to, filters)...)
		slices.SortFunc(a.Closed, func(a, b answer.Closing) int { return strings.Compare(a.ID, b.ID) })
	}
	return a, ctx.Err()
}

// closedAndGone returns the beads that were closed between two states and then
// deleted, so that only the history has them closed.
func closedAndGone(ctx context.Context, from, to *view, filters []syntax.Filter) (closings []answer.Closing) {
	all, err := open(ctx, to.x, indexer.AtAll, nil)
	if err != nil {
		to.state.Warn(fmt.Sprintf("beads that were closed and then deleted are left out: %v", err))
		return nil
	}
	all.peers = to.peers
	passes, err := all.passing(ctx, filters)
	if err != nil {
		return nil // a filter names what the history does not know
	}
	var start time.Time
	if from.state.About.Source != "" {
		start = from.today.Truncate(time.Second)
	}
	// find returns the version that an end has of a bead, under any of its ids.
	find := func(v *view, id string) (snapshot.Doc, bool) {
		for _, name := range append([]string{id}, all.past.Names.Former(id)...) {
			if doc, found := v.find(name); found && !v.snap.Shape(doc).Tombstone() {
				return doc, true
			}
		}
		return snapshot.None, false
	}
	for doc := range all.past.Docs.Without(to.snap.Docs()).All() {
		closed := all.snap.Closed(doc)
		shape := all.snap.Shape(doc)
		if !shape.Closed() || shape.Unexported() || closed.Before(start) || closed.After(to.today) || !passes(doc) {
			continue
		}
		id := all.past.Names.Of(all.snap, doc)
		if _, stays := find(to, id); stays || all.lastState(all.past.Names.Versions(all.snap, id)) != doc {
			continue
		}
		if before, existed := find(from, id); !existed || !from.snap.Shape(before).Closed() {
			closing := history.Closing(all.snap.Bead(doc))
			closing.Now = answer.Gone
			closings = append(closings, closing)
		}
	}
	return closings
}

// warningsAt returns the warnings of one end, but for those about the whole store.
func warningsAt(at string, state *indexer.State, general []string) (warnings []string) {
	for _, warning := range state.Warnings {
		if !slices.Contains(general, warning) {
			warnings = append(warnings, fmt.Sprintf("at %s: %s", at, warning))
		}
	}
	return warnings
}

func endName(s answer.Snapshot) string {
	switch s.Source {
	case answer.FromCommit:
		return *s.Commit
	case answer.FromDolt:
		return timeline.DoltPrefix + *s.DoltCommit
	}
	return indexer.AtNow
}
