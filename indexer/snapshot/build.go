package snapshot

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/export"
	"bd-explore/internal/bead"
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
	// last is the batch that it was last given.
	last *batch
	file bytes.Buffer
}

// build returns the content of the segment file for the lines of b. It is valid
// until the next call.
func (u *builder) build(b *batch) ([]byte, error) {
	for i := range u.sections {
		u.sections[i] = u.sections[i][:0]
	}
	u.analyser.reset(len(b.text))
	u.sections[colLines] = slices.Grow(u.sections[colLines], len(b.text)*2/3)
	encode := s2.Encode
	if dictionary := b.dictionary(); dictionary != nil {
		encode, u.sections[secDictionary] = dictionary.Encode, dictionary.Bytes()
	}
	for i := range b.ends {
		line := b.line(i)
		u.addVersion(line)
		u.scratch = slices.Grow(u.scratch[:0], s2.MaxEncodedLen(len(line)))
		u.addValue(colLines, append(u.sections[colLines], encode(u.scratch[:cap(u.scratch)], line)...))
	}

	file, ends := &u.file, []byte(nil)
	file.Reset()
	file.Grow(len(b.text) + 1<<10)
	for i, content := range u.sections {
		if file.Write(content); section(i) == secTerms {
			if err := u.writeTerms(len(b.ends)); err != nil {
				return nil, err
			}
		}
		ends = binary.LittleEndian.AppendUint64(ends, uint64(file.Len()))
	}
	file.Write(ends)
	return file.Bytes(), nil
}

func (u *builder) writeTerms(rows int) error {
	if err := u.ice.begin(&u.file, rows, len(u.analyser.terms)); err != nil {
		return err
	}
	if err := u.analyser.invert(u.ice.add); err != nil {
		return err
	}
	return u.ice.end()
}

// addVersion fills one row of every column but the line's.
func (u *builder) addVersion(line []byte) {
	b, err := u.decoder.Decode(line)
	var shape Shape
	if err != nil {
		b, shape = &bead.Bead{Card: bead.Card{Title: err.Error()}}, isBroken
	} else if shape = u.analyser.add(b); !utf8.Valid(line) {
		shape |= isMangled
	}
	u.analyser.endDocument()

	for column, n := range [...]uint64{
		colHash: xxhash.Sum64(line), colDigest: b.Digest(), colTextDigest: b.TextDigest(),
		colCreated: nanoseconds(b.Created), colUpdated: nanoseconds(b.Updated), colClosed: nanoseconds(b.ClosedAt),
		colShape: uint64(shape),
	} {
		u.sections[column] = binary.LittleEndian.AppendUint64(u.sections[column], n)
	}
	u.addWord(colTitleHash, titleHash(b.Title))
	u.addValue(colIDs, append(u.sections[colIDs], b.ID...))
	u.addValue(colCards, appendCard(u.sections[colCards], &b.Card))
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
