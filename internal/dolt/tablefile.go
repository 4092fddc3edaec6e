package dolt

import (
	"bytes"
	"encoding/binary"
)

const (
	tableFileMagic      = "\xff\xb5\xd8\xc2\x24\x63\xee\x50"
	tableFileFooterSize = 20
	suffixSize          = hashSize - prefixSize
)

// tableFile is a file of snappy chunks, followed by three columns and a footer.
type tableFile struct {
	file     File
	prefixes column // An address's prefix and its chunk's ordinal, sorted.
	lengths  column // By ordinal.
	suffixes column // By ordinal.

	pageStarts []int64 // Where the first chunk of each page of lengths starts, as far as known.
}

func openTableFile(file File) (*tableFile, error) {
	footerStart := file.Size() - tableFileFooterSize
	footer, err := readSpan(file, footerStart, tableFileFooterSize)
	if err != nil {
		return nil, err
	}
	if !bytes.HasSuffix(footer, []byte(tableFileMagic)) {
		return nil, damaged("a table file lacks its footer")
	}
	const indexEntrySize = prefixSize + 4 + 4 + suffixSize
	count := int(binary.BigEndian.Uint32(footer))
	indexStart := footerStart - int64(count)*indexEntrySize
	if indexStart < 0 {
		return nil, damaged("a table file is too short for its %d chunks", count)
	}

	t := &tableFile{file: file, pageStarts: []int64{0}}
	t.prefixes = column{file: file, offset: indexStart, count: count, width: prefixSize + 4}
	t.lengths = t.prefixes.next(count, 4)
	t.suffixes = t.lengths.next(count, suffixSize)
	return t, nil
}

func (t *tableFile) chunk(address Hash) ([]byte, error) {
	first, end, err := t.prefixes.withPrefix(address.prefix())
	if err != nil {
		return nil, err
	}
	for i := first; i < end; i++ {
		entry, err := t.prefixes.item(i)
		if err != nil {
			return nil, err
		}
		ordinal := int(binary.BigEndian.Uint32(entry[prefixSize:]))
		suffix, err := t.suffixes.item(ordinal)
		if err != nil {
			return nil, err
		}
		if bytes.Equal(suffix, address[prefixSize:]) {
			return t.read(ordinal)
		}
	}
	return nil, ErrNotFound
}

// read unpacks a chunk. The index has no offsets: a chunk starts at the sum of the lengths before it.
func (t *tableFile) read(ordinal int) ([]byte, error) {
	page := ordinal / itemsPerPage
	if err := t.findPageStarts(page); err != nil {
		return nil, err
	}
	lengths, err := t.lengths.pageUpTo(ordinal)
	if err != nil {
		return nil, err
	}
	last := len(lengths) - t.lengths.width
	record, err := readSpan(t.file, t.pageStarts[page]+sum(lengths[:last]), sum(lengths[last:]))
	if err != nil {
		return nil, err
	}
	return decodeSnappy(record)
}

// findPageStarts extends pageStarts to include the given page.
func (t *tableFile) findPageStarts(page int) error {
	const pageSize = itemsPerPage * 4
	const pagesPerRead = 16
	var buffer []byte
	for len(t.pageStarts) <= page {
		if buffer == nil {
			buffer = make([]byte, pagesPerRead*pageSize)
		}
		known := len(t.pageStarts) - 1
		lengths := buffer[:min(page-known, pagesPerRead)*pageSize]
		if err := readFull(t.file, lengths, t.lengths.offset+int64(known)*pageSize); err != nil {
			return err
		}
		start := t.pageStarts[known]
		for ; len(lengths) > 0; lengths = lengths[pageSize:] {
			start += sum(lengths[:pageSize])
			t.pageStarts = append(t.pageStarts, start)
		}
	}
	return nil
}

func sum(lengths []byte) (total int64) {
	for ; len(lengths) >= 4; lengths = lengths[4:] {
		total += int64(binary.BigEndian.Uint32(lengths))
	}
	return total
}
