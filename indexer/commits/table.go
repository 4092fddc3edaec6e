package commits

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"sort"

	"bd-explore/internal/wire"
)

// A table is a file of values sorted by key, of which a lookup reads one block:
//
//	block...   entries, each a key and a value; then a checksum
//	contents   each block's last key and size; then a checksum
//	4 bytes    the size of contents
type table struct {
	file   io.ReaderAt
	size   int64
	blocks []block
}

type block struct {
	lastKey      []byte
	offset, size int64
	// data is set once the block has been read.
	data []byte
}

type entry struct{ key, value []byte }

// blockSize is the size at which a block is ended.
const blockSize = 4 << 10

var errDamaged = errors.New("the index of commits is damaged")

// tableWriter makes a table of entries that are added in the order of their keys.
type tableWriter struct {
	file, contents wire.Writer
	// start is where the open block begins, and lastKey its last key.
	start   int
	lastKey string
}

func (w *tableWriter) add(key string, value []byte) {
	w.file.Text(key)
	w.file.Bytes(value)
	w.lastKey = key
	if len(w.file)-w.start >= blockSize {
		w.endBlock()
	}
}

// addBlock adds the entries of another table's block. They join those of the open
// block if that is small, so that a table which grows is not left in splinters.
func (w *tableWriter) addBlock(data, lastKey []byte) {
	if len(w.file)-w.start >= blockSize/2 {
		w.endBlock()
	}
	w.file = append(w.file, data...)
	w.lastKey = string(lastKey)
	if len(w.file)-w.start >= blockSize/2 {
		w.endBlock()
	}
}

func (w *tableWriter) endBlock() {
	w.file = appendChecksum(w.file, w.start)
	w.contents.Text(w.lastKey)
	w.contents.Int(len(w.file) - w.start)
	w.start = len(w.file)
}

func (w *tableWriter) finish() []byte {
	if len(w.file) > w.start {
		w.endBlock()
	}
	file := appendChecksum(append(w.file, w.contents...), w.start)
	return binary.BigEndian.AppendUint32(file, uint32(len(file)-w.start))
}

func appendChecksum(data []byte, from int) []byte {
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data[from:]))
}

func openTable(file io.ReaderAt, size int64) (*table, error) {
	var last [4]byte
	end := size - int64(len(last))
	if _, err := file.ReadAt(last[:], end); err != nil {
		return nil, errDamaged
	}
	t := &table{file: file, size: size}
	length := int64(binary.BigEndian.Uint32(last[:]))
	contents, err := t.readChecked(end-length, length)
	if err != nil {
		return nil, err
	}
	t.blocks = make([]block, 0, size/blockSize+1)
	offset := int64(0)
	for r := wire.NewReader(contents); r.More(); {
		b := block{lastKey: r.Bytes(), offset: offset, size: int64(r.Int())}
		t.blocks = append(t.blocks, b)
		offset += b.size
	}
	return t, nil
}

func (t *table) readChecked(offset, size int64) ([]byte, error) {
	if offset < 0 || size <= crc32.Size {
		return nil, errDamaged
	}
	data := make([]byte, size)
	if _, err := t.file.ReadAt(data, offset); err != nil {
		return nil, errDamaged
	}
	content := data[:size-crc32.Size]
	if binary.BigEndian.Uint32(data[len(content):]) != crc32.ChecksumIEEE(content) {
		return nil, errDamaged
	}
	return content, nil
}

// intact reports whether every block has its checksum.
func (t *table) intact() bool {
	return !slices.ContainsFunc(t.blocks, func(b block) bool {
		_, err := t.readChecked(b.offset, b.size)
		return err != nil
	})
}

// between returns the entries whose keys are from first to last, both included.
func (t *table) between(first, last []byte) (found []entry, err error) {
	start := sort.Search(len(t.blocks), func(i int) bool { return bytes.Compare(t.blocks[i].lastKey, first) >= 0 })
	for i := start; i < len(t.blocks); i++ {
		b := &t.blocks[i]
		if b.data == nil {
			b.data, err = t.readChecked(b.offset, b.size)
		}
		if err != nil {
			return nil, err
		}
		for r := wire.NewReader(b.data); r.More(); {
			e := entry{key: r.Bytes(), value: r.Bytes()}
			if bytes.Compare(e.key, last) > 0 {
				break
			}
			if bytes.Compare(e.key, first) >= 0 {
				found = append(found, e)
			}
		}
		if bytes.Compare(b.lastKey, last) >= 0 {
			break
		}
	}
	return found, nil
}

// under returns the entries whose keys start with prefix.
func (t *table) under(prefix string) ([]entry, error) {
	return t.between([]byte(prefix), []byte(prefix+afterAll))
}

// afterAll sorts after whatever may follow a prefix in a key.
const afterAll = "\xff\xff\xff\xff"
