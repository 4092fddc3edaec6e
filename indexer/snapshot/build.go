package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/export"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

// batch is the lines of one future segment.
type batch struct {
	text []byte
	ends []int
}

func (b *batch) add(line []byte) {
	b.text = append(b.text, line...)
	b.ends = append(b.ends, len(b.text))
}

func (b *batch) line(i int) []byte {
	if i == 0 {
		return b.text[:b.ends[0]]
	}
	return b.text[b.ends[i-1]:b.ends[i]]
}

// dictionary samples the lines evenly. It is nil if they are too few to gain by one.
func (b *batch) dictionary() *s2.Dict {
	const (
		size  = 32 << 10
		piece = 1 << 10
	)
	if len(b.text) < 4*size {
		return nil
	}
	sample := make([]byte, 0, size+piece)
	for i := range size / piece {
		sample = append(sample, b.text[i*(len(b.text)/(size/piece)):][:piece]...)
	}
	return s2.MakeDict(sample, nil)
}

// builder makes segments. It keeps its buffers and its vocabulary from one to
// the next, so it serves one goroutine.
type builder struct {
	decoder  export.Decoder
	analyser analyser
	sections [numSections][]byte
	scratch  []byte
	ice      iceWriter
	// lines is the batch to build.
	lines *batch
	file  bytes.Buffer
}

// exchange gives the builder its next batch, and returns the memory of the last
// as an empty one.
func (u *builder) exchange(next *batch) *batch {
	empty := &batch{}
	if u.lines != nil {
		empty.text = u.lines.text[:0]
		empty.ends = u.lines.ends[:0]
	}
	u.lines = next
	return empty
}

// build returns the segment of its batch, numbered from base. The segment is
// valid until the next call.
func (u *builder) build(base Doc) *segment {
	b := u.lines
	for i := range u.sections {
		u.sections[i] = u.sections[i][:0]
	}
	u.analyser.reset(len(b.text))
	u.sections[colLines] = slices.Grow(u.sections[colLines], len(b.text)*2/3)
	encode := s2.Encode
	if dictionary := b.dictionary(); dictionary != nil {
		encode = dictionary.Encode
		u.sections[secDictionary] = dictionary.Bytes()
	}
	for i := range b.ends {
		line := b.line(i)
		u.addVersion(line)
		u.scratch = slices.Grow(u.scratch[:0], s2.MaxEncodedLen(len(line)))
		compressed := encode(u.scratch[:cap(u.scratch)], line)
		u.addValue(colLines, append(u.sections[colLines], compressed...))
	}

	u.file.Reset()
	u.file.Grow(len(b.text)*9/8 + 1<<10) // a segment is seldom larger, and growing doubles
	writeHeader(&u.file, base, Doc(len(b.ends)), &u.sections)
	if err := u.writeIce(len(b.ends)); err != nil {
		panic(err) // it writes to memory, and the terms are in order
	}
	return segmentOf(u.file.Bytes())
}

func (u *builder) writeIce(rows int) error {
	if err := u.ice.begin(&u.file, rows, len(u.analyser.terms)); err != nil {
		return err
	}
	if err := u.analyser.invert(u.ice.add); err != nil {
		return err
	}
	columns := &segment{sections: u.sections}
	return u.ice.end(func(row int) []byte { return columns.value(colIDs, row) })
}

// version is what the columns hold of a line.
type version struct {
	record *record.Record
	card   bead.Card
	closed time.Time
	digest uint64
	shape  Shape
}

// analyse decodes a line and notes its terms. A line that is no record gives an empty one.
func (u *builder) analyse(line []byte) version {
	defer u.analyser.endDocument()
	if isStored(line) {
		s := decodeStored(line)
		return version{record: s.Record, card: bead.Card{ID: s.ID}, digest: s.origin, shape: recordShape(s.Record, u.analyser.add(s.Record))}
	}
	b, err := u.decoder.Decode(line)
	switch {
	case errors.Is(err, export.ErrConflictMarker):
		return version{record: &record.Record{}, shape: isBroken | isMarker}
	case err != nil:
		return version{record: &record.Record{}, shape: isBroken}
	}
	v := version{record: b.Record(), card: b.Card, closed: b.ClosedAt, digest: b.Digest()}
	v.shape = recordShape(v.record, u.analyser.add(v.record)) | beadShape(b)
	u.analyser.addCard(b)
	if !utf8.Valid(line) {
		v.shape |= isMangled
	}
	return v
}

// addVersion fills one row of every column but the line's.
func (u *builder) addVersion(line []byte) {
	v := u.analyse(line)
	for column, n := range [...]uint64{
		colHash:       xxhash.Sum64(line),
		colDigest:     v.digest,
		colTextDigest: v.record.Digest(),
		colCreated:    nanoseconds(v.card.Created),
		colUpdated:    nanoseconds(v.card.Updated),
		colClosed:     nanoseconds(v.closed),
		colShape:      uint64(v.shape),
	} {
		u.sections[column] = binary.LittleEndian.AppendUint64(u.sections[column], n)
	}
	u.addWord(colTitleHash, titleHash(v.card.Title))
	u.addValue(colIDs, append(u.sections[colIDs], v.card.ID...))
	u.addValue(colCards, appendCard(u.sections[colCards], &v.card))
}

func (u *builder) addWord(column section, n uint32) {
	u.sections[column] = binary.LittleEndian.AppendUint32(u.sections[column], n)
}

// addValue takes a column that has grown by one value.
func (u *builder) addValue(column section, grown []byte) {
	u.sections[column] = grown
	u.addWord(column-1, uint32(len(grown)))
}

func titleHash(title string) uint32 { return uint32(xxhash.Sum64String(analysis.TitleKey(title))) }
