package cache

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
)

// historyNote says that a checkout's history is to be kept current.
const historyNote = "history"

func isHistoryNote(path string) bool { return strings.HasSuffix(path, historyNote+noteSuffix) }

func (c *Cache) notes() map[string]noteFile { return notesIn(c.Index.Path("")) }

// KeepHistory asks for this checkout's history to be kept current from now on.
// keys name the snapshots that it is made of, which outlast a renumbering of the versions.
func (c *Cache) KeepHistory(keys ...string) { c.writeNote(historyNote, noteFile{keys: keys}) }

// KeepAskedHistory keeps the snapshots of a history that is not HEAD's, until another takes its place.
func (c *Cache) KeepAskedHistory(keys ...string) {
	c.writeNote("asked-"+historyNote, noteFile{keys: keys})
}

// KeepsHistory reports whether KeepHistory has been called.
func (c *Cache) KeepsHistory() bool { return c.readNote(historyNote).checkout != "" }

// KeptSizes returns the size of each snapshot that a note keeps at hand, by its key.
func (c *Cache) KeptSizes() map[string]int {
	sizes := map[string]int{}
	for path, f := range c.notes() {
		if isHistoryNote(path) {
			continue
		}
		for _, key := range f.keys {
			if snap := c.Index.Snapshot(key); snap != nil {
				sizes[key] = snap.Size()
			}
		}
	}
	return sizes
}

// Clear empties the index, and waits for any writer. Snapshots obtained before are void afterwards.
func (c *Cache) Clear() { c.startOver(c.Index.Clear) }

// Purge is Clear, except that it does nothing and returns false if another process is writing.
func (c *Cache) Purge() (done bool) {
	c.startOver(func() { done = c.Index.Purge() })
	return done
}

// startOver calls discard. The checkouts whose history was being kept go on keeping it.
func (c *Cache) startOver(discard func()) {
	before := c.notes()
	discard()
	for path, f := range before {
		if isHistoryNote(path) && readNoteFile(path).checkout == "" {
			noteFile{checkout: f.checkout}.write(path)
		}
	}
}

// Tidy bounds the index. It keeps what the notes of existing checkouts do, and the
// snapshots of history. Snapshots obtained before are void afterwards.
func (c *Cache) Tidy(history ...string) error {
	return c.Write(func(w *snapshot.Writer) error {
		var atHand []string
		for path, f := range c.notes() {
			switch {
			case f.abandoned():
				_ = os.Remove(path) // one too many only keeps a snapshot
			case isHistoryNote(path):
				history = append(history, f.keys...)
			default:
				atHand = append(atHand, f.keys...)
			}
		}
		return w.Tidy(atHand, history)
	})
}

// RemoveAbandoned removes from root the indexes that are of no more use.
func RemoveAbandoned(root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if entry.IsDir() && isAbandoned(root, entry) {
			_ = os.RemoveAll(filepath.Join(root, entry.Name()))
		}
	}
}

// isAbandoned reports whether an entry is an index whose every checkout is gone, or one of an earlier format
// whose store has one of this. Where neither can be told, it is one that has not been written for a month.
func isAbandoned(root string, entry fs.DirEntry) bool {
	const month = 30 * 24 * time.Hour
	var format int
	var store string
	if _, err := fmt.Sscanf(entry.Name(), indexName, &format, &store); err != nil {
		return false
	}
	current := filepath.Join(root, fmt.Sprintf(indexName, snapshot.Format, store))
	if _, err := os.Stat(current); err == nil && format < snapshot.Format {
		return true
	}
	if format == snapshot.Format {
		if notes := slices.Collect(maps.Values(notesIn(current))); len(notes) > 0 {
			return !slices.ContainsFunc(notes, func(f noteFile) bool { return !f.abandoned() })
		}
	}
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > month
}
