package indexer

import (
	"cmp"
	"context"
	"fmt"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

// Status reports on the store and its index, but for the hooks. It saves nothing and runs no bd.
func (x *Indexer) Status(ctx context.Context) (*answer.Status, error) {
	x.mode = snapshot.Unsaved
	cache := cacheDir(x.env, x.Store)
	a := &answer.Status{
		Store: cmp.Or(x.Store.File, x.Store.Dir), Reads: answer.FromFile, Cache: cache, CacheBytes: diskUsage(cache),
		Problems: []string{}, Meta: answer.Meta{Warnings: []string{}},
	}
	if x.git != nil {
		if id, err := x.git.repo.Head(ctx); err == nil {
			a.Head = new(string(id))
		}
	}
	head, err := x.currentExport(ctx)
	if err != nil {
		return nil, err
	}
	if head != nil {
		x.committedStatus(ctx, a, *head)
	} else {
		x.presentStatus(ctx, a)
	}
	if x.git != nil && a.Index != nil {
		if tip := x.knownTimeline(x.git).Tip(); tip.ID != "" {
			a.Index.History = &tip.ID
		}
	}
	return a, nil
}

func (x *Indexer) committedStatus(ctx context.Context, a *answer.Status, head timeline.Point) {
	a.Reads = answer.FromCommit
	indexed := x.memo(headMemo)
	if snap := x.Index.Snapshot(indexed.key); snap != nil {
		a.Index = &answer.IndexStatus{Commit: &indexed.commit, Beads: snap.Size()}
		a.Warnings = append(a.Warnings, snap.Warnings()...)
	}
	if a.Index == nil || indexed.commit != head.ID {
		a.Problems = append(a.Problems, "the index is not at HEAD; the next question catches up, or run `bd-explore index`")
	}
	snap := x.Index.Snapshot(head.Key)
	if snap == nil {
		return
	}
	present := x.presentSource().known()
	if present == nil && !x.hasDatabase() {
		present, _ = x.file.present(ctx)
	}
	if present != nil {
		a.Uncommitted = new(len(Compare(x.newState(snap, describe(head)), present)))
	}
}

func (x *Indexer) presentStatus(ctx context.Context, a *answer.Status) {
	if state := x.presentSource().known(); state != nil {
		a.Index = &answer.IndexStatus{Beads: state.Snapshot.Size()}
		a.Warnings = append(a.Warnings, state.Warnings...)
	}
	a.Uncommitted = new(0)
	if x.hasDatabase() {
		a.Reads = answer.FromDatabase
	} else if _, _, err := x.Store.WorkingExport(); err != nil && !x.Store.HasSQLite() {
		a.Problems = append(a.Problems, fmt.Sprintf("%v; %s", err, x.whereElse(ctx)))
	}
}
