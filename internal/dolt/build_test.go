package dolt

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
)

// This file writes Dolt's formats, for the cases that no Dolt would write.

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

func fileOf(data []byte) File { return memoryFile{bytes.NewReader(data)} }

// memoryFiles counts how often each file is opened.
type memoryFiles struct {
	content map[string][]byte
	opened  map[string]int
}

func (m memoryFiles) Open(name string) (File, error) {
	data, ok := m.content[name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	m.opened[name]++
	return fileOf(data), nil
}

func withChecksum(data []byte) []byte { return binary.BigEndian.AppendUint32(data, checksum(data)) }

func snappyRecord(chunk []byte) []byte { return withChecksum(snappy.Encode(nil, chunk)) }

func journalRecord(fields ...[]byte) []byte {
	body := slices.Concat(fields...)
	length := binary.BigEndian.AppendUint32(nil, uint32(lengthSize+len(body)+checksumSize))
	return withChecksum(append(length, body...))
}

func chunkRecord(chunk []byte) []byte {
	address := hashOf(chunk)
	return journalRecord([]byte{tagKind, kindChunk, tagAddress}, address[:], []byte{tagPayload}, snappyRecord(chunk))
}

func rootRecord(root Hash) []byte {
	return journalRecord([]byte{tagKind, kindRoot, tagTime}, make([]byte, 8), []byte{tagAddress}, root[:])
}

func byAddress(chunks [][]byte) [][]byte {
	return slices.SortedFunc(slices.Values(chunks), func(a, b []byte) int {
		first := hashOf(a)
		second := hashOf(b)
		return bytes.Compare(first[:], second[:])
	})
}

func buildTableFile(chunks ...[]byte) []byte {
	var records, prefixes, lengths, suffixes []byte
	for ordinal, chunk := range byAddress(chunks) {
		address := hashOf(chunk)
		record := snappyRecord(chunk)
		records = append(records, record...)
		prefixes = binary.BigEndian.AppendUint32(append(prefixes, address[:prefixSize]...), uint32(ordinal))
		lengths = binary.BigEndian.AppendUint32(lengths, uint32(len(record)))
		suffixes = append(suffixes, address[prefixSize:]...)
	}
	count := binary.BigEndian.AppendUint32(nil, uint32(len(chunks)))
	return slices.Concat(records, prefixes, lengths, suffixes, count, make([]byte, 8), []byte(tableFileMagic))
}

// buildArchive packs every other chunk with a dictionary.
func buildArchive(version byte, chunks ...[]byte) []byte {
	dictionary := must(zstd.BuildDict(zstd.BuildDictOptions{
		ID: 7, Contents: chunks[20:24], History: slices.Concat(chunks[:20]...), Offsets: [3]int{1, 4, 8},
	}))
	plain := must(zstd.NewWriter(nil))
	trained := must(zstd.NewWriter(nil, zstd.WithEncoderDict(dictionary)))

	data := plain.EncodeAll(dictionary, nil)
	ends := binary.BigEndian.AppendUint64(nil, uint64(len(data)))
	var prefixes, spans, suffixes []byte
	for i, chunk := range byAddress(chunks) {
		switch {
		case i%2 == 1:
			data = trained.EncodeAll(chunk, data)
		case version < archiveVersionSnappy:
			data = plain.EncodeAll(chunk, data)
		default:
			data = append(data, snappyRecord(chunk)...)
		}
		address := hashOf(chunk)
		ends = binary.BigEndian.AppendUint64(ends, uint64(len(data)))
		prefixes = append(prefixes, address[:prefixSize]...)
		spans = binary.BigEndian.AppendUint32(spans, uint32(i%2))
		spans = binary.BigEndian.AppendUint32(spans, uint32(i+2))
		suffixes = append(suffixes, address[prefixSize:]...)
	}
	index := slices.Concat(ends, prefixes, spans, suffixes)
	metadata := []byte("{}")
	footer := binary.BigEndian.AppendUint64(nil, uint64(len(index)))
	if version < archiveVersionWideIndex {
		footer = footer[4:]
	}
	for _, count := range []int{len(chunks) + 1, len(chunks), len(metadata)} {
		footer = binary.BigEndian.AppendUint32(footer, uint32(count))
	}
	return slices.Concat(data, index, metadata, footer, make([]byte, 192), []byte{version}, []byte(archiveMagic))
}

// fields are those of a message, by position: a []byte, a []uint16, a uint8 or an int64.
type fields map[int]any

func buildMessage(id string, values fields) []byte {
	const maxFields = 20
	b := flatbuffers.NewBuilder(0)
	vectors := map[int]flatbuffers.UOffsetT{}
	for field := range maxFields {
		switch value := values[field].(type) {
		case []byte:
			vectors[field] = b.CreateByteVector(value)
		case []uint16:
			b.StartVector(2, len(value), 2)
			for _, item := range slices.Backward(value) {
				b.PrependUint16(item)
			}
			vectors[field] = b.EndVector(len(value))
		}
	}
	b.StartObject(maxFields)
	for field := range maxFields {
		switch value := values[field].(type) {
		case uint8:
			b.PrependUint8Slot(field, value, 0)
		case int64:
			b.PrependInt64Slot(field, value, 0)
		default:
			b.PrependUOffsetTSlot(field, vectors[field], 0)
		}
	}
	b.FinishWithFileIdentifier(b.EndObject(), []byte(id))
	return append(make([]byte, 4), b.FinishedBytes()...)
}

// storeOf gives a store that has these chunks and no refs.
func storeOf(chunks ...[]byte) *chunkStore {
	db := newChunkStore()
	db.files = []*chunkFile{{file: fileOf(buildTableFile(chunks...))}}
	return db
}
