package snapshot

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"os"
	"slices"

	"github.com/RoaringBitmap/roaring"
	"github.com/blugelabs/bluge/index"
	segmentapi "github.com/blugelabs/bluge_segment_api"

	"bd-explore/internal/checked"
)

// appender adds segments to a generation through Bluge's index writer, and is
// the index.Directory of that writer. Readers see none of them before commit.
// Its user holds the lock.
type appender struct {
	*directory
	// replaced holds the segments that the new ones stand in for.
	replaced []*segment
	writer   *index.Writer
	// added holds the segments that are written, and newList the list that has them.
	added   []*segment
	newList string
	// refused is the disk's first error, which Bluge would retry without end.
	refused error
	// failed is why segments are no longer saved.
	failed error
}

// add saves a segment and returns it as read from its file. If the disk fails it
// returns a copy in memory, and commit says why. built is not used afterwards.
func (a *appender) add(built *segment) *segment {
	if a.failed == nil {
		a.failed = a.submit(built)
	}
	if a.failed != nil {
		a.stop()
		return built.clone()
	}
	return a.added[len(a.added)-1]
}

func (a *appender) submit(built *segment) (err error) {
	batch := index.NewBatch()
	batch.Insert(wrapped{built})
	if a.writer == nil {
		for _, s := range a.replaced {
			batch.Delete(wholeSegment{s})
		}
		a.writer, err = index.OpenWriter(a.config(a))
		if err != nil {
			return err
		}
	}
	return a.writer.Batch(batch)
}

// stop ends Bluge's goroutines.
func (a *appender) stop() {
	if a.writer != nil {
		_ = a.writer.Close()
		a.writer = nil
	}
}

// commit shows readers the segments that were added. If it fails it removes
// their files, so that a full disk gets its room back; their mappings stay.
func (a *appender) commit() error {
	a.stop()
	if a.failed == nil && len(a.added) > 0 {
		a.failed = checked.Write(a.itemPath(index.ItemKindSnapshot, listEpoch), []byte(a.newList))
	}
	if a.failed != nil {
		for _, s := range a.added {
			_ = os.Remove(a.itemPath(index.ItemKindSegment, s.id))
		}
		return cmp.Or(a.refused, a.failed)
	}
	a.list = cmp.Or(a.newList, a.list)
	a.added = nil
	return nil
}

// Setup makes the directory, which Bluge lists to choose an id.
func (a *appender) Setup(readOnly bool) error { return a.FileSystemDirectory.Setup(readOnly) }

// Persist runs on a goroutine of Bluge's. It writes a segment, and holds a list
// back for commit.
func (a *appender) Persist(kind string, id uint64, item index.WriterTo, _ chan struct{}) error {
	if kind == index.ItemKindSnapshot {
		var file bytes.Buffer
		if _, err := item.WriteTo(&file, nil); err != nil {
			return err
		}
		a.newList = string(file.Bytes()[:file.Len()-crc32.Size])
		return nil
	}
	if a.refused == nil {
		a.refused = a.writeSegment(id, item.(*segment))
	}
	return a.refused
}

func (a *appender) writeSegment(id uint64, built *segment) error {
	// A large segment is synced, because readers will trust it by its seal.
	if err := checked.Replace(a.itemPath(index.ItemKindSegment, id), built.data, built.large()); err != nil {
		return err
	}
	if built.large() {
		a.seals = append(a.seals, a.stamp(id))
	}
	if caught := catch(func() { a.added = append(a.added, a.load(id)) }); caught != nil {
		return caught
	}
	return nil
}

// Remove leaves files to Writer.sweep, since readers need them until commit.
func (a *appender) Remove(string, uint64) error { return nil }

// Lock does nothing, for Index.lock is held. Bluge's would sync a file.
func (a *appender) Lock() error { return nil }

// Unlock does nothing.
func (a *appender) Unlock() error { return nil }

// Stats is empty, so that Bluge never waits for a merge.
func (a *appender) Stats() (files, size uint64) { return 0, 0 }

// wrapped takes a finished segment through a batch, as its one document.
type wrapped struct{ segment *segment }

func (wrapped) Analyze()                        {}
func (wrapped) EachField(segmentapi.VisitField) {}

// unwrap is how our segment plugin makes a segment of a batch.
func unwrap(batch []segmentapi.Document, _ func(string, int) float32) (segmentapi.Segment, uint64, error) {
	return batch[0].(wrapped).segment, 0, nil
}

// wholeSegment is the term by which a batch deletes all versions of a segment.
type wholeSegment struct{ segment *segment }

func (wholeSegment) Field() string { return "" }
func (wholeSegment) Term() []byte  { return nil }

// DocsMatchingTerms tells Bluge which rows a batch deletes.
func (s *segment) DocsMatchingTerms(terms []segmentapi.Term) (*roaring.Bitmap, error) {
	rows := roaring.New()
	if slices.Contains(terms, segmentapi.Term(wholeSegment{s})) {
		rows.AddRange(0, uint64(s.count))
	}
	return rows, nil
}
