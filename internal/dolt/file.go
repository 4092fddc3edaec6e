package dolt

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"

	"bd-explore/internal/disk"
)

// Files is a flat directory of chunk files with their manifest.
type Files interface {
	// Open gives an error that matches fs.ErrNotExist if there is no such file.
	Open(name string) (File, error)
}

// File is an open file, of the size that it had when it was opened.
type File interface {
	io.ReaderAt
	io.Closer
	Size() int64
}

// Dir is the Files of a directory on disk.
type Dir string

// Open opens the named file for reading.
func (d Dir) Open(name string) (File, error) {
	file, err := disk.Open(filepath.Join(string(d), name))
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, err
	}
	return diskFile{file, info.Size()}, nil
}

type diskFile struct {
	*os.File
	size int64
}

func (f diskFile) Size() int64 { return f.size }

// readSpan reads bytes whose place was itself read from a file, and so may be anywhere.
func readSpan(file File, offset, length int64) ([]byte, error) {
	if offset < 0 || length < 0 || length > maxChunkSize || offset > file.Size()-length {
		return nil, damaged("%d bytes at %d, in a file of %d", length, offset, file.Size())
	}
	data := make([]byte, length)
	return data, readFull(file, data, offset)
}

func readFull(file File, data []byte, offset int64) error {
	n, err := file.ReadAt(data, offset)
	if n == len(data) {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return damaged("a file ends early, at byte %d", offset+int64(n))
	}
	return err
}

// column is an array of fixed-size items in a file's index. It is read a page
// at a time, because most questions need a few items of many thousands.
type column struct {
	file   File
	offset int64
	count  int
	width  int
	pages  map[int][]byte
}

const itemsPerPage = 256

func (c *column) end() int64 { return c.offset + int64(c.count)*int64(c.width) }

// next describes the column that follows c in the file.
func (c *column) next(count, width int) column {
	return column{file: c.file, offset: c.end(), count: count, width: width}
}

// pageUpTo gives the items of i's page, ending with item i.
func (c *column) pageUpTo(i int) ([]byte, error) {
	if i < 0 || i >= c.count {
		return nil, damaged("an index of %d entries refers to entry %d", c.count, i)
	}
	number := i / itemsPerPage
	first := number * itemsPerPage
	page, ok := c.pages[number]
	if !ok {
		var err error
		length := min(itemsPerPage, c.count-first) * c.width
		page, err = readSpan(c.file, c.offset+int64(first)*int64(c.width), int64(length))
		if err != nil {
			return nil, err
		}
		if c.pages == nil {
			c.pages = map[int][]byte{}
		}
		c.pages[number] = page
	}
	return page[:(i-first+1)*c.width], nil
}

func (c *column) item(i int) ([]byte, error) {
	page, err := c.pageUpTo(i)
	if err != nil {
		return nil, err
	}
	return page[len(page)-c.width:], nil
}

// withPrefix gives the range of items that start with prefix, in a column sorted by prefix.
func (c *column) withPrefix(prefix uint64) (first, end int, err error) {
	end = c.count
	for first < end {
		middle := first + (end-first)/2
		item, err := c.item(middle)
		if err != nil {
			return 0, 0, err
		}
		if binary.BigEndian.Uint64(item) < prefix {
			first = middle + 1
		} else {
			end = middle
		}
	}
	for ; end < c.count; end++ {
		item, err := c.item(end)
		if err != nil {
			return 0, 0, err
		}
		if binary.BigEndian.Uint64(item) != prefix {
			break
		}
	}
	return first, end, nil
}
