package snapshot

import (
	"cmp"
	"errors"
	"io"
	"maps"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/export"
)

// Writer adds snapshots to an index.
type Writer struct {
	ix *Index
	// known has the number of each new line, by its hash, and after maxSearches that of every line.
	known    map[uint64]Doc
	searches int
	// guess is the number that the next line probably has, and rows finds its version.
	guess Doc
	rows  cursor
	// pipeline is nil until a line is new.
	pipeline *pipeline
	// expected is how many bytes of new lines may come, or 0 if that is unknown.
	expected int64
	// pending holds the snapshots that wait for the segments with their lines.
	pending []pendingSnapshot
	// pendingMemory is about how many bytes they take.
	pendingMemory int
	// Analysed counts the lines that were new to the index.
	Analysed int
}

type pendingSnapshot struct {
	key string
	// manifest is called once the segments have all its lines.
	manifest func(segmentList) *manifest
}

// Mode says how hard a Writer tries to get its work onto the disk.
type Mode int

// The modes.
const (
	// Hurry saves unless another process is writing.
	Hurry Mode = iota
	// Wait waits for that process.
	Wait
	// Unsaved leaves the disk alone.
	Unsaved
)

// Write calls f with a Writer and then flushes it. Without the lock, or once the
// disk fails, the work goes on in memory, and Index.Unsaved says why.
func (ix *Index) Write(mode Mode, f func(*Writer) error) error {
	if mode == Unsaved {
		ix.unsaved = errors.New("it was not to be saved")
	}
	if ix.unsaved == nil {
		unlock, err := ix.lock(mode == Wait)
		ix.unsaved = err
		if err == nil {
			defer unlock()
			ix.refresh()
			ix.locked = true
			defer func() { ix.locked = false }()
		}
	}
	w := &Writer{ix: ix, known: map[uint64]Doc{}}
	defer w.reset()
	err := f(w)
	w.Flush() // what f read before it failed is numbered already, and is worth keeping
	return err
}

// reset forgets how lines are numbered, and ends the work on them.
func (w *Writer) reset() {
	if w.pipeline != nil {
		w.pipeline.close()
	}
	w.pipeline = nil
	w.known = map[uint64]Doc{}
	w.searches = 0
	w.rows = cursor{}
}

// Add returns the number of a line, which is trimmed and has no newline. A line
// that is new is copied and analysed, and can be read after the next Flush.
func (w *Writer) Add(line []byte) Doc {
	hash := xxhash.Sum64(line)
	if doc, found := w.find(hash); found {
		w.guess = doc + 1
		return doc
	}
	if w.pipeline == nil {
		w.pipeline = newPipeline(w.saver(), w.ix.segments.count(), w.expected)
	}
	doc := w.pipeline.add(line)
	w.known[hash] = doc
	w.Analysed++
	return doc
}

// maxSearches is about how many searches of the segments take as long as to make a map of a column.
const maxSearches = 64

// find returns the number of the line with a hash. Most lines follow the same one
// as when they were new, so a small change needs no map of a large index.
func (w *Writer) find(hash uint64) (doc Doc, found bool) {
	if w.guess < w.ix.segments.count() {
		w.rows.segments = w.ix.segments
		if seg, row := w.rows.at(w.guess); seg.number(colHash, row) == hash {
			return w.guess, true
		}
	}
	w.searches++
	if w.searches == maxSearches {
		all := w.ix.segments.byHash()
		maps.Copy(all, w.known)
		w.known = all
	}
	if doc, found = w.known[hash]; found || w.searches >= maxSearches {
		return doc, found
	}
	return w.ix.segments.search(hash)
}

// saver returns what saves new segments, or nil if they are to stay in memory.
func (w *Writer) saver() *appender {
	if w.ix.unsaved != nil {
		return nil
	}
	return &appender{directory: w.ix.files}
}

// Read adds the lines of an export of the given size. expected is how many bytes of new lines
// may come in all, so that they can be shared evenly among the cores.
func (w *Writer) Read(r io.Reader, size, expected int64) (*Draft, error) {
	w.expected = expected
	draft := &Draft{}
	err := export.Lines(r, size, func(number int, line []byte) error {
		draft.lines = append(draft.lines, draftLine{w.Add(line), uint32(number)})
		return nil
	})
	return draft, err
}

// Keep makes draft the snapshot of key, from the next Flush on. A key is fit to
// be a file's name.
func (w *Writer) Keep(key string, draft *Draft) {
	w.pending = append(w.pending, pendingSnapshot{key, draft.resolve})
	w.pendingMemory += 8 * len(draft.lines)
}

// KeepDocs is Keep for versions whose lines are all beads. Several may be of one
// bead.
func (w *Writer) KeepDocs(key string, docs Docs, warnings ...string) {
	w.pending = append(w.pending, pendingSnapshot{key, func(l segmentList) *manifest { return l.manifest(docs, warnings) }})
	w.pendingMemory += docs.memory()
}

// Checkpoint flushes if enough has been added since the last time, which bounds
// both the memory of a long run and what an interruption loses.
func (w *Writer) Checkpoint() {
	const maxPendingMemory = 8 << 20
	if w.pipeline != nil && w.pipeline.builtARound() || w.pendingMemory >= maxPendingMemory {
		w.Flush()
	}
}

// Flush publishes all that has been added and kept. A disk that fails is no
// error here: see Write.
func (w *Writer) Flush() {
	ix := w.ix
	var built []*segment
	if w.pipeline != nil {
		var unsaved error
		built, unsaved = w.pipeline.finish()
		ix.unsaved = cmp.Or(ix.unsaved, unsaved)
	}
	if len(built) == 0 && len(w.pending) == 0 {
		return
	}
	ix.segments = append(ix.segments, built...)
	ix.tidied = cmp.Or(ix.tidied, ix.segments.count())
	w.save(ix.publish)
	for _, p := range w.pending {
		m := p.manifest(ix.segments)
		w.save(func() error { return ix.writeManifest(p.key, m) })
		delete(ix.snapshots, p.key)
		if ix.unsaved != nil || len(w.pending) == 1 {
			ix.snapshots[p.key] = ix.newSnapshot(p.key, m)
		}
	}
	w.pending = nil
	w.pendingMemory = 0
}

// save writes to the disk, unless that has failed before.
func (w *Writer) save(write func() error) {
	if w.ix.unsaved == nil {
		w.ix.unsaved = write()
	}
}
