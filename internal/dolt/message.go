package dolt

import (
	"math"
	"runtime"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"
)

// messageType is a flatbuffer table of Dolt's serial/*.fbs files.
type messageType struct {
	id     string // The file identifier, or for an inner table its name.
	fields int    // How many we know. One more may change what the others mean.
}

const anyFields = math.MaxInt

// message is a flatbuffer table. Its methods take the position of a field in
// the .fbs file, and panic on a malformed buffer: defer catchMalformed.
type message struct {
	table flatbuffers.Table
}

// messageID gives the file identifier, which follows Dolt's own prefix and the offset of the root table.
func messageID(data []byte) string {
	if len(data) < 12 {
		return ""
	}
	return string(data[8:12])
}

func parseMessage(data []byte, want messageType) (message, error) {
	if id := messageID(data); id != want.id {
		return message{}, unsupported("message %q in place of %q", id, want.id)
	}
	const prefixSize = 4
	buffer := slices.Clip(data[prefixSize:])
	m := message{flatbuffers.Table{Bytes: buffer, Pos: flatbuffers.GetUOffsetT(buffer)}}
	return m, m.checkFields(want)
}

// catchMalformed turns the panic of a read beyond a buffer into an error.
func catchMalformed(err *error) {
	switch cause := recover().(type) {
	case nil:
	case runtime.Error:
		*err = damaged("malformed message: %v", cause)
	default:
		panic(cause)
	}
}

func (m message) checkFields(want messageType) error {
	// The first slot of a vtable is its own size.
	fields := int(m.table.Offset(0))/flatbuffers.SizeVOffsetT - flatbuffers.VtableMetadataFields
	if fields > want.fields {
		return unsupported("message %q has %d fields, not %d", want.id, fields, want.fields)
	}
	return nil
}

func slot(field int) flatbuffers.VOffsetT {
	return flatbuffers.VOffsetT((flatbuffers.VtableMetadataFields + field) * flatbuffers.SizeVOffsetT)
}

func (m message) has(field int) bool      { return m.table.Offset(slot(field)) != 0 }
func (m message) bool(field int) bool     { return m.table.GetBoolSlot(slot(field), false) }
func (m message) uint8(field int) uint8   { return m.table.GetUint8Slot(slot(field), 0) }
func (m message) uint16(field int) uint16 { return m.table.GetUint16Slot(slot(field), 0) }
func (m message) int64(field int) int64   { return m.table.GetInt64Slot(slot(field), 0) }
func (m message) bytes(field int) []byte  { return m.vector(field, 1) }
func (m message) string(field int) string { return string(m.bytes(field)) }

// vector gives the bytes of a vector whose items have the given width.
func (m message) vector(field, width int) []byte {
	offset := flatbuffers.UOffsetT(m.table.Offset(slot(field)))
	if offset == 0 {
		return nil
	}
	start := int(m.table.Vector(offset))
	return slices.Clip(m.table.Bytes[start : start+m.table.VectorLen(offset)*width])
}

func (m message) hash(field int) (Hash, error) {
	address := m.bytes(field)
	if len(address) != hashSize {
		return Hash{}, damaged("an address has %d bytes", len(address))
	}
	return Hash(address), nil
}

// messages gives a vector of tables.
func (m message) messages(field int, want messageType) ([]message, error) {
	count := len(m.vector(field, flatbuffers.SizeUOffsetT)) / flatbuffers.SizeUOffsetT
	if count == 0 {
		return nil, nil
	}
	start := m.table.Vector(flatbuffers.UOffsetT(m.table.Offset(slot(field))))
	list := make([]message, count)
	for i := range list {
		position := m.table.Indirect(start + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))
		list[i] = message{flatbuffers.Table{Bytes: m.table.Bytes, Pos: position}}
		if err := list[i].checkFields(want); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// message gives a table that is required.
func (m message) message(field int, want messageType) (message, error) {
	offset := flatbuffers.UOffsetT(m.table.Offset(slot(field)))
	if offset == 0 {
		return message{}, damaged("a message lacks its %s", want.id)
	}
	inner := message{flatbuffers.Table{Bytes: m.table.Bytes, Pos: m.table.Indirect(m.table.Pos + offset)}}
	return inner, inner.checkFields(want)
}
