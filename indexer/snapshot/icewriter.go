package snapshot

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/RoaringBitmap/roaring"
	"github.com/blevesearch/vellum"
	"github.com/blugelabs/ice"
	"github.com/klauspost/compress/s2"
)

// iceWriter writes postings that are already inverted as a segment of ice. It
// stands in for ice.New, which inverts documents through a map for each and takes
// longer than all the rest of a build together. The tests read its output with
// ice, beside that of ice.New.
//
// It writes, in order:
//
//	for each term that two or more rows have:
//	    the number of chunks, where each ends, and the chunks: a frequency and a norm for each row
//	    where that began, 0 for no locations, and the rows as a roaring bitmap
//	the dictionary: an FST from each term to the second of those two records
//	each row's stored id, and where those are
//	the two fields, and where those are
//	a footer, which ends with the checksum of the whole file
type iceWriter struct {
	out        *bytes.Buffer
	rows       int
	postings   int
	dictionary *vellum.Builder
	fst        bytes.Buffer
	bitmap     roaring.Bitmap
	chunks     []byte
	record     []byte
}

// The fields have the names that Bluge uses by default.
const (
	// idField is stored, and has no terms.
	idField = "_id"
	// termsField has all terms. See posting.go.
	termsField = "_all"
)

const (
	// iceChunkMode is ice's default: a chunk for each iceChunk rows of a term.
	iceChunkMode = 1025
	iceChunk     = 1024
	// iceOneRow marks an FST value that is a term's only posting: 31 bits of
	// norm, then 31 of row. It has no frequency, so ours goes into the norm.
	iceOneRow = 1 << 63
)

// begin starts a segment of the given number of rows. out holds the start of the
// file, and must not be empty: to ice, offset 0 means "none".
func (w *iceWriter) begin(out *bytes.Buffer, rows, terms int) (err error) {
	w.out = out
	w.rows = rows
	w.postings = 0
	w.fst.Reset()
	// Few of our terms can share an ending, so a large registry of them only costs time.
	w.dictionary, err = vellum.New(&w.fst, &vellum.BuilderOpts{Encoder: 1, RegistryTableSize: min(terms+1, 256), RegistryMRUSize: 1})
	return err
}

func (w *iceWriter) offset() uint64 { return uint64(w.out.Len()) }

// add writes a term's rows, which ascend, and its frequency in each. Terms come in order.
func (w *iceWriter) add(term []byte, rows []uint32, frequencies []uint32) error {
	w.postings += len(rows)
	if len(rows) == 1 {
		norm := math.Float32bits(float32(frequencies[0]) + 1)
		return w.dictionary.Insert(term, iceOneRow|uint64(norm)<<31|uint64(rows[0]))
	}
	span := w.rows / (len(rows)/iceChunk + 1)
	count := (w.rows-1)/span + 1
	w.chunks = w.chunks[:0]
	w.record = binary.AppendUvarint(w.record[:0], uint64(count))
	i := 0
	for chunk := 1; chunk <= count; chunk++ {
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

// end completes the segment. id returns the id of a row.
func (w *iceWriter) end(id func(row int) []byte) error {
	if err := w.dictionary.Close(); err != nil {
		return err
	}
	dictionaryAt := w.offset()
	w.uvarints(uint64(w.fst.Len()))
	w.out.Write(w.fst.Bytes())
	storedAt := w.storeIDs(id)
	idFieldAt := w.field(idField, 0, 0)
	termsFieldAt := w.field(termsField, dictionaryAt, w.postings)
	fieldsAt := w.offset()

	const noDocValues = math.MaxUint64
	var tail []byte
	for _, n := range [...]uint64{idFieldAt, termsFieldAt, uint64(w.rows), storedAt, fieldsAt, noDocValues} {
		tail = binary.BigEndian.AppendUint64(tail, n)
	}
	tail = binary.BigEndian.AppendUint32(tail, iceChunkMode)
	tail = binary.BigEndian.AppendUint32(tail, ice.Version)
	w.out.Write(tail)
	w.out.Write(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(w.out.Bytes())))
	return nil
}

// storeIDs writes the stored value of each row, and returns where their index is.
func (w *iceWriter) storeIDs(id func(row int) []byte) uint64 {
	const firstField, fromTheStart = 0, 0
	places := make([]byte, 0, 8*w.rows)
	var compressed []byte
	for row := range w.rows {
		places = binary.BigEndian.AppendUint64(places, w.offset())
		value := id(row)
		compressed = s2.EncodeSnappy(compressed[:cap(compressed)], value)
		w.record = binary.AppendUvarint(append(w.record[:0], firstField, fromTheStart), uint64(len(value)))
		w.uvarints(uint64(len(w.record)), uint64(len(compressed)))
		w.out.Write(w.record)
		w.out.Write(compressed)
	}
	at := w.offset()
	w.out.Write(places)
	return at
}

// field describes a field, and returns where.
func (w *iceWriter) field(name string, dictionaryAt uint64, postings int) uint64 {
	at := w.offset()
	w.uvarints(dictionaryAt, uint64(len(name)))
	w.out.WriteString(name)
	w.uvarints(uint64(w.rows), uint64(postings))
	return at
}
