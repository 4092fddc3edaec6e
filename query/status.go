package query

import (
	"cmp"
	"context"
	"fmt"

	"bd-explore/hooks"
	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
)

// Status reports on a store and its index. It indexes nothing.
func (s *Service) Status(ctx context.Context, scope Scope) (a *answer.Status, err error) {
	err = s.with(scope, func(x *indexer.Indexer) error {
		st := x.Store
		x.Mode = snapshot.Unsaved
		a = &answer.Status{
			Store: cmp.Or(st.File, st.Dir), Reads: answer.FromFile, Hooks: hooks.Inspect(ctx, st, x.Env),
			Cache: indexer.CacheDir(x.Env, st), Problems: []string{}, Meta: answer.Meta{Warnings: []string{}},
		}
		a.CacheBytes = indexer.DiskUsage(a.Cache)
		if st.Repo != nil {
			if id, err := st.Repo.Head(ctx); err == nil {
				a.Head = new(string(id))
			}
		}
		head, err := speakingHead(ctx, x)
		if err != nil {
			return err
		} else if head != nil {
			committedStatus(x, a, *head)
		} else {
			uncommittedStatus(ctx, x, a)
		}
		if p := x.KnownPast(); p != nil && a.Index != nil {
			a.Index.History = new(string(p.Tip().Commit))
		}
		return nil
	})
	return a, err
}

func committedStatus(x *indexer.Indexer, a *answer.Status, head indexer.Commit) {
	a.Reads, a.Problems = answer.FromCommit, append(a.Problems, a.Hooks.Problems...)
	indexed, ok := x.Indexed()
	if ok {
		snap := x.Index.Snapshot(indexed.Key)
		a.Index = &answer.IndexStatus{Commit: new(string(indexed.ID)), Beads: snap.Size()}
		a.Warnings = append(a.Warnings, snap.Warnings()...)
	}
	if !ok || indexed.ID != head.ID {
		a.Problems = append(a.Problems, "the index is not at HEAD; the next question catches up, or run `bd-explore index`")
	}
	// A file is compared in memory if need be, but bd is not run.
	now, fromDatabase := x.Known(), hasDatabase(x)
	if snap := x.Index.Snapshot(head.Key); snap != nil {
		if now == nil && !fromDatabase {
			now, _ = x.File()
		}
		if now != nil {
			a.Uncommitted = new(len(compare(snap, now, fromDatabase)))
		}
	}
}

func uncommittedStatus(ctx context.Context, x *indexer.Indexer, a *answer.Status) {
	if snap := x.Known(); snap != nil {
		a.Index = &answer.IndexStatus{Beads: snap.Size()}
		a.Warnings = append(a.Warnings, snap.Warnings()...)
	}
	a.Uncommitted = new(0)
	a.Problems = append(a.Problems, a.Hooks.Leftovers...)
	if hasDatabase(x) {
		if a.Reads = answer.FromDatabase; x.Store.Repo != nil && !x.Store.Stealth() {
			a.Problems = append(a.Problems, "no current export is committed, so there is no history; "+exportAdvice)
		}
	} else if _, _, err := x.Store.WorkingExport(); err != nil && !x.Store.HasSQLite() {
		a.Problems = append(a.Problems, fmt.Sprintf("%v; %s", err, elsewhere(ctx, x)))
	}
}
