package source

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/disk"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/stamp"
	"bd-explore/query/answer"
)

// File is the source that is the export in the work tree.
type File struct {
	store *store.Store
	cache *cache.Cache
	git   *Git
	// key names the file's snapshot, once it has been read.
	key string
}

// fileReading says which snapshot the working file had.
type fileReading struct {
	// Stamp identifies the state of the file. "" matches none.
	Stamp string
	Key   string
}

const (
	fileNote cache.Note[fileReading] = "file"
	// indexedNote names the last HEAD whose export was indexed.
	indexedNote cache.Note[timeline.Point] = "indexed"
)

// rewriteTime is how long a program is given to finish rewriting the export.
const rewriteTime = 25 * time.Millisecond

// errRewritten means that the file was being written while it was read.
var errRewritten = errors.New("the export kept changing while it was read; ask again when its writer is done")

func (f *File) exists() bool {
	_, _, err := f.store.WorkingExport()
	return !errors.Is(err, store.ErrNoExport)
}

func (f *File) lastKey() string { return fileNote.Get(f.cache).Key }

// present returns HEAD's export where there is no working file, as in a sparse checkout.
func (f *File) present(ctx context.Context) (Beads, error) {
	head, noHead := f.git.Head(ctx)
	snap, err := f.snapshot(head.Key)
	about := answer.Snapshot{Source: answer.FromFile}
	if noHead == nil && errors.Is(err, store.ErrNoExport) {
		snap, err = f.readHead(ctx, head)
		about = Describe(head, nil)
	}
	if err != nil {
		return Beads{}, err
	}
	if snap.Key() == head.Key {
		indexedNote.Set(f.cache, head, head.Key)
	}
	return beadsOf(snap, about), nil
}

// readHead returns HEAD's export, and notes that the index reflects it.
func (f *File) readHead(ctx context.Context, head timeline.Point) (*snapshot.Snapshot, error) {
	if f.cache.Index.Snapshot(head.Key) == nil {
		// The file in the work tree is nearly always this export, and much quicker
		// to read than a blob. If it is not, git has the right one.
		_, _ = f.snapshot(head.Key)
	}
	snap, err := f.git.Snapshot(ctx, head)
	if err == nil {
		indexedNote.Set(f.cache, head, head.Key)
	}
	return snap, err
}

// IndexedHead returns the last HEAD whose export was indexed, or the zero Point.
func (f *File) IndexedHead() timeline.Point { return indexedNote.Get(f.cache) }

// snapshot returns the file's. committedKey names HEAD's export, if there is one.
func (f *File) snapshot(committedKey string) (*snapshot.Snapshot, error) {
	if f.key != "" {
		return f.cache.Index.MustSnapshot(f.key), nil
	}
	const attempts = 20
	for range attempts {
		path, _, err := f.store.WorkingExport()
		if err != nil {
			return nil, err
		}
		key, err := f.read(path, committedKey)
		if errors.Is(err, errRewritten) || errors.Is(err, os.ErrNotExist) {
			time.Sleep(rewriteTime)
			continue
		}
		var snap *snapshot.Snapshot
		if err == nil {
			snap, err = readable(f.cache, key)
		}
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		f.key = key
		return snap, nil
	}
	return nil, errRewritten
}

// read indexes the file at path, unless it is known, and returns its key.
func (f *File) read(path, committedKey string) (key string, err error) {
	started := time.Now()
	before, err := stamp.Of(path)
	if err != nil {
		return "", err
	}
	stamped := time.Now()
	fingerprint := path + " " + before.String()
	last := fileNote.Get(f.cache)
	if last.Stamp == fingerprint && f.cache.Index.Snapshot(last.Key) != nil {
		return last.Key, nil
	}
	file, err := disk.Stream(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if key, err = readExport(f.cache, f.store, io.LimitReader(file, before.Size), before.Size); err != nil {
		return "", err
	}
	settled := before.Settled(started)
	// A file that is being truncated loses its size before it gets a new date.
	if (!settled || before.Size == 0) && key != committedKey && f.mayBePartial(key, cmp.Or(last.Key, committedKey)) {
		time.Sleep(rewriteTime - time.Since(stamped))
	}
	if after, err := stamp.Of(path); err != nil || after != before {
		return "", cmp.Or(err, errRewritten)
	}
	if !settled {
		fingerprint = "" // it matches no state of the file, but keeps the snapshot
	}
	fileNote.Set(f.cache, fileReading{Stamp: fingerprint, Key: key}, key)
	return key, nil
}

// mayBePartial reports whether the export with this key could be the start of a
// longer one. That can end with a whole line, so unless it has every bead that
// the file had before, only its writer's silence shows that it is whole.
func (f *File) mayBePartial(key, keyBefore string) bool {
	now := f.cache.Index.MustSnapshot(key)
	before := f.cache.Index.Snapshot(keyBefore)
	if before == nil || now.Size() == 0 || len(now.Warnings()) > 0 {
		return true
	}
	return slices.ContainsFunc(snapshot.Compare(before, now), func(d snapshot.Difference) bool { return d.New == snapshot.None })
}

// readExport indexes an export whose blob hash is not known beforehand, and returns that.
func readExport(c *cache.Cache, st *store.Store, r io.Reader, size int64) (key string, err error) {
	err = c.Write(func(w *snapshot.Writer) error {
		blob := newSideHash(gitrepo.BlobHasher(st.Repo, size))
		defer blob.sum()
		draft, err := w.Read(io.TeeReader(metered(c, r, size), blob), size, size)
		if err != nil {
			return err
		}
		key = hex.EncodeToString(blob.sum())
		if c.Index.Snapshot(key) == nil {
			w.Keep(key, draft)
		}
		return nil
	})
	return key, err
}

// sideHash hashes on another core, which takes longer than all else that is done with known lines.
type sideHash struct {
	// A piece goes from empty to full, and back once it is hashed. There are enough
	// that the hash seldom waits, since waking it takes longer than a piece does.
	empty, full chan []byte
	// sum ends the writing, and returns the hash.
	sum func() []byte
}

func newSideHash(h hash.Hash) *sideHash {
	const pieces = 64
	s := &sideHash{empty: make(chan []byte, pieces), full: make(chan []byte, pieces)}
	for range pieces {
		s.empty <- nil
	}
	var hashing sync.WaitGroup
	hashing.Go(func() {
		for piece := range s.full {
			h.Write(piece)
			s.empty <- piece[:0]
		}
	})
	s.sum = sync.OnceValue(func() []byte {
		close(s.full)
		hashing.Wait()
		return h.Sum(nil)
	})
	return s
}

func (s *sideHash) Write(p []byte) (int, error) {
	s.full <- append(<-s.empty, p...)
	return len(p), nil
}

// metered reports the reading of r, which holds size bytes, as progress.
func metered(c *cache.Cache, r io.Reader, size int64) io.Reader {
	return io.TeeReader(r, &meter{total: size, report: c.Progress})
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
