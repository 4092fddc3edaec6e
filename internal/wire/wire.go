// Package wire is the encoding of the small records in the cache: a sequence of
// varints and length-prefixed strings, read back in the order they were written.
// It needs no reflection, whose first use would cost a query a tenth of its time.
package wire

import (
	"encoding/binary"
	"errors"
	"time"
	"unsafe"
)

// ErrMalformed reports bytes that are not the record they should be.
var ErrMalformed = errors.New("malformed record")

// Writer is a record being written.
type Writer []byte

// Uint appends a number.
func (w *Writer) Uint(n uint64) { *w = binary.AppendUvarint(*w, n) }

// Int appends a signed number.
func (w *Writer) Int(n int) { *w = binary.AppendVarint(*w, int64(n)) }

// Bool appends a flag.
func (w *Writer) Bool(b bool) {
	if b {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Text appends a string.
func (w *Writer) Text(s string) {
	w.Int(len(s))
	*w = append(*w, s...)
}

// Texts appends a list of strings.
func (w *Writer) Texts(list []string) {
	w.Int(len(list))
	for _, s := range list {
		w.Text(s)
	}
}

// Bytes appends a byte string.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	*w = append(*w, b...)
}

// Time appends an instant and its offset from UTC.
func (w *Writer) Time(t time.Time) {
	w.Bool(!t.IsZero())
	if !t.IsZero() {
		_, offset := t.Zone()
		*w = binary.AppendVarint(*w, t.Unix())
		w.Int(t.Nanosecond())
		w.Int(offset / 60)
	}
}

// Reader reads a record. After the first fault it returns zero values, and Err
// reports it.
type Reader struct {
	rest   []byte
	failed bool
	// sharing is set if strings may share the record's memory.
	sharing bool
}

// NewReader returns a Reader of data.
func NewReader(data []byte) Reader { return Reader{rest: data} }

// NewSharingReader returns a Reader whose strings are not copied out of data,
// which must never change or be unmapped. It is for records of many thousand strings.
func NewSharingReader(data []byte) Reader { return Reader{rest: data, sharing: true} }

// Err reports whether the record was malformed or has not been read to its end.
func (r *Reader) Err() error {
	if r.failed || len(r.rest) > 0 {
		return ErrMalformed
	}
	return nil
}

// More reports whether anything is left to read.
func (r *Reader) More() bool { return len(r.rest) > 0 }

func (r *Reader) fail() {
	r.rest = nil
	r.failed = true
}

// Uint reads a number.
func (r *Reader) Uint() uint64 {
	n, width := binary.Uvarint(r.rest)
	if width <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[width:]
	return n
}

func (r *Reader) int64() int64 {
	n := r.Uint()
	return int64(n>>1) ^ -int64(n&1)
}

// Int reads a signed number.
func (r *Reader) Int() int { return int(r.int64()) }

// Len reads the length of a list, which cannot exceed the bytes that are left.
func (r *Reader) Len() int {
	n := r.Int()
	if n < 0 || n > len(r.rest) {
		r.fail()
		return 0
	}
	return n
}

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.Uint() != 0 }

// Bytes reads a byte string, which shares the record's memory.
func (r *Reader) Bytes() []byte {
	n := r.Len()
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

// Text reads a string.
func (r *Reader) Text() string {
	b := r.Bytes()
	if r.sharing {
		return unsafe.String(unsafe.SliceData(b), len(b))
	}
	return string(b)
}

// Texts reads a list of strings.
func (r *Reader) Texts() (list []string) {
	for range r.Len() {
		list = append(list, r.Text())
	}
	return list
}

// Time reads an instant.
func (r *Reader) Time() time.Time {
	if !r.Bool() {
		return time.Time{}
	}
	t := time.Unix(r.int64(), r.int64())
	if offset := r.Int(); offset != 0 {
		return t.In(time.FixedZone("", offset*60))
	}
	return t.UTC()
}
