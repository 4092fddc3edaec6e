// Package indexer makes a snapshot match a source: a commit, the export in the
// work tree, bd's database, or a whole history.
//
// Every method first looks for what it needs and builds only what is missing, so
// hooks and questions share one path and no answer depends on a hook having run.
// A snapshot's key is the git blob hash of its export, wherever that was read,
// which makes a clean work tree a fast copy of HEAD.
package indexer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
)

// Indexer serves one request, inside snapshot.Index.Use.
type Indexer struct {
	Store *store.Store
	Index *snapshot.Index
	Env   environ.Env
	Mode  snapshot.Mode
	// Progress, if set, is told how much of a long piece of work is done.
	Progress func(done, total int64)
	// Analysed counts the lines that were new to the index.
	Analysed int

	// file is the work tree's export, once it has been read.
	file *snapshot.Snapshot
	// headKey names HEAD's export, once that has been asked for.
	headKey string
	// memos holds the notes that have been read, by kind.
	memos map[string][]byte
}

// Commit is a commit that has an export.
type Commit struct {
	ID   gitrepo.ID
	Time time.Time
	// Key names the export's snapshot.
	Key string
}

// Head returns the commit that is checked out. The error is gitrepo.ErrUnborn
// or store.ErrNoExport if there is none or it has no export.
func (x *Indexer) Head(ctx context.Context) (Commit, error) {
	id, err := x.Store.Repo.Head(ctx)
	if err != nil {
		return Commit{}, err
	}
	if m := x.memo(headMemo); m.source == x.headSource(id) {
		return Commit{id, m.time, m.key}, nil
	}
	return x.Commit(ctx, id)
}

// headSource identifies HEAD's content: a replace ref can give a commit another.
func (x *Indexer) headSource(id gitrepo.ID) string { return string(id) + " " + x.Store.Repo.Ancestry() }

// Commit finds the export of any commit. The error is store.ErrNoExport if it has none.
func (x *Indexer) Commit(ctx context.Context, id gitrepo.ID) (Commit, error) {
	commit, err := x.Store.Repo.Commit(ctx, id)
	if err != nil {
		return Commit{}, err
	}
	found, err := x.Store.ExportAt(ctx, id)
	return Commit{id, commit.Time, string(found.Blob)}, err
}

// HeadSnapshot returns the snapshot of head, which Head returned, and records
// that the index reflects it.
func (x *Indexer) HeadSnapshot(ctx context.Context, head Commit) (*snapshot.Snapshot, error) {
	if x.headKey = head.Key; x.Index.Snapshot(head.Key) == nil {
		// The file in the work tree is nearly always this export, and much quicker
		// to read than a blob. If it is not, git has the right one.
		_, _ = x.File()
	}
	snap, err := x.Snapshot(ctx, head)
	if err == nil {
		x.remember(headMemo, memo{source: x.headSource(head.ID), key: head.Key, time: head.Time})
	}
	return snap, err
}

// Snapshot returns the snapshot of a commit's export.
func (x *Indexer) Snapshot(ctx context.Context, c Commit) (*snapshot.Snapshot, error) {
	err := x.ensure(c.Key, func(w *snapshot.Writer) error {
		blob, size, err := x.Store.Repo.Blob(ctx, gitrepo.ID(c.Key))
		if err != nil {
			return err
		}
		draft, err := w.Read(x.metered(blob, size), size, size)
		if err = errors.Join(err, blob.Close()); err == nil {
			w.Keep(c.Key, draft)
		}
		return err
	})
	return x.readable(c.Key, "the export of commit "+c.ID.Short(), err)
}

// ensure calls build unless the index has the snapshot of key.
func (x *Indexer) ensure(key string, build func(*snapshot.Writer) error) error {
	if x.Index.Snapshot(key) != nil {
		return nil
	}
	return x.write(func(w *snapshot.Writer) error {
		if x.Index.Snapshot(key) != nil { // the writer before us made it
			return nil
		}
		return build(w)
	})
}

func (x *Indexer) write(f func(*snapshot.Writer) error) error {
	return x.Index.Write(x.Mode, func(w *snapshot.Writer) error {
		defer func() { x.Analysed += w.Analysed }()
		return f(w)
	})
}

// readable returns the snapshot of key, which has been built unless err says
// why not. what names its export in an error.
func (x *Indexer) readable(key, what string, err error) (*snapshot.Snapshot, error) {
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", what, err)
	}
	snap := x.Index.MustSnapshot(key)
	if cause := snap.Unreadable(); cause != "" {
		return nil, fmt.Errorf("read %s: %s; it should be the JSONL that bd export writes", what, cause)
	}
	return snap, nil
}

// metered reports the reading of r, which holds size bytes, as progress.
func (x *Indexer) metered(r io.Reader, size int64) io.Reader {
	if x.Progress == nil {
		return r
	}
	return io.TeeReader(r, &meter{total: size, report: x.Progress})
}

type meter struct {
	done, total int64
	report      func(done, total int64)
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += int64(len(p))
	m.report(m.done, m.total)
	return len(p), nil
}
