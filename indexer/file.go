package indexer

import (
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
	"bd-explore/internal/disk"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/stamp"
	"bd-explore/query/answer"
)

// workingFile is the source that is the export in the work tree.
type workingFile struct {
	*Indexer
	// committedKey names HEAD's export, once that has been asked for.
	committedKey string
	// key names the file's, once it has been read.
	key string
}

// rewriteTime is how long a program is given to finish rewriting the export.
const rewriteTime = 25 * time.Millisecond

// errRewritten means that the file was being written while it was read.
var errRewritten = errors.New("the export kept changing while it was read; ask again when its writer is done")

func (f *workingFile) exists() bool {
	_, _, err := f.Store.WorkingExport()
	return !errors.Is(err, store.ErrNoExport)
}

func (f *workingFile) state(snap *snapshot.Snapshot) *State {
	return f.newState(snap, answer.Snapshot{Source: answer.FromFile})
}

func (f *workingFile) present(context.Context) (*State, error) {
	if f.key != "" {
		return f.state(f.Index.MustSnapshot(f.key)), nil
	}
	const attempts = 20
	for range attempts {
		path, _, err := f.Store.WorkingExport()
		if err != nil {
			return nil, err
		}
		key, err := f.read(path)
		if errors.Is(err, errRewritten) || errors.Is(err, os.ErrNotExist) {
			time.Sleep(rewriteTime)
			continue
		}
		var snap *snapshot.Snapshot
		if err == nil {
			snap, err = f.readable(key)
		}
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		f.key = key
		return f.state(snap), nil
	}
	return nil, errRewritten
}

// read indexes the file at path, unless it is known, and returns its key.
func (f *workingFile) read(path string) (key string, err error) {
	started := time.Now()
	before, err := stamp.Of(path)
	if err != nil {
		return "", err
	}
	stamped := time.Now()
	fingerprint := path + " " + before.String()
	if snap := f.recall(fileMemo, fingerprint); snap != nil {
		return snap.Key(), nil
	}
	file, err := disk.Stream(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if key, err = f.readExport(io.LimitReader(file, before.Size), before.Size); err != nil {
		return "", err
	}
	settled := before.Settled(started)
	// A file that is being truncated loses its size before it gets a new date.
	if (!settled || before.Size == 0) && f.mayBePartial(key) {
		time.Sleep(rewriteTime - time.Since(stamped))
	}
	if after, err := stamp.Of(path); err != nil || after != before {
		return "", cmp.Or(err, errRewritten)
	}
	if !settled {
		fingerprint = "" // it matches no state of the file, but keeps the snapshot
	}
	f.remember(fileMemo, memo{fingerprint: fingerprint, key: key})
	return key, nil
}

// mayBePartial reports whether the export with this key could be the start of a
// longer one. That can end with a whole line, so unless it has every bead that
// the file had before, only its writer's silence shows that it is whole.
func (f *workingFile) mayBePartial(key string) bool {
	if key == f.committedKey {
		return false
	}
	now := f.Index.MustSnapshot(key)
	before := f.Index.Snapshot(cmp.Or(f.memo(fileMemo).key, f.committedKey))
	if before == nil || now.Size() == 0 || len(now.Warnings()) > 0 {
		return true
	}
	return slices.ContainsFunc(snapshot.Compare(before, now), func(d snapshot.Difference) bool { return d.New == snapshot.None })
}

// readExport indexes an export whose blob hash is not known beforehand, and returns that.
func (x *Indexer) readExport(r io.Reader, size int64) (key string, err error) {
	err = x.write(func(w *snapshot.Writer) error {
		hash := gitrepo.BlobHasher(x.Store.Repo, size)
		draft, err := w.Read(io.TeeReader(x.metered(r, size), hash), size, size)
		if err != nil {
			return err
		}
		key = hex.EncodeToString(hash.Sum(nil))
		if x.Index.Snapshot(key) == nil {
			w.Keep(key, draft)
		}
		return nil
	})
	return key, err
}
