package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/blugelabs/bluge/index"

	"bd-explore/internal/checked"
)

// sweep removes the segments that are not listed, the snapshots that are not in
// manifests, and what a writer that was killed has left.
func (w *Writer) sweep(manifests map[string]*manifest) {
	ix := w.ix
	ix.removeGenerationsBut(ix.name)
	w.sweepSegments()
	removeIn(ix.path(ix.name, manifestsName), func(entry fs.DirEntry) bool {
		return manifests[strings.TrimSuffix(entry.Name(), manifestSuffix)] == nil
	})
	// The caller's files are written without the lock, so a temporary file may be in use.
	removeIn(ix.dir, func(entry fs.DirEntry) bool {
		if !isTemp(entry) {
			return false
		}
		info, err := entry.Info()
		return err == nil && time.Since(info.ModTime()) > time.Minute
	})
}

// sweepSegments removes those that are not listed, or were never finished.
func (w *Writer) sweepSegments() {
	ix := w.ix
	listed := map[string]bool{}
	for _, s := range ix.segments {
		listed[itemName(index.ItemKindSegment, s.id)] = true
	}
	left := removeIn(ix.path(ix.name), func(entry fs.DirEntry) bool {
		return isTemp(entry) || filepath.Ext(entry.Name()) == index.ItemKindSegment && !listed[entry.Name()]
	})
	ix.leftovers = append(ix.leftovers, left...)
}

func isTemp(entry fs.DirEntry) bool {
	matches, _ := filepath.Match(checked.TempPattern, entry.Name())
	return matches
}

func (ix *Index) removeGenerationsBut(name string) {
	left := removeIn(ix.dir, func(entry fs.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), generationPrefix) && entry.Name() != name
	})
	ix.leftovers = append(ix.leftovers, left...)
}

// removeIn removes the chosen entries of dir, and returns those that cannot go
// yet, such as a segment that a reader on Windows has mapped. A later sweep finds them.
func removeIn(dir string, chosen func(fs.DirEntry) bool) (left []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if chosen(entry) && os.RemoveAll(path) != nil {
			left = append(left, path)
		}
	}
	return left
}

// Clear throws the whole index away, with the caller's own files, waiting for
// any writer. Docs and snapshots obtained before are void afterwards. An index
// that cannot be removed is ignored from then on.
func (ix *Index) Clear() { ix.clear(true) }

// Purge is Clear, except that it does nothing and returns false if another
// process is writing.
func (ix *Index) Purge() bool { return ix.clear(false) }

func (ix *Index) clear(wait bool) bool {
	unlock, err := ix.lock(wait)
	if errors.Is(err, ErrBusy) {
		return false
	}
	ix.Close() // first, for Windows will not remove a mapped segment
	if err == nil {
		defer unlock()
		_ = os.Remove(ix.path(currentName)) // first, so that no reader finds it naming nothing
		// A lock that lost its file would exclude no one.
		removeIn(ix.dir, func(entry fs.DirEntry) bool {
			return entry.Name() != lockName && filepath.Ext(entry.Name()) != TurnSuffix
		})
	}
	if ix.read(currentName) != nil {
		ix.dir = ""
	}
	ix.reopen(published{})
	return true
}
