package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/gitrepo"
	"bd-explore/query/answer"
)

// open returns the view that at names.
func open(ctx context.Context, x *indexer.Indexer, at string, now time.Time) (*view, error) {
	switch at {
	case "":
		head, err := speakingHead(ctx, x)
		if err != nil {
			return nil, err
		} else if head == nil {
			return openNow(ctx, x, now)
		}
		v, err := openHead(ctx, x, *head, now)
		if err == nil {
			v.compareWithNow(ctx, true)
		}
		return v, err
	case atNow:
		return openNow(ctx, x, now)
	case atAll:
		return openPast(ctx, x, now)
	}
	return openRevision(ctx, x, at, now)
}

// hasDatabase reports whether bd has a Dolt database here, even if we cannot tell which.
func hasDatabase(x *indexer.Indexer) bool {
	db, err := x.Store.Database()
	return db != nil || err != nil
}

// speakingHead returns HEAD, or nil if no committed export speaks for the store.
func speakingHead(ctx context.Context, x *indexer.Indexer) (*indexer.Commit, error) {
	st := x.Store
	if st.Repo == nil || hasDatabase(x) && !st.AutoExport() {
		return nil, nil
	}
	head, err := x.Head(ctx)
	if errors.Is(err, gitrepo.ErrUnborn) || errors.Is(err, store.ErrNoExport) {
		return nil, nil
	}
	return &head, err
}

func newView(x *indexer.Indexer, snap *snapshot.Snapshot, today time.Time, about answer.Snapshot) *view {
	about.Digest = snap.Key()
	return &view{x: x, snap: snap, today: today, meta: answer.Meta{Snapshot: &about, Warnings: slices.Clone(snap.Warnings())}}
}

func committed(c indexer.Commit) answer.Snapshot {
	return answer.Snapshot{Source: answer.FromCommit, Commit: new(string(c.ID)), Date: c.Time}
}

func openNow(ctx context.Context, x *indexer.Indexer, now time.Time) (*view, error) {
	snap, fromDatabase, err := x.Now(ctx)
	if errors.Is(err, store.ErrNoExport) {
		return nil, fmt.Errorf("%w, and no database; %s", err, elsewhere(ctx, x))
	} else if err != nil {
		return nil, err
	}
	about := answer.Snapshot{Source: answer.FromFile}
	if fromDatabase {
		about.Source = answer.FromDatabase
	}
	return newView(x, snap, now, about), nil
}

// elsewhere says where the beads of a store that has none on disk may be.
func elsewhere(ctx context.Context, x *indexer.Indexer) string {
	if branch := x.Store.SyncBranch(); branch != "" && x.Store.Repo != nil {
		return "its beads may be on the sync branch: try --at " + branch
	}
	if x.Store.Repo != nil {
		if head, err := x.Store.Repo.Head(ctx); err == nil {
			if c, ok := x.Store.NearestExport(ctx, head); ok {
				return fmt.Sprintf("the last commit with an export is %s: try --at %[1]s or --at all", c.ID.Short())
			}
		}
	}
	return "in a new clone, run `bd bootstrap`; otherwise `bd init`"
}

func openHead(ctx context.Context, x *indexer.Indexer, head indexer.Commit, today time.Time) (*view, error) {
	snap, err := x.HeadSnapshot(ctx, head)
	if err != nil {
		return nil, err
	}
	return newView(x, snap, today, committed(head)), nil
}

func openRevision(ctx context.Context, x *indexer.Indexer, at string, now time.Time) (*view, error) {
	id, err := x.Store.ResolveCommit(ctx, at, now)
	if err != nil {
		return nil, err
	}
	c, err := x.Commit(ctx, id)
	if errors.Is(err, store.ErrNoExport) {
		return nil, explainNoExport(ctx, x, id, err)
	} else if err != nil {
		return nil, err
	}
	if head, _ := x.Store.Repo.Head(ctx); head != id {
		return openCommit(ctx, x, c)
	}
	v, err := openHead(ctx, x, c, c.Time)
	if err == nil {
		v.compareWithNow(ctx, false)
	}
	return v, err
}

func openCommit(ctx context.Context, x *indexer.Indexer, c indexer.Commit) (*view, error) {
	snap, err := x.Snapshot(ctx, c)
	if err != nil {
		return nil, err
	}
	return newView(x, snap, c.Time, committed(c)), nil
}

const exportAdvice = "`bd config set export.auto true` and `bd config set export.git-add true` commit one from now on, which publishes the issues with the code"

// explainNoExport adds the next step to err, which says that a commit has no export.
func explainNoExport(ctx context.Context, x *indexer.Indexer, id gitrepo.ID, err error) error {
	if c, ok := x.Store.NearestExport(ctx, id); ok {
		return fmt.Errorf("%w; the nearest commit with one is %s (%s)", err, c.ID.Short(), c.Time.Format(time.DateOnly))
	}
	if x.Store.Repo.Shallow() {
		return fmt.Errorf("%w, and older commits are not here: %w", err, &gitrepo.MissingError{Shallow: true})
	}
	return fmt.Errorf("%w or near it; %s", err, exportAdvice)
}
