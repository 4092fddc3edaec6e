package stdio

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

const testLimit = 1000

// scan describes each frame of input: "line BODY", "header BODY", or the code of its fault.
func scan(t testing.TB, input io.Reader) []string {
	t.Helper()
	s := scanner{in: bufio.NewReaderSize(input, 16), limit: testLimit}
	var frames []string
	for {
		f, err := s.next()
		if errors.Is(err, io.EOF) {
			return frames
		}
		kind := "line"
		if f.framing == byHeader {
			kind = "header"
		}
		switch {
		case err != nil:
			t.Fatal(err)
		case f.fault != nil:
			frames = append(frames, fmt.Sprint(kind, " ", f.fault.Code))
		case !json.Valid(f.body) || len(f.body) > testLimit:
			t.Fatalf("passed on %q", f.body)
		default:
			frames = append(frames, kind+" "+string(f.body))
		}
	}
}

func headed(body string) string { return string(byHeader.wrap([]byte(body))) }

// object is a JSON object of exactly size bytes.
func object(size int) string { return `{"a":"` + strings.Repeat("x", size-8) + `"}` }

func TestFrames(t *testing.T) {
	t.Parallel()
	full, over := object(testLimit), object(testLimit+1)
	for name, c := range map[string]struct {
		input string
		want  []string
	}{
		"lines":            {"\ufeff{}\n\n  [1] \r\n{}", []string{"line {}", "line [1]", "line {}"}},
		"headers":          {headed("{\n}") + headed(`["é"]`) + "\r\n", []string{"header {\n}", `header ["é"]`}},
		"both":             {"{}\n" + headed("[]") + "{}\n", []string{"line {}", "header []", "line {}"}},
		"other headers":    {"Content-Type: a/b\ncontent-length:2\nX-1: y\n\n{}", []string{"header {}"}},
		"not JSON":         {"{no\nhello: there\n{} {}\n{}\n", []string{"line -32700", "line -32700", "line -32700", "line {}"}},
		"header in string": {`["Content-Length: 2"]` + "\n", []string{`line ["Content-Length: 2"]`}},
		"body not JSON":    {headed("{no") + headed("") + headed("{}"), []string{"header -32700", "header -32700", "header {}"}},
		"length too small": {"Content-Length: 4\r\n\r\n{\"id\":1}" + headed("{}"), []string{"header -32700", "header {}"}},
		"length no number": {"Content-Length: -2\r\n\r\n{\n\"a\":\n1\n}" + headed("{}"), []string{"header -32700", "header {}"}},
		"no length":        {"Content-Type: a/b\r\n\r\n[]" + headed("{}"), []string{"header -32700", "header {}"}},
		"no blank line":    {"Content-Length: 2\r\n{}\n", []string{"header -32700", "line {}"}},
		"ends in headers":  {"Content-Length: 2\r\n", []string{"header -32700"}},
		"ends in body":     {"Content-Length: 9\r\n\r\n{}", []string{"header -32700"}},
		"at the limit":     {full + "\r\n" + headed(full), []string{"line " + full, "header " + full}},
		"long line":        {over + "\n" + object(9*testLimit) + "\n{}\n", []string{"line -32600", "line -32600", "line {}"}},
		"long body":        {headed(over) + headed(object(9*testLimit)) + headed("{}"), []string{"header -32600", "header -32600", "header {}"}},
		"length is a lie":  {"Content-Length: 99999999999999999999\r\n\r\n{}\n", []string{"header -32600", "line {}"}},
	} {
		if got := scan(t, strings.NewReader(c.input)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %.60q, want %.60q", name, got, c.want)
		}
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

// Not parallel, since it counts the allocations of the whole process.
func TestLongLineIsNotKept(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := scan(t, io.MultiReader(io.LimitReader(spaces{}, 4<<20), strings.NewReader("x\n{}\n")))
	runtime.ReadMemStats(&after)
	if want := []string{"line -32600", "line {}"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 100*testLimit {
		t.Errorf("allocated %d bytes under a limit of %d", used, testLimit)
	}
}

func FuzzFrames(f *testing.F) {
	for _, seed := range []string{"{}\n", headed("{}"), "Content-Length: 4\r\n\r\n{\"id\":1}" + headed("[]"), "content-type:\n1\n", object(2 * testLimit)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		whole := scan(t, bytes.NewReader(data))
		if bytewise := scan(t, iotest.OneByteReader(bytes.NewReader(data))); !slices.Equal(whole, bytewise) {
			t.Errorf("read whole %q, byte by byte %q", whole, bytewise)
		}
		// Whatever came before, a message is heard once any open body has run out.
		recovered := scan(t, strings.NewReader(string(data)+strings.Repeat("\n", testLimit+3)+headed(`{"last":1}`)))
		if len(recovered) == 0 || recovered[len(recovered)-1] != `header {"last":1}` {
			t.Errorf("the last message was lost: %q", recovered)
		}
		quoted, _ := json.Marshal(string(data))
		if len(quoted) <= testLimit {
			got := scan(t, strings.NewReader(headed(string(quoted))+string(byLine.wrap(slices.Clip(quoted)))))
			if want := []string{"header " + string(quoted), "line " + string(quoted)}; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	})
}
