package snapshot

// DocNote returns the doc note of that name, or nil. It may hold Docs, and so it
// is lost when the versions are numbered anew.
func (ix *Index) DocNote(name string) []byte {
	if data, ok := ix.docNotes[name]; ok {
		return data
	}
	return ix.readNumbered(name + docNoteSuffix)
}

// SetDocNote replaces a doc note. It must not hold a Doc that is waiting for Flush.
func (w *Writer) SetDocNote(name string, data []byte) {
	ix := w.ix
	w.save(func() error { return ix.writeNumbered(name+docNoteSuffix, ix.saved, data) })
	if ix.unsaved != nil {
		ix.docNotes[name] = data
	}
}
