package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
	"bd-explore/query/history"
)

// History tells what happened to a bead up to some point. Where that is the
// present, an uncommitted change is the last event.
func (s *Service) History(ctx context.Context, req BeadRequest) (a *answer.History, err error) {
	if err := req.OneStore("history"); err != nil {
		return nil, err
	}
	// Whether a store ever had the bead shows only in its history.
	tell := func(x *indexer.Indexer) (told, error) {
		h, err := tellHistory(ctx, x, s.at(req.Scope), req.ID)
		return told{x, h, err}, nil
	}
	err = withDetours(s, req.Scope, tell, func(stores []told, targets indexer.Targets, warnings []string) error {
		i := slices.IndexFunc(stores, func(t told) bool { return t.err == nil })
		if i < 0 {
			return cmp.Or(detourFor(stores[0].x, targets, strings.TrimSpace(req.ID)), stores[len(stores)-1].err)
		}
		a = stores[i].history
		a.Meta = joinMeta([]storeMeta{{stores[i].x, a.Meta}}, warnings)
		return nil
	})
	return a, err
}

// told is the history that a store has of a bead, or why it has none.
type told struct {
	x       *indexer.Indexer
	history *answer.History
	err     error
}

func tellHistory(ctx context.Context, x *indexer.Indexer, at, text string) (*answer.History, error) {
	h, id, err := openHistory(ctx, x, at, text)
	if err != nil {
		return nil, err
	}
	events, last := history.Events(h.Timeline, h.All.Snapshot, h.Names, id, h.Pending)
	history.NameActors(events, x.Acts(ctx, id))
	for i := range events {
		if events[i].DoltCommit != nil {
			events[i].Date = events[i].Date.In(x.Now.Location())
		}
	}
	a := &answer.History{ID: id, Events: events}
	if last != nil {
		a.Title = last.Title
	}
	a.Commits, err = citations(ctx, x, h, at, append(h.Names.Former(id), id))
	if err != nil {
		return nil, err
	}
	a.Meta = newView(ctx, x, h.All).about()
	return a, nil
}

// openHistory returns the history that at names, and the id that text names in
// it. By default a bead that no commit has is looked for in the present.
func openHistory(ctx context.Context, x *indexer.Indexer, at, text string) (*indexer.History, string, error) {
	h, err := x.History(ctx, at)
	if err != nil {
		return nil, "", err
	}
	id, err := resolveEver(text, h.All.Snapshot, h.Latest, h.Names)
	if isUnknownID(err) && h.Pending == nil && at != "" {
		// The bead may have been given this id later.
		if then := newView(ctx, x, h.All).currentID(ctx, text); then != text {
			return openHistory(ctx, x, at, then)
		}
	}
	switch {
	case isUnknownID(err) && h.Pending == nil && at == "":
		return openHistory(ctx, x, indexer.AtNow, text)
	case isUnknownID(err) && h.Pending == nil && at != indexer.AtNow:
		return nil, "", fmt.Errorf("%w up to %s%s", err, at, firstWarning(h.All.Warnings))
	case err != nil:
		return nil, "", fmt.Errorf("%w%s", err, whyNeverSeen(err, h.All.Warnings))
	}
	if current := h.Names.Current(id); current != id {
		h.All.Warn(renamedTo(id, current))
		id = current
	}
	if h.Latest != nil && at == "" {
		if _, changed := newView(ctx, x, h.Latest).changeSince(id); changed {
			h.All.Warn(plain.Line(id) + " has uncommitted changes; --at now ends with them")
		}
	}
	return h, id, nil
}

func firstWarning(warnings []string) string {
	if len(warnings) == 0 {
		return ""
	}
	return "; " + warnings[0]
}

func whyNeverSeen(err error, warnings []string) string {
	switch {
	case !isUnknownID(err):
		return ""
	case len(warnings) > 0:
		return " in what can be read" + firstWarning(warnings)
	}
	return ", now or in any commit"
}
