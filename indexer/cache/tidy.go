package cache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
)

// historyNote says that a checkout's history is to be kept current.
const historyNote = "history"

// KeepHistory asks for this checkout's history to be kept current from now on.
// keys name the snapshots that it is made of, which outlast a renumbering of the versions.
func (c *Cache) KeepHistory(keys ...string) { c.writeNote(historyNote, noteFile{keys: keys}) }

// KeepAskedHistory keeps the snapshots of a history that is not HEAD's, until another takes its place.
func (c *Cache) KeepAskedHistory(keys ...string) {
	c.writeNote("asked-"+historyNote, noteFile{keys: keys})
}

// KeepsHistory reports whether KeepHistory has been called.
func (c *Cache) KeepsHistory() bool { return readNote(c.Index, c.Own(historyNote)).checkout != "" }

// KeptSizes returns the size of each snapshot that a note keeps at hand, by its key.
func (c *Cache) KeptSizes() map[string]int {
	sizes := map[string]int{}
	for _, name := range c.Index.Notes() {
		if strings.HasSuffix(name, historyNote) {
			continue
		}
		for _, key := range readNote(c.Index, name).keys {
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
	keepers := map[string]noteFile{}
	for _, name := range c.Index.Notes() {
		if strings.HasSuffix(name, historyNote) {
			keepers[name] = noteFile{checkout: readNote(c.Index, name).checkout}
		}
	}
	discard()
	for name, f := range keepers {
		if c.Index.Note(name) == nil {
			_ = c.Index.SetNote(name, f.encode()) // at worst, the next question about the past asks for it again
		}
	}
}

// Tidy bounds the index. It keeps what the notes of existing checkouts do, and the
// snapshots of history. Snapshots obtained before are void afterwards.
func (c *Cache) Tidy(history ...string) error {
	return c.Write(func(w *snapshot.Writer) error {
		var atHand []string
		for _, name := range c.Index.Notes() {
			switch f := readNote(c.Index, name); {
			case f.abandoned():
				c.Index.RemoveNote(name)
			case strings.HasSuffix(name, historyNote):
				history = append(history, f.keys...)
			default:
				atHand = append(atHand, f.keys...)
			}
		}
		return w.Tidy(atHand, history)
	})
}

// RemoveAbandoned removes from root the indexes whose every checkout is gone, and
// those that no bd-explore of their format has written for a month.
func RemoveAbandoned(root string) {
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
		if strings.HasPrefix(entry.Name(), indexPrefix()) {
			notes = ix.Notes()
		}
		used := slices.ContainsFunc(notes, func(name string) bool { return !readNote(ix, name).abandoned() })
		if !used && (len(notes) > 0 || time.Since(info.ModTime()) > month) {
			_ = os.RemoveAll(dir)
		}
	}
}
