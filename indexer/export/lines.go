// Package export reads bd's JSONL export. It is tolerant by line and by field:
// a broken line costs that line, and an odd value costs at most that value.
package export

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of an export, in bytes. MaxLine is bd's own.
const (
	MaxLine = 64 << 20
	MaxSize = 2 << 30
)

// Error says why an export cannot be read at all.
type Error struct{ Cause string }

func (e *Error) Error() string { return e.Cause }

// Lines calls visit with each line of an export that is not blank, trimmed, and
// with its number. The line is valid only during the call. size is the length
// of the export, which is UTF-8 unless a byte order mark says otherwise.
func Lines(r io.Reader, size int64, visit func(number int, line []byte) error) error {
	if size > MaxSize {
		return &Error{fmt.Sprintf("it is %d MiB, over the limit of 2 GiB", size>>20)}
	}
	chunk := int(min(size+1, 64<<10))
	lines := bufio.NewScanner(transform.NewReader(bufio.NewReaderSize(r, chunk), unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, chunk), MaxLine+len("\r\n"))
	lines.Split(splitLines())
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) > MaxLine {
			return lineTooLong(number)
		}
		if len(line) == 0 {
			continue
		}
		if err := visit(number, line); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return lineTooLong(number)
	}
	return lines.Err()
}

func lineTooLong(number int) error {
	return &Error{fmt.Sprintf("line %d is over the limit of 64 MiB", number)}
}

// splitLines is bufio.ScanLines, except that it does not search the start of a
// long line again after every read, which takes quadratic time.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if i := bytes.IndexByte(data[searched:], '\n'); i >= 0 {
			end := searched + i
			searched = 0
			return end + 1, data[:end], nil
		}
		searched = len(data)
		if atEOF && len(data) > 0 {
			searched = 0
			return len(data), data, nil
		}
		return 0, nil, nil
	}
}
