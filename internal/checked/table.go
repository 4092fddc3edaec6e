package checked

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sort"
	"strings"

	"bd-explore/internal/disk"
	"bd-explore/internal/wire"
)

// ErrDamaged means that a table is not as it was written.
var ErrDamaged = errors.New("a file in the cache is damaged")

// Table is a file of entries in the order of their keys. A key may repeat.
// It is not safe for concurrent use.
//
//	block...   entries, each a key and a value; then a checksum
//	contents   the header, and each block's last key and size; then a checksum
//	4 bytes    the size of contents
type Table struct {
	// Header is what the writer had to say of the whole table.
	Header []byte

	file   io.ReaderAt
	size   int64
	blocks []block
}

// Entry is a key and its value. The value must not be changed.
type Entry struct {
	Key   string
	Value []byte
}

type block struct {
	lastKey      string
	offset, size int64
	// entries is nil until the block has been read.
	entries []Entry
}

// blockSize is the size at which a block is ended.
const blockSize = 4 << 10

// OpenTable opens a file that holds what a TableWriter made.
func OpenTable(path string) (*Table, error) {
	file, err := disk.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	t := &Table{file: file, size: info.Size()}
	if err := t.readContents(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return t, nil
}

func (t *Table) readContents() error {
	var last [4]byte
	end := t.size - int64(len(last))
	if _, err := t.file.ReadAt(last[:], end); err != nil {
		return ErrDamaged
	}
	length := int64(binary.BigEndian.Uint32(last[:]))
	contents := t.unseal(end-length, length)
	if contents == nil {
		return ErrDamaged
	}
	r := wire.NewSharingReader(contents)
	t.Header = r.Bytes()
	t.blocks = make([]block, r.Len())
	offset := int64(0)
	for i := range t.blocks {
		t.blocks[i] = block{lastKey: r.Text(), offset: offset, size: int64(r.Int())}
		offset += t.blocks[i].size
	}
	if r.Err() != nil {
		return ErrDamaged
	}
	return nil
}

// unseal returns the content of a sealed part of the file, or nil if that is damaged.
func (t *Table) unseal(offset, size int64) []byte {
	if offset < 0 || size < 0 || size > t.size-offset {
		return nil
	}
	sealed := make([]byte, size)
	if _, err := t.file.ReadAt(sealed, offset); err != nil {
		return nil
	}
	return Unseal(sealed)
}

// Close releases the table's file, if it has one.
func (t *Table) Close() error {
	if file, ok := t.file.(io.Closer); ok {
		return file.Close()
	}
	return nil
}

// Size returns the number of bytes in the table.
func (t *Table) Size() int64 { return t.size }

// Intact reads the whole table, and reports whether it is free of damage.
func (t *Table) Intact() bool {
	return !slices.ContainsFunc(t.blocks, func(b block) bool { return t.unseal(b.offset, b.size) == nil })
}

// Between returns the entries whose keys are from first to last, both included.
func (t *Table) Between(first, last string) ([]Entry, error) {
	return t.scan(first, func(key string) bool { return key <= last })
}

// Under returns the entries whose keys start with prefix.
func (t *Table) Under(prefix string) ([]Entry, error) {
	return t.scan(prefix, func(key string) bool { return strings.HasPrefix(key, prefix) })
}

// scan returns the entries from the key first on, for as long as their keys are wanted.
func (t *Table) scan(first string, wanted func(key string) bool) (found []Entry, err error) {
	start := sort.Search(len(t.blocks), func(i int) bool { return t.blocks[i].lastKey >= first })
	for i := start; i < len(t.blocks); i++ {
		entries, err := t.entriesOf(&t.blocks[i])
		if err != nil {
			return nil, err
		}
		before := sort.Search(len(entries), func(i int) bool { return entries[i].Key >= first })
		for _, e := range entries[before:] {
			if !wanted(e.Key) {
				return found, nil
			}
			found = append(found, e)
		}
	}
	return found, nil
}

func (t *Table) entriesOf(b *block) ([]Entry, error) {
	if b.entries != nil {
		return b.entries, nil
	}
	data := t.unseal(b.offset, b.size)
	if data == nil {
		return nil, ErrDamaged
	}
	entries := make([]Entry, 0, 256) // which as a rule stays on the stack
	for r := wire.NewSharingReader(data); r.More(); {
		entries = append(entries, Entry{Key: r.Text(), Value: r.Bytes()})
	}
	b.entries = slices.Clone(entries)
	return b.entries, nil
}

// TableWriter makes a table. Its zero value is ready for use.
type TableWriter struct {
	file   []byte
	blocks []block
	// open holds the entries that are in no block yet, and lastKey is the last one's.
	open    wire.Writer
	lastKey string
}

// Add adds an entry, whose key must not sort before the last one's. It copies the value.
func (w *TableWriter) Add(key string, value []byte) {
	w.open.Text(key)
	w.open.Bytes(value)
	w.lastKey = key
	if len(w.open) >= blockSize {
		w.endBlock()
	}
}

func (w *TableWriter) endBlock() {
	sealed := Seal(w.open)
	w.blocks = append(w.blocks, block{lastKey: w.lastKey, offset: int64(len(w.file)), size: int64(len(sealed))})
	w.file = append(w.file, sealed...)
	w.open = sealed[:0]
}

// Finish returns the table, which is held in memory, and the content of its file for Replace.
func (w *TableWriter) Finish(header []byte) (t *Table, content []byte) {
	if len(w.open) > 0 {
		w.endBlock()
	}
	var contents wire.Writer
	contents.Bytes(header)
	contents.Int(len(w.blocks))
	for _, b := range w.blocks {
		contents.Text(b.lastKey)
		contents.Int(int(b.size))
	}
	sealed := Seal(contents)
	w.file = append(w.file, sealed...)
	w.file = binary.BigEndian.AppendUint32(w.file, uint32(len(sealed)))
	return &Table{Header: header, file: bytes.NewReader(w.file), size: int64(len(w.file)), blocks: w.blocks}, w.file
}
