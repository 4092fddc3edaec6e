package hooks

import (
	"context"
	"slices"

	"bd-explore/indexer"
	"bd-explore/query/answer"
)

// Report returns the status of a store, its index and its hooks.
func Report(ctx context.Context, pool *indexer.Pool, target indexer.Target) (a *answer.Status, err error) {
	err = pool.With(target, func(x *indexer.Indexer) error {
		if a, err = x.Status(ctx); err != nil {
			return err
		}
		status := Inspect(ctx, x.Store, pool.Env)
		a.Hooks = answer.Hooks{State: answer.HooksState(status.State), Dir: status.Dir, Problems: status.Problems}
		if a.Reads == answer.FromCommit {
			a.Problems = slices.Concat(status.Problems, a.Problems)
		} else {
			a.Problems = append(a.Problems, status.Leftovers...)
		}
		if a.Problems == nil {
			a.Problems = []string{}
		}
		return nil
	})
	return a, err
}
