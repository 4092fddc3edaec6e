package dolt

import (
	"bytes"
	"encoding/binary"
)

// A journal record is its whole length in 4 bytes, tagged fields and a checksum.
const (
	lengthSize = 4

	tagKind    = 1
	tagAddress = 2
	tagPayload = 3 // Comes last and takes the rest.
	tagTime    = 4

	kindRoot  = 1
	kindChunk = 2

	rootRecordSize  = 40
	rootRecordStart = "\x00\x00\x00\x28\x01\x01" // Its length and kind.
)

// record adds a chunk to the store, or gives the store a new root.
type record struct {
	kind    byte
	address Hash
	payload []byte
}

// errChecksum tells a record that may be torn from one that is whole but unknown.
var errChecksum = damaged("a journal record fails its checksum")

func parseRecord(data []byte) (record, error) {
	fields, ok := cutChecksum(data)
	if !ok || len(fields) < lengthSize {
		return record{}, errChecksum
	}
	var r record
	for fields = fields[lengthSize:]; len(fields) > 0; {
		tag := fields[0]
		fields = fields[1:]
		var size int
		switch tag {
		case tagKind:
			size = 1
		case tagAddress:
			size = hashSize
		case tagTime:
			size = 8
		case tagPayload:
			size = len(fields)
		default:
			return record{}, unsupported("journal field %d", tag)
		}
		if size > len(fields) {
			return record{}, damaged("a journal record ends within field %d", tag)
		}
		switch tag {
		case tagKind:
			r.kind = fields[0]
		case tagAddress:
			r.address = Hash(fields)
		case tagPayload:
			r.payload = fields
		}
		fields = fields[size:]
	}
	if r.kind != kindRoot && r.kind != kindChunk {
		return record{}, unsupported("journal record of kind %d", r.kind)
	}
	if r.kind == kindRoot && len(data) != rootRecordSize {
		return record{}, unsupported("journal root record of %d bytes", len(data))
	}
	return r, nil
}

// holdsRootRecord reports whether a sound root record starts anywhere in data.
func holdsRootRecord(data []byte) bool {
	for {
		start := bytes.Index(data, []byte(rootRecordStart))
		if start < 0 || len(data)-start < rootRecordSize {
			return false
		}
		if _, ok := cutChecksum(data[start : start+rootRecordSize]); ok {
			return true
		}
		data = data[start+1:]
	}
}

// looksLikeRootRecord reports whether data has the size of a root record, and its length or its kind.
func looksLikeRootRecord(data []byte) bool {
	if len(data) != rootRecordSize {
		return false
	}
	return binary.BigEndian.Uint32(data) == rootRecordSize || data[lengthSize+1] == kindRoot
}
