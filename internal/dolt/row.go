package dolt

import (
	"fmt"
	"time"
	"unicode/utf8"
)

// Row is a row of a table. It and its values stay valid, and must not be changed.
type Row struct {
	Table      *Table
	key, value []byte
}

// Kind is the type of a Value.
type Kind uint8

// The kinds of Value.
const (
	Null Kind = iota
	Int
	Datetime
	Text
	JSON
)

// Kind gives that of the column's values, or Null if we cannot read them.
func (c Column) Kind() Kind {
	switch c.encoding {
	case encodingString, encodingTextAddress, encodingTextAdaptive:
		return Text
	case encodingJSONAddress, encodingJSONAdaptive:
		return JSON
	case encodingDatetime:
		return Datetime
	case encodingInt8, encodingInt16, encodingInt32, encodingInt64:
		return Int
	}
	return Null
}

// Value is what a row holds in one column.
type Value struct {
	Kind  Kind
	Int   int64  // Of an Int. Of a Datetime, microseconds since 1970.
	Bytes []byte // Of Text or JSON.
}

// Time gives a Datetime in UTC.
func (v Value) Time() time.Time { return time.UnixMicro(v.Int).UTC() }

// Value reads a column of the row's schema.
func (r Row) Value(c Column) (Value, error) {
	if c.encoding == 0 {
		return Value{}, nil
	}
	value, err := r.Table.rows.value(r, c)
	if err != nil {
		return Value{}, fmt.Errorf("column %q: %w", c.Name, err)
	}
	return value, nil
}

func (t *treeRows) value(r Row, c Column) (Value, error) {
	tuple := r.value
	if c.inKey {
		tuple = r.key
	}
	cell, err := cellAt(tuple, c.position)
	if len(cell) == 0 {
		return Value{}, err
	}
	return t.store.decode(c.encoding, cell)
}

func (cs *chunkStore) decode(e encoding, cell []byte) (Value, error) {
	switch e {
	case encodingString:
		if cell[len(cell)-1] != 0 {
			return Value{}, damaged("a string lacks its end")
		}
		return Value{Kind: Text, Bytes: cell[:len(cell)-1]}, nil
	case encodingTextAddress, encodingTextAdaptive:
		text, err := cs.longValue(cell, e == encodingTextAdaptive)
		return Value{Kind: Text, Bytes: text}, err
	case encodingJSONAddress, encodingJSONAdaptive:
		text, err := cs.longValue(cell, e == encodingJSONAdaptive)
		return Value{Kind: JSON, Bytes: text}, err
	}
	switch size := e.intSize(); {
	case size == 0:
		return Value{}, unsupported("encoding %d", e)
	case size != len(cell):
		return Value{}, damaged("a number has %d bytes, not %d", len(cell), size)
	case e == encodingDatetime:
		return Value{Kind: Datetime, Int: decodeInt(cell)}, nil
	}
	return Value{Kind: Int, Int: decodeInt(cell)}, nil
}

// longValue reads TEXT or JSON, which is in the cell or in a blob.
//
// Some versions of Dolt changed a column's stated encoding from one to the other
// without rewriting its rows, so the cell's own form decides.
// Only 20 bytes that start with a NUL can be either. Those are text if the schema
// allows it and they are UTF-8, which an address hardly ever is.
func (cs *chunkStore) longValue(cell []byte, adaptive bool) ([]byte, error) {
	const maxLengthSize = 9
	inline := cell[0] == 0
	if inline && len(cell) == hashSize {
		inline = adaptive && utf8.Valid(cell)
	}
	if inline {
		return cell[1:], nil
	}
	if len(cell) < hashSize || len(cell) > maxLengthSize+hashSize {
		return nil, damaged("an address has %d bytes", len(cell))
	}
	return cs.blob(Hash(cell[len(cell)-hashSize:]))
}
