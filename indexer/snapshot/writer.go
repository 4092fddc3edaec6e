package snapshot

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/export"
)

// Writer adds snapshots to an index.
type Writer struct {
	ix *Index
	// known numbers every line, by its hash.
	known map[uint64]Doc
	pool  pool
	// drafts wait for the segments that hold their lines.
	drafts []keyedDraft
	// Analysed counts the lines that were new to the index.
	Analysed int
}

type keyedDraft struct {
	key   string
	draft *Draft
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
		if ix.unsaved = err; err == nil {
			defer unlock()
			ix.refresh()
		}
	}
	w := &Writer{ix: ix}
	defer w.pool.close()
	// What f read before it failed is numbered already, and is worth keeping.
	return errors.Join(f(w), w.Flush())
}

// Read takes in an export of the given size, and starts on the lines that are
// new. expected is how many bytes of new lines this Writer may meet in all.
func (w *Writer) Read(r io.Reader, size, expected int64) (*Draft, error) {
	if w.known == nil {
		w.known = make(map[uint64]Doc, w.ix.count())
		for _, seg := range w.ix.segments {
			for row := range int(seg.open().count) {
				w.known[seg.number(colHash, row)] = seg.base + Doc(row)
			}
		}
		w.start(expected)
	}
	draft := &Draft{}
	err := export.Lines(r, size, func(number int, line []byte) error {
		hash := xxhash.Sum64(line)
		doc, ok := w.known[hash]
		if !ok {
			doc = w.pool.add(line)
			w.known[hash] = doc
			w.Analysed++
		}
		draft.lines = append(draft.lines, draftLine{doc, uint32(number)})
		return nil
	})
	return draft, err
}

func (w *Writer) start(expected int64) {
	dir := ""
	if w.ix.unsaved == nil {
		dir = w.ix.path(w.ix.generation)
	}
	w.pool.start(dir, w.ix.count(), expected)
}

// Keep makes draft the snapshot of key, from the next Flush on.
func (w *Writer) Keep(key string, draft *Draft) { w.drafts = append(w.drafts, keyedDraft{key, draft}) }

// Checkpoint flushes if enough has been read since the last time, which bounds
// both the memory of a long run and what an interruption loses.
func (w *Writer) Checkpoint() error {
	const maxLines = 1 << 20
	lines := 0
	for _, d := range w.drafts {
		lines += len(d.draft.lines)
	}
	if len(w.pool.jobs) < cap(w.pool.idle) && lines < maxLines {
		return nil
	}
	return w.Flush()
}

// Flush publishes all that has been read.
func (w *Writer) Flush() error {
	ix := w.ix
	built, err := w.pool.finish()
	if err != nil {
		return err
	}
	if len(built) > 0 || ix.published == nil && len(w.drafts) > 0 {
		ix.segments = append(ix.segments, built...)
		ix.tidied = cmp.Or(ix.tidied, ix.count())
		ix.save(func() error { return w.pool.unsaved })
		ix.save(ix.publish)
		for _, seg := range built {
			if ix.unsaved != nil && seg.path != "" {
				_ = os.Remove(seg.open().path) // a disk that is full gets its room back; the mapping stays
			}
		}
	}
	for _, d := range w.drafts {
		r := d.draft.resolve(ix.segments)
		ix.save(func() error { return ix.writeRecord(d.key, r) })
		if ix.unsaved != nil || len(w.drafts) == 1 {
			ix.snapshots[d.key] = &Snapshot{key: d.key, record: r, rows: cursor{segments: ix.segments}}
		}
	}
	w.drafts = nil
	return nil
}

// SetPart replaces a part. It must not hold a Doc that is waiting for Flush.
func (w *Writer) SetPart(name string, data []byte) {
	ix := w.ix
	ix.save(func() error { return writeChecked(ix.path(ix.generation, name+partSuffix), ix.bind(ix.saved, data)) })
	if ix.unsaved != nil {
		ix.parts[name] = data
	}
}

// save writes to the disk, unless that has failed before.
func (ix *Index) save(write func() error) {
	if ix.unsaved == nil {
		ix.unsaved = write()
	}
}

func (ix *Index) writeRecord(key string, r *record) error {
	return writeChecked(ix.path(ix.generation, key+recordSuffix), ix.bind(r.count(), r.encode()))
}

// publish writes the manifest. A new generation's also ends the old one.
func (ix *Index) publish() error {
	data := ix.encode()
	if err := writeChecked(ix.path(manifestName), data); err != nil {
		return err
	}
	if decodeManifest(ix.dir, ix.published).generation != ix.generation {
		ix.removeOtherGenerations()
	}
	ix.published, ix.saved = data, ix.count()
	return nil
}
