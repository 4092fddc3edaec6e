package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// numbered returns the lines of r, each after its number.
func numbered(r io.Reader, size int) (lines []string, err error) {
	err = Lines(r, int64(size), func(number int, line []byte) error {
		lines = append(lines, fmt.Sprintf("%d:%s", number, line))
		return nil
	})
	return lines, err
}

func TestLines(t *testing.T) {
	long := strings.Repeat("x", 200<<10)
	for _, c := range []struct {
		name, export string
		want         []string
	}{
		{"empty", "", nil},
		{"a lone newline", "\n", nil},
		{"a lone byte order mark", "\ufeff", nil},
		{"one byte", "a", []string{"1:a"}},
		{"no final newline", "a\nb", []string{"1:a", "2:b"}},
		{"CRLF", "a\r\nb\r\n", []string{"1:a", "2:b"}},
		{"blank lines count", "\n \t\r\n a \n\nb\n", []string{"3:a", "5:b"}},
		{"byte order mark", "\ufeffa\n", []string{"1:a"}},
		{"UTF-16", "\xff\xfe\xe9\x00\r\x00\n\x00\x3e\xd8\xad\xdd", []string{"1:é", "2:🦭"}},
		{"UTF-16, big-endian", "\xfe\xff\x01\x0a\x00\n\x00b", []string{"1:Ċ", "2:b"}},
		{"only LF ends a line", "a\u2028b\rc\x00d\n", []string{"1:a\u2028b\rc\x00d"}},
		{"odd bytes are left for Decode", "caf\xe9\n", []string{"1:caf\xe9"}},
		{"longer than a buffer", "a\n" + long + "\nb", []string{"1:a", "2:" + long, "3:b"}},
	} {
		for _, r := range []io.Reader{strings.NewReader(c.export), iotest.OneByteReader(strings.NewReader(c.export))} {
			if got, err := numbered(r, len(c.export)); err != nil || !slices.Equal(got, c.want) {
				t.Errorf("%s: got %.40q, %v; want %.40q", c.name, got, err, c.want)
			}
		}
	}
}

func TestLinesPassesErrorsOn(t *testing.T) {
	failure := errors.New("failure")
	if _, err := numbered(io.MultiReader(strings.NewReader("a\nb"), iotest.ErrReader(failure)), 9); !errors.Is(err, failure) {
		t.Errorf("from the reader: %v", err)
	}
	if err := Lines(strings.NewReader("a\n"), 2, func(int, []byte) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("from the visitor: %v", err)
	}
}

func TestLimitsAreExact(t *testing.T) {
	line := bytes.Repeat([]byte("x"), MaxLine)
	for _, c := range []struct {
		end   string
		size  int64
		cause string
	}{
		{"\r\n", MaxSize, ""},
		{"x\n", MaxSize, "line 2 is over the limit of 64 MiB"},
		{"xxxx", MaxSize, "line 2 is over the limit of 64 MiB"},
		{"", MaxSize + 1, "over the limit of 2 GiB"},
	} {
		r := io.MultiReader(strings.NewReader("a\n"), bytes.NewReader(line), strings.NewReader(c.end))
		err := Lines(r, c.size, func(int, []byte) error { return nil })
		if refusal, ok := errors.AsType[*Error](err); c.cause == "" && err != nil || c.cause != "" && (!ok || !strings.Contains(refusal.Cause, c.cause)) {
			t.Errorf("ending in %q: got %v, want %q", c.end, err, c.cause)
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("a\r\n\n b", 1)
	f.Add("\xff\xfea\x00\n\x00\x3e\xd8", 0)
	f.Add("\ufeff{}\n", 100)
	f.Fuzz(func(t *testing.T, export string, size int) {
		got, err := numbered(strings.NewReader(export), len(export))
		// The size only chooses the buffers.
		piecemeal, err2 := numbered(iotest.OneByteReader(strings.NewReader(export)), int(uint8(size)))
		if err != nil || err2 != nil || !slices.Equal(got, piecemeal) {
			t.Fatalf("at once %q, %v; piecemeal %q, %v", got, err, piecemeal, err2)
		}
		if strings.HasPrefix(export, "\xff\xfe") || strings.HasPrefix(export, "\xfe\xff") {
			return
		}
		var want []string
		for i, line := range strings.Split(strings.TrimPrefix(export, "\ufeff"), "\n") {
			line = strings.TrimSpace(line)
			if line != "" {
				want = append(want, fmt.Sprintf("%d:%s", i+1, line))
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
