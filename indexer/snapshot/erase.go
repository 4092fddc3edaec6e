package snapshot

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A version that no source has any more is erased where it stands, so that the others
// keep their numbers and only its own segment is built again:
//
//	segments   [a b c] [d e] [f]      erasing e gives      [a b c] [d -] [f]
//
// The numbering is another afterwards, which makes every process that may hold the
// version start again. The files that do not hold it are given the new numbering.

// erasedLine takes the place of an erased version. It is no record, so it has no terms.
const erasedLine = "-"

// pinnedName is the doc note of the versions that Erase spares.
const pinnedName = "pinned"

// Pin spares some versions from Erase, until they are numbered anew. A doc note
// may hold no others. None of them may be waiting for Flush.
func (w *Writer) Pin(docs Docs) {
	if w.ix.unsaved != nil {
		return
	}
	if pinned, isListed := w.pinned(); !isListed || !docs.Without(pinned).IsEmpty() {
		w.SetDocNote(pinnedName, Union(pinned, docs).Encode())
	}
}

// pinned returns the pinned versions. If their list is lost, the doc notes go too.
func (w *Writer) pinned() (docs Docs, isListed bool) {
	list := w.ix.DocNote(pinnedName)
	if list == nil {
		removeIn(w.ix.path(w.ix.name), func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) == docNoteSuffix })
	}
	return DecodeDocs(list), list != nil
}

// Erase takes out of the index every version that is neither pinned nor in the snapshot
// of one of keys, with the snapshots that hold one. It flushes first.
// Snapshots obtained before are void afterwards.
func (w *Writer) Erase(keys []string) error {
	ix := w.ix
	w.Flush()
	if ix.unsaved != nil || ix.published.current == "" {
		return nil
	}
	doomed := w.doomed(keys)
	if doomed.IsEmpty() {
		return nil
	}
	w.reset()
	clear(ix.snapshots)
	files := w.filesPast(doomed)
	ix.unsaved = w.replaceSegments(doomed)
	for _, f := range files {
		w.save(func() error { return ix.writeNumbered(f.name, f.count, f.data) })
	}
	if ix.unsaved == nil {
		w.sweepSegments()
	}
	return ix.unsaved
}

// doomed returns the versions that Erase has yet to erase.
func (w *Writer) doomed(keys []string) Docs {
	erased := xxhash.Sum64String(erasedLine)
	rows := cursor{segments: w.ix.segments}
	pinned, _ := w.pinned()
	var loose []Doc
	for doc := range docsBetween(0, w.ix.segments.count()).Without(pinned).All() {
		if seg, row := rows.at(doc); seg.number(colHash, row) != erased {
			loose = append(loose, doc)
		}
	}
	doomed := DocsOf(loose...)
	for _, key := range keys {
		if m := w.ix.readManifest(key); m != nil {
			doomed = doomed.Without(m.docs)
		}
	}
	return doomed
}

// numberedFile is what writeNumbered is given.
type numberedFile struct {
	name  string
	count Doc
	data  []byte
}

// filesPast returns the doc notes and snapshots whose numbering covers a doomed version,
// the newest first. A snapshot that holds one is removed instead.
func (w *Writer) filesPast(doomed Docs) (files []numberedFile) {
	ix := w.ix
	notes, _ := os.ReadDir(ix.path(ix.name))
	for _, entry := range notes {
		if filepath.Ext(entry.Name()) != docNoteSuffix {
			continue
		}
		if data := ix.readNumbered(entry.Name()); data != nil {
			files = append(files, numberedFile{entry.Name(), ix.segments.count(), data})
		}
	}
	first := slices.Min(slices.Collect(doomed.All()))
	removeIn(ix.path(ix.name, manifestsName), func(entry fs.DirEntry) bool {
		name := filepath.Join(manifestsName, entry.Name())
		data := ix.readNumbered(name)
		m, err := decodeManifest(data)
		if err != nil || doomed.Without(m.docs).Len() < doomed.Len() {
			return true
		}
		if m.docs.span() > first {
			files = append(files, numberedFile{name, m.docs.span(), data})
		}
		return false
	})
	slices.SortStableFunc(files, func(a, b numberedFile) int { return cmp.Compare(b.count, a.count) })
	return files
}

// replaceSegments builds again those that have doomed versions, and publishes them in one step.
func (w *Writer) replaceSegments(doomed Docs) error {
	ix := w.ix
	saver := &appender{directory: ix.files}
	var segments []*segment
	for _, seg := range ix.segments {
		if doomed.touches(seg) {
			saver.replaced = append(saver.replaced, seg)
		} else {
			segments = append(segments, seg)
		}
	}
	for _, seg := range saver.replaced {
		built, _ := rebuild(nil, seg.base, []*segment{seg}, docsBetween(seg.base, seg.end()), doomed) // only saving can fail
		for _, b := range built {
			segments = append(segments, saver.add(b))
		}
	}
	if err := saver.commit(); err != nil {
		return err
	}
	ix.segments = inOrder(segments)
	return ix.publish()
}
