package snapshot

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/RoaringBitmap/roaring"
	"github.com/blevesearch/vellum"
	"github.com/blugelabs/ice"
)

// iceWriter writes postings that are already inverted as a segment of ice, with
// one field and no stored values. It stands in for ice.New, which inverts
// documents through a map for each and takes longer than all the rest of a build
// together. The tests read its output with ice, beside that of ice.New.
//
// The segment is, in order:
//
//	for each term that two or more rows have:
//	    the number of chunks, where each ends, and the chunks: a frequency and a norm for each row
//	    where that began, 0 for no locations, and the rows as a roaring bitmap
//	the dictionary: an FST from each term to the second of those two records
//	the field, and where it is
//	a footer
type iceWriter struct {
	out        *bytes.Buffer
	start      int
	rows       int
	dictionary *vellum.Builder
	fst        bytes.Buffer
	bitmap     roaring.Bitmap
	chunks     []byte
	record     []byte
}

const (
	// iceChunkMode is ice's default: a chunk for each iceChunk rows of a term.
	iceChunkMode = 1025
	iceChunk     = 1024
	// iceOneRow marks an FST value that is a term's only posting: 31 bits of
	// norm, then 31 of row. It has no frequency, so ours goes into the norm.
	iceOneRow = 1 << 63
)

// begin starts a segment of the given number of rows at the end of out.
func (w *iceWriter) begin(out *bytes.Buffer, rows, terms int) (err error) {
	w.out, w.start, w.rows = out, out.Len(), rows
	out.WriteByte(0) // to ice, offset 0 means "none"
	w.fst.Reset()
	// Few of our terms can share an ending, so a large registry of them only costs time.
	w.dictionary, err = vellum.New(&w.fst, &vellum.BuilderOpts{Encoder: 1, RegistryTableSize: min(terms+1, 256), RegistryMRUSize: 1})
	return err
}

func (w *iceWriter) offset() uint64 { return uint64(w.out.Len() - w.start) }

// add writes a term's rows, which ascend, and its frequency in each. Terms come in order.
func (w *iceWriter) add(term []byte, rows []uint32, frequencies []uint16) error {
	if len(rows) == 1 {
		norm := math.Float32bits(float32(frequencies[0]) + 1)
		return w.dictionary.Insert(term, iceOneRow|uint64(norm)<<31|uint64(rows[0]))
	}
	span := w.rows / (len(rows)/iceChunk + 1)
	count := (w.rows-1)/span + 1
	w.chunks, w.record = w.chunks[:0], binary.AppendUvarint(w.record[:0], uint64(count))
	for i, chunk := 0, 1; chunk <= count; chunk++ {
		for ; i < len(rows) && int(rows[i]) < chunk*span; i++ {
			// The lowest bit says that there are no locations, and the norm is 0.
			w.chunks = append(binary.AppendUvarint(w.chunks, uint64(frequencies[i])<<1), 0)
		}
		w.record = binary.AppendUvarint(w.record, uint64(len(w.chunks)))
	}
	chunksAt := w.offset()
	w.out.Write(w.record)
	w.out.Write(w.chunks)

	w.bitmap.Clear()
	w.bitmap.AddMany(rows)
	at := w.offset()
	w.uvarints(chunksAt, 0, w.bitmap.GetSerializedSizeInBytes())
	if _, err := w.bitmap.WriteTo(w.out); err != nil {
		return err
	}
	return w.dictionary.Insert(term, at)
}

func (w *iceWriter) uvarints(numbers ...uint64) {
	for _, n := range numbers {
		w.out.Write(binary.AppendUvarint(w.out.AvailableBuffer(), n))
	}
}

// end completes the segment.
func (w *iceWriter) end() error {
	if err := w.dictionary.Close(); err != nil {
		return err
	}
	dictionaryAt := w.offset()
	w.uvarints(uint64(w.fst.Len()))
	w.out.Write(w.fst.Bytes())
	fieldAt := w.offset()
	w.uvarints(dictionaryAt, uint64(len(termsField)))
	w.out.WriteString(termsField)
	w.uvarints(uint64(w.rows), 0)

	const noStoredValues, noDocValues = 0, math.MaxUint64
	var tail []byte
	for _, n := range [...]uint64{fieldAt, uint64(w.rows), noStoredValues, w.offset(), noDocValues} {
		tail = binary.BigEndian.AppendUint64(tail, n)
	}
	w.out.Write(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(tail, iceChunkMode), ice.Version))
	w.out.Write(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(w.out.Bytes()[w.start:])))
	return nil
}
