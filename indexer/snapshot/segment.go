package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"sort"

	seg "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
	"github.com/cespare/xxhash/v2"
	"github.com/edsrzf/mmap-go"
	"github.com/klauspost/compress/s2"

	"bd-explore/internal/stamp"
)

// A segment file is these sections in order, then the end of each as 8 bytes.
// All numbers are little-endian.
//
// The terms are a segment of ice, Bluge's format. Bluge's index keeps one mutable
// set of documents, where we need one for each commit, so we use its segments
// directly. The rest are columns with a row for each version.
type section int

const (
	// Eight bytes a row.
	colHash       section = iota // of the line
	colDigest                    // bead.Digest
	colTextDigest                // bead.TextDigest
	colCreated                   // Unix nanoseconds, 0 if unknown
	colUpdated
	colClosed
	colShape // a Shape
	// Four bytes a row.
	colTitleHash // of analysis.TitleKey
	// Rows of any length: each section of values follows one that holds where
	// each value ends, in four bytes.
	colIDEnds
	colIDs
	colCardEnds
	colCards // see card.go
	secTerms
	// Lines are compressed one by one, so that each can be read alone, against a
	// dictionary of sample lines, so that they still shrink by half.
	secDictionary
	colLineEnds
	colLines
	numSections
)

// termsField is the one field of ice that we use. See posting.go.
const termsField = "t"

// largeSegment is the size from which a checksum would cost a query too much.
const largeSegment = 1 << 20

// segment holds the versions base to base+count.
type segment struct {
	path        string
	base, count Doc
	size        int
	sum         uint32
	// weight is what weigh gives for all its rows.
	weight uint64
	// stamp is that of the file when it last matched sum.
	stamp string

	// data is set by open, or from the start if the segment has no file.
	data       []byte
	mapping    mmap.MMap
	sections   [numSections][]byte
	dictionary *s2.Dict
	terms      seg.Dictionary
	// The last list and iterator, for ice to reuse.
	list     seg.PostingsList
	iterator seg.PostingsIterator
}

func (s *segment) end() Doc { return s.base + s.count }

// locate returns the opened segment that holds doc, and doc's row in it.
func locate(segments []*segment, doc Doc) (*segment, int) {
	s := segments[sort.Search(len(segments), func(i int) bool { return segments[i].end() > doc })]
	return s.open(), int(doc - s.base)
}

// open makes the segment ready to be read, and returns it.
func (s *segment) open() *segment {
	if s.terms != nil {
		return s
	}
	if s.data == nil {
		s.data = must(s.load())
	}
	ends, start := s.data[len(s.data)-8*int(numSections):], uint64(0)
	for i := range s.sections {
		end := binary.LittleEndian.Uint64(ends[8*i:])
		s.sections[i], start = s.data[start:end], end
	}
	s.dictionary = s2.NewDict(s.sections[secDictionary])
	s.terms = must(must(ice.Load(seg.NewDataBytes(s.sections[secTerms]))).Dictionary(termsField))
	return s
}

func (s *segment) load() ([]byte, error) {
	f, err := os.Open(s.path)
	if err != nil {
		return nil, err
	}
	s.mapping, err = mmap.Map(f, mmap.RDONLY, 0)
	if err = errors.Join(err, f.Close()); err != nil {
		return nil, err
	}
	if len(s.mapping) != s.size || !s.sealed() && checksum(s.mapping) != s.sum {
		return nil, fmt.Errorf("%s is damaged", s.path)
	}
	return s.mapping, nil
}

// sealed reports whether the file can be trusted without its checksum.
func (s *segment) sealed() bool { return s.size >= largeSegment && s.stamp == s.currentStamp() }

func (s *segment) currentStamp() string {
	current, _ := stamp.Of(s.path)
	return current.String()
}

// save gives the segment a file that holds data.
func (s *segment) save(path string, data []byte) error {
	if err := replace(path, data, s.size >= largeSegment); err != nil {
		return err
	}
	s.path, s.sum = path, checksum(data)
	s.stamp = s.currentStamp()
	return nil
}

// close unmaps the file, if there is one. The segment can be opened again.
func (s *segment) close() {
	if s.mapping != nil {
		_ = s.mapping.Unmap()
		*s = segment{path: s.path, base: s.base, count: s.count, size: s.size, sum: s.sum, weight: s.weight, stamp: s.stamp}
	}
}

// number reads a row of an eight-byte column.
func (s *segment) number(column section, row int) uint64 {
	return binary.LittleEndian.Uint64(s.sections[column][8*row:])
}

// word reads a row of a four-byte column.
func (s *segment) word(column section, row int) uint32 {
	return binary.LittleEndian.Uint32(s.sections[column][4*row:])
}

// value reads a row of any length. It is mapped memory.
func (s *segment) value(column section, row int) []byte {
	start := uint32(0)
	if row > 0 {
		start = s.word(column-1, row-1)
	}
	return s.sections[column][start:s.word(column-1, row)]
}

func (s *segment) shape(row int) Shape { return Shape(s.number(colShape, row)) }

// line returns a version's line, in buffer if that is large enough.
func (s *segment) line(row int, buffer []byte) []byte {
	decode := s2.Decode
	if s.dictionary != nil {
		decode = s.dictionary.Decode
	}
	line := must(decode(buffer[:cap(buffer)], s.value(colLines, row)))
	if xxhash.Sum64(line) != s.number(colHash, row) {
		panic(s.path + " holds a damaged line")
	}
	return line
}
