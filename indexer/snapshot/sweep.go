package snapshot

import (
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
		case partSuffix:
			return false
		case recordSuffix:
			return records[strings.TrimSuffix(name, recordSuffix)] == nil
		}
		return !slices.ContainsFunc(ix.segments, func(s *segment) bool { return filepath.Base(s.path) == name })
	})
	// Notes are written without the lock, so a temporary file may be in use.
	removeIn(ix.dir, func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return filepath.Ext(entry.Name()) == tempSuffix && err == nil && time.Since(info.ModTime()) > time.Minute
	})
}

func (ix *Index) removeOtherGenerations() {
	removeIn(ix.dir, func(entry fs.DirEntry) bool { return entry.IsDir() && entry.Name() != ix.generation })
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

// Clear throws the whole index away, waiting for any writer. It is called
// outside Use. An index that cannot be removed is ignored from then on.
func (ix *Index) Clear() {
	if unlock, err := ix.lock(true); err == nil {
		_ = os.Remove(ix.path(manifestName)) // first, so that no reader finds it naming nothing
		removeIn(ix.dir, func(entry fs.DirEntry) bool { return entry.Name() != lockName })
		unlock()
	}
	if ix.readManifest() != nil {
		ix.dir = ""
	}
	ix.Close()
}
