package query

import (
	"context"
	"slices"
	"strings"
	"time"

	"bd-explore/graph"
	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
)

// view is one state of a store, opened for one request.
type view struct {
	x     *indexer.Indexer
	state *indexer.State
	snap  *snapshot.Snapshot
	// today decides what is deferred, stale or recent. A date without a zone is in its zone.
	today time.Time
	hints []string
	// past is set if snap holds a whole history.
	past  *past
	edges *graph.Graph
}

func newView(x *indexer.Indexer, state *indexer.State) *view {
	return &view{x: x, state: state, snap: state.Snapshot, today: state.Today}
}

// open returns the view that at names.
func open(ctx context.Context, x *indexer.Indexer, at string) (*view, error) {
	if at == indexer.AtAll {
		p, err := x.Past(ctx)
		if err != nil {
			return nil, err
		}
		return newPastView(x, p), nil
	}
	state, err := x.Open(ctx, at)
	if err != nil {
		return nil, err
	}
	v := newView(x, state)
	v.today = v.today.In(x.Now.Location())
	return v, nil
}

// ask calls f with the view that scope asks for, and completes its answer.
func ask[A answer.Answer](ctx context.Context, s *Service, scope Scope, f func(*view) (A, error)) (a A, err error) {
	err = s.with(scope, func(x *indexer.Indexer) error {
		v, err := open(ctx, x, s.at(scope))
		if err != nil {
			return err
		}
		if a, err = f(v); err != nil {
			return err
		}
		*a.About() = v.about()
		return nil
	})
	return a, err
}

// about returns what an answer from the view says of itself.
func (v *view) about() answer.Meta {
	return answer.Meta{Snapshot: &v.state.About, Warnings: append([]string{}, v.state.Warnings...), Hints: v.hints}
}

func (v *view) isUncommitted(id string) bool {
	_, found := slices.BinarySearchFunc(v.state.Uncommitted, id, func(d snapshot.Difference, id string) int {
		return strings.Compare(d.ID, id)
	})
	return found
}
