package query

import (
	"context"
	"errors"
	"time"

	"bd-explore/graph"
	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
	"bd-explore/query/history"
)

// view is one state of a store, opened for one request.
type view struct {
	x     *indexer.Indexer
	state *indexer.State
	snap  *snapshot.Snapshot
	// today decides what is deferred, stale or recent. A date without a zone is in its zone.
	today time.Time
	hints []string
	// named is set if the request said which state it is about.
	named bool
	// past is set if snap holds a whole history.
	past  *past
	edges *graph.Graph
	code  *code
	// peers holds the views of all the stores of a request, if there are several.
	peers []*view

	// ctx is the request's. An id that does not resolve is looked for in the history under it.
	ctx context.Context
	// everHeld and renaming are filled in on first need: see rename.go.
	everHeld  *indexer.Past
	askedEver bool
	renaming  *history.Renaming
	// askedAs holds the former ids that the request has used, under the current ones.
	askedAs map[string]string
	// targets holds what has been found of the targets of edges that leave the store.
	targets map[string]answer.Ref
}

func newView(ctx context.Context, x *indexer.Indexer, state *indexer.State) *view {
	return &view{
		x: x, state: state, snap: state.Snapshot, today: state.Today, ctx: ctx,
		askedAs: map[string]string{}, targets: map[string]answer.Ref{},
	}
}

// unnamed opens the state that a command reads if the request names none.
type unnamed func(*indexer.Indexer, context.Context) (*indexer.State, error)

var (
	committed unnamed = (*indexer.Indexer).Committed
	// latest is for a question whose reader acts on the answer.
	latest unnamed = (*indexer.Indexer).Latest
)

// open returns the view that at names.
func open(ctx context.Context, x *indexer.Indexer, at string, otherwise unnamed) (*view, error) {
	var state *indexer.State
	var err error
	switch at {
	case indexer.AtAll:
		p, err := x.Past(ctx)
		if err != nil {
			return nil, err
		}
		return newPastView(ctx, x, p), nil
	case "":
		state, err = otherwise(x, ctx)
	default:
		state, err = x.Open(ctx, at)
	}
	if err != nil {
		return nil, err
	}
	v := newView(ctx, x, state)
	v.today = v.today.In(x.Now.Location())
	v.named = at != ""
	return v, nil
}

// errUncommitted says that a request is about a bead that only the present has.
var errUncommitted = errors.New("it is uncommitted, so use --at now")

// about returns what an answer from the view says of itself.
func (v *view) about() answer.Meta {
	return answer.Meta{Snapshot: &v.state.About, Warnings: append([]string{}, v.state.Warnings...), Hints: v.hints}
}

// atOf returns the --at that names a state for good, or "" if it is the present.
func atOf(about answer.Snapshot) string {
	switch {
	case about.Source == answer.FromCommit:
		return timeline.Point{ID: *about.Commit}.At()
	case about.Source == answer.FromDolt && !about.Fetched:
		return timeline.Point{Origin: timeline.Dolt, ID: *about.DoltCommit}.At()
	}
	return ""
}
