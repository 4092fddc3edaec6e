package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"bd-explore/indexer/export"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// The parts that hold a checkout's history.
const (
	timelinePart = "timeline"
	pastPart     = "past"
)

// KeepsHistory reports whether this checkout's history has been indexed, and so
// is to be kept current.
func (x *Indexer) KeepsHistory() bool { return x.memo(historyMemo).anchor != "" }

// KnownPast returns the past as it was last indexed, or nil. It indexes nothing.
func (x *Indexer) KnownPast() *timeline.Past {
	return timeline.DecodePast(x.Index.DocNote(x.own(pastPart)))
}

// Past returns everything that the ancestry of tip ever held.
func (x *Indexer) Past(ctx context.Context, tip gitrepo.ID) (*timeline.Past, error) {
	if p := x.KnownPast(); p != nil && p.Tip().Commit == tip && p.Ancestry == x.Store.Repo.Ancestry() {
		return p, nil
	}
	_, past, err := x.advance(ctx, x.knownTimeline(), tip)
	return past, err
}

// Timeline returns the ancestry of tip.
func (x *Indexer) Timeline(ctx context.Context, tip gitrepo.ID) (*timeline.Timeline, error) {
	t := x.knownTimeline()
	if len(t.Commits) > 0 && t.Tip().ID == tip {
		return t, nil
	}
	t, _, err := x.advance(ctx, t, tip)
	return t, err
}

func (x *Indexer) knownTimeline() *timeline.Timeline {
	ancestry := x.Store.Repo.Ancestry()
	if t := timeline.Decode(x.Index.DocNote(x.own(timelinePart))); t != nil && t.Ancestry == ancestry {
		return t
	}
	return &timeline.Timeline{Ancestry: ancestry}
}

// advance reads the commits that lead from t to tip, and stores the result if tip is HEAD.
func (x *Indexer) advance(ctx context.Context, t *timeline.Timeline, tip gitrepo.ID) (_ *timeline.Timeline, past *timeline.Past, err error) {
	// HEAD goes first, into segments of its own, so that questions about the
	// present never read past the history. If it has no export there is no need.
	if head, err := x.Head(ctx); err == nil {
		_, _ = x.HeadSnapshot(ctx, head)
	}
	// HEAD may have moved on by the end, and then the next run starts from here.
	head, _ := x.Store.Repo.Head(ctx)
	fresh, err := x.commitsSince(ctx, t, tip)
	if err != nil {
		return nil, nil, fmt.Errorf("read the history: %w", err)
	}
	err = x.write(func(w *snapshot.Writer) error {
		if err := x.readExports(ctx, w, fresh); err != nil {
			return fmt.Errorf("read the history: %w", err)
		}
		var failed error
		docs := func(key string) snapshot.Docs {
			// The snapshot of an old commit may have been lost since.
			if failed = cmp.Or(failed, x.readBlobs(ctx, w, key)); failed != nil || key == "" {
				return snapshot.Docs{}
			}
			return x.Index.MustSnapshot(key).Docs()
		}
		t = t.Advance(tip, fresh, docs)
		if past = t.Past(docs(t.Tip().Key), x.Index.Compose(t.Docs(), nil)); failed != nil {
			return failed
		}
		if head == tip {
			w.SetDocNote(x.own(timelinePart), t.Encode())
			w.SetDocNote(x.own(pastPart), past.Encode())
			x.remember(historyMemo, memo{source: historyMemo, key: strings.Join(t.Keys(), " ")})
		}
		return nil
	})
	return t, past, err
}

// commitsSince returns the ancestors of tip that t lacks, each with its key.
func (x *Indexer) commitsSince(ctx context.Context, t *timeline.Timeline, tip gitrepo.ID) ([]timeline.Commit, error) {
	known := make(map[gitrepo.ID]bool, len(t.Commits))
	var exclude []gitrepo.ID
	for i := range t.Commits {
		known[t.Commits[i].ID], exclude = true, []gitrepo.ID{t.Tip().ID}
	}
	if known[tip] {
		return nil, nil
	}
	commits, err := x.Store.Repo.Log(ctx, tip, exclude)
	if err != nil {
		return nil, err
	}
	// If the old tip is gone, git has excluded nothing.
	commits = slices.DeleteFunc(commits, func(c gitrepo.Commit) bool { return known[c.ID] })
	exports, err := x.Store.ExportsAt(ctx, commits)
	if err != nil {
		return nil, err
	}
	fresh := make([]timeline.Commit, len(commits))
	for i, c := range commits {
		fresh[i] = timeline.Commit{Commit: c, Key: string(exports[i].Blob)}
	}
	return fresh, nil
}

// readExports indexes the exports of commits, and marks those that cannot be read.
func (x *Indexer) readExports(ctx context.Context, w *snapshot.Writer, commits []timeline.Commit) error {
	keys := make([]string, len(commits))
	for i := range commits {
		keys[i] = commits[i].Key
	}
	if err := x.readBlobs(ctx, w, keys...); err != nil {
		return err
	}
	for i := range commits {
		if c := &commits[i]; c.Key != "" {
			snap := x.Index.Snapshot(c.Key)
			c.Unreadable = snap == nil || snap.Unreadable() != ""
		}
	}
	return nil
}

// readBlobs indexes those of the given exports that the index lacks. One that
// is past a limit is left out.
func (x *Indexer) readBlobs(ctx context.Context, w *snapshot.Writer, keys ...string) error {
	var missing []gitrepo.ID
	seen := map[string]bool{"": true}
	for _, key := range keys {
		if !seen[key] && x.Index.Snapshot(key) == nil {
			missing = append(missing, gitrepo.ID(key))
		}
		seen[key] = true
	}
	if len(missing) == 0 {
		return nil
	}
	done := 0
	err := x.Store.Repo.Blobs(ctx, missing, func(id gitrepo.ID, size int64, r io.Reader) error {
		draft, err := w.Read(r, size, export.MaxSize)
		if err == nil {
			w.Keep(string(id), draft)
		} else if _, ok := errors.AsType[*export.Error](err); !ok {
			return err
		}
		if done++; x.Progress != nil {
			x.Progress(int64(done), int64(len(missing)))
		}
		return errors.Join(ctx.Err(), w.Checkpoint())
	})
	return errors.Join(err, w.Flush())
}
