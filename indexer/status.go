package indexer

import (
	"cmp"
	"context"
	"errors"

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
	// What the index reflects is noted first, since the rest is worked out in memory.
	indexed := x.indexedStates()
	head, err := x.openCurrentExport(ctx)
	if err != nil {
		a.Problems = append(a.Problems, err.Error())
	}
	present, err := x.Present(ctx)
	if err != nil && !errors.Is(err, errNotAsked) {
		a.Problems = append(a.Problems, err.Error())
	}
	a.Problems = append(a.Problems, x.Behind()...)
	c := x.choose(ctx)
	if c.whyNoDolt != nil && c.warnings == nil {
		a.Problems = append(a.Problems, c.errNoDolt().Error())
	}
	if head != nil {
		committedStatus(a, head, present, indexed.byMemo[indexedMemo])
	} else {
		presentStatus(a, c, present, indexed)
	}
	if c.dolt != nil {
		a.DoltHead = new(c.dolt.head())
	}
	if a.Index != nil && x.git != nil {
		a.Index.History = tipOf(x.knownTimeline(x.git))
	}
	if a.Index != nil && c.dolt != nil {
		a.Index.DoltHistory = indexed.doltHistory
		if state := indexed.byMemo[c.dolt.memoKind]; state != nil {
			a.Index.DoltCommit = &state.commit
		}
	}
	x.describeReach(a)
	return a, nil
}

// indexed is what the index on disk has.
type indexed struct {
	// byMemo holds the state that each kind of memo names.
	byMemo map[string]*indexedState
	// doltHistory is the Dolt commit up to which the history is indexed, if it is.
	doltHistory *string
}

type indexedState struct {
	commit string
	beads  int
}

func (x *Indexer) indexedStates() indexed {
	found := indexed{byMemo: map[string]*indexedState{}}
	for _, kind := range []string{indexedMemo, fileMemo, doltMemo, fetchedMemo, exportMemo} {
		m := x.memo(kind)
		if snap := x.Index.Snapshot(m.key); snap != nil {
			found.byMemo[kind] = &indexedState{m.commit, snap.Size()}
		}
	}
	if t := timeline.Decode(x.Index.DocNote(x.timelineName(condensedName, timeline.Dolt))); t != nil {
		found.doltHistory = tipOf(t)
	}
	return found
}

func tipOf(t *timeline.Timeline) *string {
	if len(t.Commits) == 0 {
		return nil
	}
	return new(t.Tip().ID)
}

// committedStatus serves a store whose questions read HEAD. present and index may be nil.
func committedStatus(a *answer.Status, head, present *State, index *indexedState) {
	a.Reads = answer.FromCommit
	a.Warnings = append(a.Warnings, head.Warnings...)
	if present != nil {
		a.Uncommitted = new(len(Compare(head, present)))
	}
	if index != nil {
		a.Index = &answer.IndexStatus{Commit: &index.commit, Beads: index.beads}
	}
	if index == nil || index.commit != *head.About.Commit {
		a.Problems = append(a.Problems, "the index is not at HEAD; the next question catches up, or run `bd-explore index`")
	}
}

// presentStatus serves a store whose questions read the present, which may be nil.
func presentStatus(a *answer.Status, c *choice, present *State, found indexed) {
	a.Uncommitted = new(0)
	if present != nil {
		a.Reads = present.About.Source
		a.Warnings = append(a.Warnings, present.Snapshot.Warnings()...)
	}
	kind := fileMemo
	switch from := c.present.(type) {
	case *doltStore:
		kind = from.memoKind
	case *bdExport:
		kind = exportMemo
		a.Reads = answer.FromDatabase
	}
	if index := found.byMemo[kind]; index != nil {
		a.Index = &answer.IndexStatus{Beads: index.beads}
	}
}
