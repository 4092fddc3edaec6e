package indexer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
)

// cacheRoot returns the directory of all indexes, or "" if env names no place for it.
func cacheRoot(env environ.Env) string {
	if dir := env.Get("XDG_CACHE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "bd-explore")
	}
	if home := env.Home(); filepath.IsAbs(home) {
		return filepath.Join(home, ".cache", "bd-explore")
	}
	return ""
}

// CacheDir returns the directory of a store's index, or "" if there is no cache.
func CacheDir(env environ.Env, st *store.Store) string {
	root := cacheRoot(env)
	if root == "" {
		return ""
	}
	return filepath.Join(root, indexPrefix(snapshot.Format)+shortHash(st.CacheKey()))
}

func indexPrefix(format int) string { return fmt.Sprintf("index%d-", format) }

func shortHash(text string) string { return strconv.FormatUint(xxhash.Sum64String(text), 36) }

// DiskUsage returns the size of the files under dir.
func DiskUsage(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// Turn is snapshot.Index.Turn for the background indexers of this checkout.
func (x *Indexer) Turn() (end func()) { return x.Index.Turn(x.own("index")) }

// Tidy bounds the cache: this index, and the indexes of stores that are gone.
// Snapshots obtained before are void afterwards.
func (x *Indexer) Tidy() error {
	x.file = nil
	removeAbandoned(cacheRoot(x.Env))
	return x.write(func(w *snapshot.Writer) error {
		var hot, cold []string
		for _, name := range x.Index.Notes() {
			m := decodeMemo(x.Index.Note(name))
			if m.abandoned() {
				x.Index.RemoveNote(name)
			} else if strings.HasSuffix(name, historyMemo) {
				cold = append(cold, strings.Fields(m.key)...)
			} else {
				hot = append(hot, m.key)
			}
		}
		return w.Tidy(hot, cold)
	})
}

func (m memo) abandoned() bool {
	_, err := os.Stat(m.anchor)
	return errors.Is(err, fs.ErrNotExist)
}

// removeAbandoned removes the indexes whose every checkout is gone, and those
// that no bd-explore of their format has written for a month.
func removeAbandoned(root string) {
	const month = 30 * 24 * time.Hour
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !entry.IsDir() || !strings.HasPrefix(entry.Name(), "index") {
			continue
		}
		dir := filepath.Join(root, entry.Name())
		ix := snapshot.New(dir)
		var notes []string
		if strings.HasPrefix(entry.Name(), indexPrefix(snapshot.Format)) {
			notes = ix.Notes()
		}
		used := slices.ContainsFunc(notes, func(name string) bool { return !decodeMemo(ix.Note(name)).abandoned() })
		if !used && (len(notes) > 0 || time.Since(info.ModTime()) > month) {
			_ = os.RemoveAll(dir)
		}
	}
}
