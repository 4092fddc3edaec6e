package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// sweep removes the files that neither the manifest nor records names.
func (ix *Index) sweep(records map[string]*record) {
	ix.removeOtherGenerations()
	removeIn(ix.path(ix.generation), func(entry fs.DirEntry) bool {
		name := entry.Name()
		switch filepath.Ext(name) {
		case docNoteSuffix:
			return false
		case recordSuffix:
			return records[strings.TrimSuffix(name, recordSuffix)] == nil
		}
		return !slices.ContainsFunc(ix.segments, func(s *segment) bool { return filepath.Base(s.path) == name })
	})
	// Notes are written without the lock, so a temporary file may be in use.
	removeIn(ix.dir, func(entry fs.DirEntry) bool {
		if ours, _ := filepath.Match(tempPattern, entry.Name()); !ours {
			return false
		}
		info, err := entry.Info()
		return err == nil && time.Since(info.ModTime()) > time.Minute
	})
}

func (ix *Index) removeOtherGenerations() {
	removeIn(ix.dir, func(entry fs.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), generationPrefix) && entry.Name() != ix.generation
	})
}

// removeIn removes the chosen entries of dir. What cannot go now, such as a file
// that a reader on Windows has open, goes next time.
func removeIn(dir string, chosen func(fs.DirEntry) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if chosen(entry) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// Clear throws the whole index away, with the caller's own files, waiting for
// any writer. It is called outside Use. An index that cannot be removed is
// ignored from then on.
func (ix *Index) Clear() { ix.clear(true) }

// Purge is Clear, except that it does nothing and returns false if another
// process is writing.
func (ix *Index) Purge() bool { return ix.clear(false) }

func (ix *Index) clear(wait bool) bool {
	unlock, err := ix.lock(wait)
	if errors.Is(err, ErrBusy) {
		return false
	}
	if err == nil {
		_ = os.Remove(ix.path(manifestName)) // first, so that no reader finds it naming nothing
		// A lock that lost its file would exclude no one.
		removeIn(ix.dir, func(entry fs.DirEntry) bool {
			return entry.Name() != lockName && filepath.Ext(entry.Name()) != turnSuffix
		})
		defer unlock()
	}
	if ix.readManifest() != nil {
		ix.dir = ""
	}
	ix.Close()
	return true
}
