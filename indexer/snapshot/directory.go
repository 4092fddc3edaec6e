package snapshot

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"

	"github.com/blevesearch/mmap-go"
	"github.com/blugelabs/bluge/index"
	"github.com/blugelabs/bluge/index/lock"
	"github.com/blugelabs/bluge/index/mergeplan"
	segmentapi "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"

	"bd-explore/internal/checked"
	"bd-explore/internal/stamp"
)

// largeSegment is the size from which a checksum would cost a question too much.
const largeSegment = 1 << 20

// listEpoch numbers the file that lists the segments, which Bluge calls a
// snapshot. Bluge would write one for each change, and fall back on an older one
// that it can load. We keep one, and replace it in one step.
const listEpoch = 1

// directory is a generation's files as Bluge's index sees them. It differs from
// Bluge's own in that damage never goes unnoticed.
type directory struct {
	*index.FileSystemDirectory
	path string
	// list is the list of segments without its checksum, or "" if there is none.
	list string
	// seals are the stamps of large segments that are known to be intact.
	seals []string
	// loaded holds the segments that have been mapped, listed or not.
	loaded []*segment
}

func newDirectory(path string) *directory {
	d := &directory{FileSystemDirectory: index.NewFileSystemDirectory(path), path: path}
	d.SetLoadMMapFunc(mapAndClose)
	return d
}

// mapAndClose maps a segment. Bluge would keep a descriptor open for each.
func mapAndClose(f lock.LockedFile) (*segmentapi.Data, io.Closer, error) {
	defer f.Close()
	memory, err := mmap.Map(f.File(), mmap.RDONLY, 0)
	return segmentapi.NewDataBytes(memory), &mapped{memory}, err
}

type mapped struct{ memory mmap.MMap }

func (m *mapped) Close() error { return m.memory.Unmap() }

// itemName is Bluge's name for a file.
func itemName(kind string, id uint64) string { return fmt.Sprintf("%012x%s", id, kind) }

func (d *directory) itemPath(kind string, id uint64) string {
	return filepath.Join(d.path, itemName(kind, id))
}

// config sets Bluge up to work on files, which is d or a wrapper of it.
func (d *directory) config(files index.Directory) index.Config {
	config := index.DefaultConfigWithDirectory(func() index.Directory { return files })
	config.NumAnalysisWorkers = 1
	config.AsyncError = func(error) {} // Batch returns the same errors
	// A merge of Bluge's would number the versions anew. Tidy merges instead.
	config.MergePlanOptions.CalcBudget = func(int64, int64, *mergeplan.Options) int { return math.MaxInt32 }
	return config.WithSegmentPlugin(&index.SegmentPlugin{
		Type:    ice.Type,
		Version: ice.Version,
		New:     unwrap,
		Load: func(data *segmentapi.Data) (segmentapi.Segment, error) {
			i := slices.IndexFunc(d.loaded, func(s *segment) bool { return s.mapping == data })
			return d.loaded[i], nil
		},
	})
}

// open returns the listed segments.
func (d *directory) open() segmentList {
	if d.list == "" {
		return nil
	}
	reader, err := index.OpenReader(d.config(d))
	if err != nil {
		panic(damage{err})
	}
	defer reader.Close()
	var segments []*segment
	for _, listed := range reader.Segments() {
		segments = append(segments, d.segment(listed.ID()))
	}
	return inOrder(segments)
}

// Setup does nothing, for writing a file makes its directory.
func (d *directory) Setup(bool) error { return nil }

// List offers no list of segments but the one that was read.
func (d *directory) List(kind string) ([]uint64, error) {
	switch {
	case kind == index.ItemKindSegment:
		return d.FileSystemDirectory.List(kind)
	case d.list == "":
		return nil, nil
	}
	return []uint64{listEpoch}, nil
}

// Load panics if a segment cannot be loaded, since Bluge would only log an error.
// Segments stay mapped until close.
func (d *directory) Load(kind string, id uint64) (*segmentapi.Data, io.Closer, error) {
	if kind == index.ItemKindSnapshot {
		return segmentapi.NewDataBytes(checked.Seal([]byte(d.list))), nil, nil
	}
	return d.segment(id).mapping, nil, nil
}

// segment returns the segment of that id, which it loads the first time.
func (d *directory) segment(id uint64) *segment {
	for _, s := range slices.Backward(d.loaded) {
		if s.id == id {
			return s
		}
	}
	return d.load(id)
}

// load maps a segment. Its checksum waits for its first use, which for most of a
// history never comes. Until then damage can only make parse panic, or give a
// numbering that no snapshot has.
func (d *directory) load(id uint64) *segment {
	mapping, closer, err := d.FileSystemDirectory.Load(index.ItemKindSegment, id)
	if err != nil {
		panic(damage{err})
	}
	s := &segment{id: id, mapping: mapping, closer: closer, data: must(mapping.Read(0, mapping.Len()))}
	d.loaded = append(d.loaded, s)
	if s.large() {
		s.seal = d.stamp(id)
	}
	s.unchecked = !slices.Contains(d.seals, s.seal)
	s.parse()
	return s
}

func (d *directory) stamp(id uint64) string {
	current, _ := stamp.Of(d.itemPath(index.ItemKindSegment, id))
	return current.String()
}

func (d *directory) close() {
	for _, s := range d.loaded {
		_ = s.closer.Close()
	}
	d.loaded = nil
}
