package fence_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"bd-explore/internal/fence"
)

var markers = fence.Markers{Start: "<<", End: ">>"}

var puts = []struct {
	name, text string
	where      fence.Placement
	want       string
}{
	{"empty", "", fence.AtEnd, "<<\nx\n>>\n"},
	{"at the end", "a\n", fence.AtEnd, "a\n\n<<\nx\n>>\n"},
	{"no final newline", "a", fence.AtEnd, "a\n\n<<\nx\n>>"},
	{"BOM and CRLF", "\uFEFFa\r\n", fence.AtEnd, "\uFEFFa\r\n\r\n<<\r\nx\r\n>>\r\n"},
	{"marker in prose", "see << here\n", fence.AtEnd, "see << here\n\n<<\nx\n>>\n"},
	{"after the shebang", "#!/bin/sh\nexit\n", fence.AfterShebang, "#!/bin/sh\n<<\nx\n>>\nexit\n"},
	{"only a shebang", "#!/bin/sh", fence.AfterShebang, "#!/bin/sh\n<<\nx\n>>"},
	{"no shebang", "\uFEFFexit\n", fence.AfterShebang, "\uFEFF<<\nx\n>>\nexit\n"},
	{"in place", "a\n <<\nold\n>> \nb\n", fence.AtEnd, "a\n<<\nx\n>>\nb\n"},
	{"two become one", "<<\n>>\na\n<<\n>>\nb\n", fence.AtEnd, "<<\nx\n>>\na\nb\n"},
}

func TestPut(t *testing.T) {
	t.Parallel()
	for _, c := range puts {
		if got, err := markers.Put([]byte(c.text), []byte("x"), c.where); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestRemoveKeepsWhatWasAddedSince(t *testing.T) {
	t.Parallel()
	got, err := markers.Remove([]byte("a\n\n<<\nx\n>>\n\nb\n"))
	if want := "a\n\nb\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestUnbalanced(t *testing.T) {
	t.Parallel()
	for text, line := range map[string]string{"a\n<<\n": "line 2", ">>\n<<\n": "line 1", "<<\n<<\n>>\n": "line 1", "<<\n>>\n>>": "line 3"} {
		_, putErr := markers.Put([]byte(text), nil, fence.AtEnd)
		_, removeErr := markers.Remove([]byte(text))
		for _, err := range []error{putErr, removeErr} {
			if !errors.Is(err, fence.ErrUnbalanced) || !strings.Contains(err.Error(), line) {
				t.Errorf("%q: got %v, want ErrUnbalanced at %s", text, err, line)
			}
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, c := range puts {
		f.Add([]byte(c.text), []byte("x\ny\n"), c.where == fence.AtEnd)
	}
	for _, text := range []string{"\n", "\r", "a\r", "a\r\nb\n", "a\nb\r\n", "\uFEFF", "#!\r", "<<\n>>\n<<\n>>", "<<\n"} {
		f.Add([]byte(text), []byte{}, true)
		f.Add([]byte(text), []byte(">>"), false)
	}
	f.Fuzz(func(t *testing.T, text, body []byte, atEnd bool) {
		where := fence.AfterShebang
		if atEnd {
			where = fence.AtEnd
		}
		original := bytes.Clone(text)
		once, err := markers.Put(text, body, where)
		if errors.Is(err, fence.ErrUnbalanced) {
			return
		}
		if twice, err := markers.Put(once, body, where); err != nil || !markers.Has(once) || !bytes.Equal(once, twice) {
			t.Fatalf("a second Put turned %q into %q, %v", once, twice, err)
		}
		back, err := markers.Remove(once)
		if err != nil || back == nil || markers.Has(back) {
			t.Fatalf("Remove(%q) = %q, %v", once, back, err)
		}
		if !markers.Has(text) && !bytes.Equal(back, text) {
			t.Fatalf("%q came back as %q", text, back)
		}
		if !bytes.Equal(text, original) {
			t.Fatal("the caller's text was changed")
		}
	})
}
