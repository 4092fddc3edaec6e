package terminal

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestWrap(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, line, want string }{
		{"a line that fits is untouched", "\tab  ", "\tab  "},
		{"at a space", "one two three four", "one two\n  three four"},
		{"a full row", "twelve chars and", "twelve chars\n  and"},
		{"an id stays whole", "look at bd-a1f.2", "look at\n  bd-a1f.2"},
		{"a word longer than a row", "  abcdefghijklmnop", "  abcdefghij\n  klmnop"},
		{"wide characters", "日本語の文章を折り返す", "日本語の文章\n  を折り返す"},
		{"a closing mark starts no row", "日本語の文章。次", "日本語の文\n  章。次"},
		{"a joined emoji is one character", "family 👨‍👩‍👧 ab cd", "family 👨‍👩‍👧 ab\n  cd"},
		{"an accent takes no room", "cafe\u0301 cafe\u0301 ab", "cafe\u0301 cafe\u0301 ab"},
		{"a tab", "a\tbcd efg", "a       bcd\n  efg"},
		{"colour takes no room", "\x1b[1mtwelve\x1b[0m chars", "\x1b[1mtwelve\x1b[0m chars"},
		{"colour goes on", "one \x1b[32mtwo three\x1b[0m!", "one \x1b[32mtwo\x1b[0m\n  \x1b[32mthree\x1b[0m!"},
	} {
		if got := Wrap(c.line, 12, "  "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestWrapFitsAndLosesOnlySpaces(t *testing.T) {
	t.Parallel()
	pieces := []string{" ", " ", "\t", "a", "word", "bd-a1f", "語", "。", "🎉", "\x1b[1mb c\x1b[0m", strings.Repeat("x", 30)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var line strings.Builder
		for range random.IntN(40) {
			line.WriteString(pieces[random.IntN(len(pieces))])
		}
		width := 4 + random.IntN(60)
		wrapped := Wrap(line.String(), width, strings.Repeat(" ", random.IntN(40)))
		kept := ""
		for row := range strings.SplitSeq(wrapped, "\n") {
			if Width(row) > width {
				t.Fatalf("%q at %d columns has the row %q", line.String(), width, row)
			}
			kept += Plain(row)
		}
		if strings.ReplaceAll(kept, " ", "") != strings.ReplaceAll(Plain(line.String()), " ", "") {
			t.Fatalf("%q became %q", line.String(), wrapped)
		}
	}
}
