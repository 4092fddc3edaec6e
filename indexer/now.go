package indexer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/bdcli"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/stamp"
)

// Now returns the store as it is, and whether that came from bd's database.
//
// A SQLite database is read only if it has no export. The bd and br that use
// one rewrite the export after each change, and their export command can import
// into the database and, before bd 0.49, drops the comments.
func (x *Indexer) Now(ctx context.Context) (snap *snapshot.Snapshot, fromDatabase bool, err error) {
	db, err := x.Store.Database()
	if err != nil {
		return nil, true, err
	}
	if db != nil {
		snap, err = x.database(ctx, db.Dir, db.Env, db.Fingerprint)
		return snap, true, err
	}
	if snap, err = x.File(); errors.Is(err, store.ErrNoExport) && x.Store.HasSQLite() {
		snap, err = x.database(ctx, x.Store.Dir, nil, func() (string, bool) { return "", false })
		return snap, true, err
	}
	return snap, false, err
}

// Known returns what Now would, if that needs no reading.
func (x *Indexer) Known() *snapshot.Snapshot {
	db, err := x.Store.Database()
	if err != nil {
		return nil
	}
	if db != nil {
		if fingerprint, ok := db.Fingerprint(); ok {
			return x.recall(databaseMemo, fingerprint)
		}
	} else if path, _, err := x.Store.WorkingExport(); err == nil {
		if st, err := stamp.Of(path); err == nil {
			return x.recall(fileMemo, fileSource(path, st))
		}
	}
	return nil
}

// recall returns the snapshot that a source had when it was last in this state.
func (x *Indexer) recall(kind, source string) *snapshot.Snapshot {
	if m := x.memo(kind); m.source == source {
		return x.Index.Snapshot(m.key)
	}
	return nil
}

func fileSource(path string, st stamp.Stamp) string { return path + " " + st.String() }

// File returns the snapshot of the export in the work tree.
func (x *Indexer) File() (*snapshot.Snapshot, error) {
	if x.file != nil {
		return x.file, nil
	}
	const attempts = 20
	for range attempts {
		path, _, err := x.Store.WorkingExport()
		if err != nil {
			return nil, err
		}
		key, whole, err := x.readFile(path)
		if whole || err != nil && !errors.Is(err, os.ErrNotExist) {
			x.file, err = x.readable(key, path, err)
			return x.file, err
		}
		time.Sleep(rewriteTime)
	}
	return nil, errors.New("the export kept changing while it was read; ask again when its writer is done")
}

// rewriteTime is how long a program is given to finish rewriting the export.
const rewriteTime = 25 * time.Millisecond

// readFile indexes the file at path, unless it is known, and returns its key.
// whole is false if the file was being written meanwhile.
func (x *Indexer) readFile(path string) (key string, whole bool, err error) {
	started := time.Now()
	before, err := stamp.Of(path)
	if err != nil {
		return "", false, err
	}
	source, seen := fileSource(path, before), time.Now()
	if snap := x.recall(fileMemo, source); snap != nil {
		return snap.Key(), true, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return "", false, err
	}
	defer f.Close()
	if key, err = x.read(io.LimitReader(f, before.Size), before.Size); err != nil {
		return "", false, err
	}
	settled := before.Settled(started)
	// A file that is being truncated loses its size before it gets a new date.
	if (!settled || before.Size == 0) && x.mayBePartial(key) {
		time.Sleep(rewriteTime - time.Since(seen))
	}
	if after, err := stamp.Of(path); err != nil || after != before {
		return "", false, err
	}
	if !settled {
		source = "" // it matches no state, but keeps the snapshot
	}
	x.remember(fileMemo, memo{source: source, key: key})
	return key, true, nil
}

// mayBePartial reports whether the export with this key could be the start of a
// longer one. That can end with a whole line, so unless it has every bead that
// the file had before, only its writer's silence shows that it is whole.
func (x *Indexer) mayBePartial(key string) bool {
	if key == x.headKey {
		return false
	}
	now, before := x.Index.MustSnapshot(key), x.Index.Snapshot(cmp.Or(x.memo(fileMemo).key, x.headKey))
	return before == nil || now.Size() == 0 || len(now.Warnings()) > 0 ||
		slices.ContainsFunc(snapshot.Compare(before, now), func(d snapshot.Difference) bool { return d.New == snapshot.None })
}

// database returns the snapshot of the database in dir. bd runs unless the
// fingerprint shows that nothing was written since it last did.
func (x *Indexer) database(ctx context.Context, dir string, env []string, fingerprint func() (string, bool)) (*snapshot.Snapshot, error) {
	before, reliable := fingerprint()
	if snap := x.recall(databaseMemo, before); snap != nil && reliable {
		return x.readable(snap.Key(), "bd's database", nil)
	}
	var exported bytes.Buffer
	bd, err := bdcli.Find(x.Env.With(env...))
	if err == nil {
		err = bd.Export(ctx, dir, bdcli.Dolt, &exported)
	}
	if err != nil {
		return nil, fmt.Errorf("read bd's database in %s: %w", dir, err)
	}
	key, err := x.read(&exported, int64(exported.Len()))
	if after, _ := fingerprint(); after != before {
		before = ""
	}
	if err == nil {
		x.remember(databaseMemo, memo{source: before, key: key})
	}
	return x.readable(key, "bd's database", err)
}

// read indexes an export whose key is not known beforehand, and returns that.
func (x *Indexer) read(r io.Reader, size int64) (key string, err error) {
	err = x.write(func(w *snapshot.Writer) error {
		hash := gitrepo.BlobHasher(x.Store.Repo, size)
		draft, err := w.Read(io.TeeReader(x.metered(r, size), hash), size, size)
		if key = hex.EncodeToString(hash.Sum(nil)); err == nil && x.Index.Snapshot(key) == nil {
			w.Keep(key, draft)
		}
		return err
	})
	return key, err
}
