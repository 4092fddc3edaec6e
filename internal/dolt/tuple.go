package dolt

import (
	"bytes"
	"cmp"
	"encoding/binary"
)

// encoding is how a column's values are stored.
type encoding uint8

// The encodings that we read. A value in any other is ErrUnsupported.
const (
	encodingInt8         encoding = 1
	encodingInt16        encoding = 3
	encodingInt32        encoding = 7
	encodingInt64        encoding = 9
	encodingDatetime     encoding = 18  // Microseconds since 1970, in 8 bytes.
	encodingTextAddress  encoding = 23  // The address of a blob.
	encodingJSONAddress  encoding = 24  // Likewise.
	encodingString       encoding = 128 // Bytes and a NUL.
	encodingTextAdaptive encoding = 135 // A NUL and bytes, or else a length and the address of a blob.
	encodingJSONAdaptive encoding = 139 // Likewise.
)

// intSize gives the size of an encoding that is a signed integer, or 0.
func (e encoding) intSize() int {
	switch e {
	case encodingInt8:
		return 1
	case encodingInt16:
		return 2
	case encodingInt32:
		return 4
	case encodingInt64, encodingDatetime:
		return 8
	}
	return 0
}

// decodeInt reads a little-endian signed integer of one byte or more.
func decodeInt(cell []byte) int64 {
	n := int64(int8(cell[len(cell)-1]))
	for i := len(cell) - 2; i >= 0; i-- {
		n = n<<8 | int64(cell[i])
	}
	return n
}

var errTuple = damaged("malformed tuple")

// cellAt gives field i of a tuple, which is empty for NULL. A tuple is its
// fields, the offsets of all but the first, and their count, in 2 bytes each.
// Trailing NULLs are left out.
func cellAt(tuple []byte, i int) ([]byte, error) {
	if len(tuple) < 2 {
		return nil, errTuple
	}
	count := int(binary.LittleEndian.Uint16(tuple[len(tuple)-2:]))
	if i >= count {
		return nil, nil
	}
	offsets := len(tuple) - 2*count
	if offsets < 0 {
		return nil, errTuple
	}
	start := 0
	if i > 0 {
		start = int(binary.LittleEndian.Uint16(tuple[offsets+2*(i-1):]))
	}
	end := offsets
	if i < count-1 {
		end = int(binary.LittleEndian.Uint16(tuple[offsets+2*i:]))
	}
	if start > end || end > offsets {
		return nil, errTuple
	}
	return tuple[start:end], nil
}

// keyOrder is the encodings of a key's fields.
type keyOrder []encoding

// orderUnknown stands in a keyOrder for strings that do not sort as bytes.
const orderUnknown encoding = 0

// known reports whether compareCells sorts as Dolt does.
func (order keyOrder) known() bool {
	for _, e := range order {
		if e != encodingString && e.intSize() == 0 {
			return false
		}
	}
	return true
}

// compareCells puts NULL first, and strings in the order of a binary collation.
func compareCells(e encoding, a, b []byte) int {
	if e.intSize() > 0 && len(a) > 0 && len(b) > 0 {
		return cmp.Compare(decodeInt(a), decodeInt(b))
	}
	return bytes.Compare(a, b)
}

func (order keyOrder) compareToPrefix(key []byte, prefix [][]byte) (int, error) {
	for i, want := range prefix {
		cell, err := cellAt(key, i)
		if err != nil {
			return 0, err
		}
		if comparison := compareCells(order[i], cell, want); comparison != 0 {
			return comparison, nil
		}
	}
	return 0, nil
}

func (order keyOrder) compare(a, b []byte) (int, error) {
	if bytes.Equal(a, b) {
		return 0, nil
	}
	prefix := make([][]byte, len(order))
	for i := range prefix {
		var err error
		if prefix[i], err = cellAt(b, i); err != nil {
			return 0, err
		}
	}
	return order.compareToPrefix(a, prefix)
}
