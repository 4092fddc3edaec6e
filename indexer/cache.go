package indexer

import (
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

// cacheDir returns the directory of a store's index, or "" if there is no cache.
func cacheDir(env environ.Env, st *store.Store) string {
	root := cacheRoot(env)
	if root == "" {
		return ""
	}
	return filepath.Join(root, indexPrefix(snapshot.Format)+shortHash(st.CacheKey()))
}

func indexPrefix(format int) string { return fmt.Sprintf("index%d-", format) }

func shortHash(text string) string { return strconv.FormatUint(xxhash.Sum64String(text), 36) }

// diskUsage returns the size of the files under dir.
func diskUsage(dir string) (size int64) {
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

// startOver calls discard to empty the index. The checkouts whose history was
// being kept go on keeping it.
func startOver(ix *snapshot.Index, discard func()) {
	keepers := map[string]memo{}
	for _, name := range ix.Notes() {
		if strings.HasSuffix(name, historyMemo) {
			keepers[name] = memo{checkout: decodeMemo(ix.Note(name)).checkout}
		}
	}
	discard()
	for name, m := range keepers {
		_ = ix.SetNote(name, m.encode()) // at worst, the next question about the past asks for it again
	}
}

// tidy bounds the cache: this index, and the indexes of stores that are gone.
// States obtained before are void afterwards.
func (x *Indexer) tidy() error {
	removeAbandoned(cacheRoot(x.env))
	return x.write(func(w *snapshot.Writer) error {
		var hot, cold []string
		if d := x.chosen.dolt; d != nil {
			// Dolt's commits have no snapshots, so one stands for them all.
			t := x.knownTimeline(d)
			cold = append(cold, "history-"+t.Tip().ID)
			w.KeepDocs(cold[0], t.Docs())
			if err := w.Flush(); err != nil {
				return err
			}
		}
		for _, name := range x.Index.Notes() {
			switch m := decodeMemo(x.Index.Note(name)); {
			case m.abandoned():
				x.Index.RemoveNote(name)
			case strings.HasSuffix(name, historyMemo):
				cold = append(cold, strings.Fields(m.key)...)
			default:
				hot = append(hot, m.key)
			}
		}
		return w.Tidy(hot, cold)
	})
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
