package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	segmentapi "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"

	"bd-explore/internal/checked"
)

// A segment is a file of ice, Bluge's format, which finds its parts from the end
// and so ignores what comes before them. There we keep, in little-endian order:
//
//	the first Doc, the segment's weight, and the end of each section: 8 bytes each
//	the sections, most of which are columns with a row for each version
type section int

const (
	// Eight bytes a row.
	colHash       section = iota // of the line
	colDigest                    // bead.Digest
	colTextDigest                // record.Record.Digest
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
	// Lines are compressed one by one, so that each can be read alone, against a
	// dictionary of sample lines, so that they still shrink by half.
	secDictionary
	colLineEnds
	colLines
	numSections
)

const headerSize = 8 * (2 + int(numSections))

// segment holds the versions base to base+count.
type segment struct {
	// Segment is data as ice reads it.
	segmentapi.Segment
	data        []byte
	base, count Doc
	// weight is what weigh gives for all its rows.
	weight     uint64
	sections   [numSections][]byte
	dictionary *s2.Dict
	// terms is set by the first look-up. ice reuses list and iterator.
	terms    segmentapi.Dictionary
	list     segmentapi.PostingsList
	iterator segmentapi.PostingsIterator

	// These are set if the segment has a file.
	id      uint64
	mapping *segmentapi.Data
	closer  io.Closer
	// seal is the stamp that a large segment's file had when it was loaded.
	seal string
	// unchecked is set until the file is known to be intact.
	unchecked bool
}

// writeHeader starts a segment's file with the given sections.
func writeHeader(file *bytes.Buffer, base, count Doc, sections *[numSections][]byte) {
	header := binary.LittleEndian.AppendUint64(nil, uint64(base))
	header = binary.LittleEndian.AppendUint64(header, weigh(sections[colHash], base, count))
	end := headerSize
	for _, content := range sections {
		end += len(content)
		header = binary.LittleEndian.AppendUint64(header, uint64(end))
	}
	file.Write(header)
	for _, content := range sections {
		file.Write(content)
	}
}

// segmentOf returns a segment that has no file, and shares data.
func segmentOf(data []byte) *segment {
	s := &segment{data: data}
	s.parse()
	return s
}

func (s *segment) clone() *segment { return segmentOf(bytes.Clone(s.data)) }

// parse finds the parts of data.
func (s *segment) parse() {
	s.Segment = must(ice.Load(segmentapi.NewDataBytes(s.data)))
	s.count = Doc(s.Count())
	s.base = Doc(binary.LittleEndian.Uint64(s.data))
	s.weight = binary.LittleEndian.Uint64(s.data[8:])
	start := uint64(headerSize)
	for i := range s.sections {
		end := binary.LittleEndian.Uint64(s.data[16+8*i:])
		s.sections[i] = s.data[start:end]
		start = end
	}
	s.dictionary = s2.NewDict(s.sections[secDictionary])
}

// checked returns the segment once it is fit to be read. The first call must
// not run beside another.
func (s *segment) checked() *segment {
	if s.unchecked {
		s.check()
		s.unchecked = false
	}
	return s
}

func (s *segment) check() {
	if checked.Unseal(s.data) == nil {
		panic(damage{fmt.Errorf("segment %x fails its checksum", s.id)})
	}
}

func (s *segment) end() Doc { return s.base + s.count }

func (s *segment) large() bool { return len(s.data) >= largeSegment }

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
		panic(damage{errors.New("a line does not match its hash")})
	}
	return line
}
