package snapshot

import (
	"os"
	"strings"

	"bd-explore/internal/checked"
)

// Notes lists the names of the notes.
func (ix *Index) Notes() (names []string) {
	entries, _ := os.ReadDir(ix.dir)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), noteSuffix); ok {
			names = append(names, name)
		}
	}
	return names
}

// RemoveNote removes a note, if it can.
func (ix *Index) RemoveNote(name string) { _ = os.Remove(ix.path(name + noteSuffix)) }

// Note returns the note of that name, or nil.
func (ix *Index) Note(name string) []byte { return ix.read(name + noteSuffix) }

// SetNote replaces a note. It takes no lock: the last writer wins.
func (ix *Index) SetNote(name string, data []byte) error {
	if ix.dir == "" {
		return errNoDirectory
	}
	return checked.Write(ix.path(name+noteSuffix), data)
}

// DocNote returns the doc note of that name, or nil. Unlike a plain note it may
// hold Docs, and so it is lost when the versions are numbered anew.
func (ix *Index) DocNote(name string) []byte {
	if data, ok := ix.docNotes[name]; ok {
		return data
	}
	return ix.readNumbered(name + docNoteSuffix)
}

// SetDocNote replaces a doc note. It must not hold a Doc that is waiting for Flush.
func (w *Writer) SetDocNote(name string, data []byte) {
	ix := w.ix
	ix.save(func() error { return ix.writeNumbered(name+docNoteSuffix, ix.saved, data) })
	if ix.unsaved != nil {
		ix.docNotes[name] = data
	}
}
