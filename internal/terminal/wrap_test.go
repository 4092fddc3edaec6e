package terminal

import (
	"math/rand/v2"
	"strings"
	"testing"

	"bd-explore/internal/styled"
)

func TestWrap(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, line, want string }{
		{"a line that fits is untouched", "\tab  ", "\tab  "},
		{"at a space", "one two three four", "one two\n three four"},
		{"a full row", "twelve chars and", "twelve chars\n and"},
		{"an id stays whole", "look at bd-a1f.2", "look at\n bd-a1f.2"},
		{"a word longer than a row", "  abcdefghijklmnop", "  abcdefghij\n   klmnop"},
		{"wide characters", "日本語の文章を折り返す", "日本語の文章\n を折り返す"},
		{"a closing mark starts no row", "日本語の文章。次", "日本語の文\n 章。次"},
		{"a joined emoji is one character", "family 👨‍👩‍👧 ab cd", "family 👨‍👩‍👧 ab\n cd"},
		{"an accent takes no room", "cafe\u0301 cafe\u0301 ab", "cafe\u0301 cafe\u0301 ab"},
		{"a tab", "a\tbcd efg", "a      bcd\n efg"},
	} {
		line := styled.Line{Lead: " ", Text: styled.Format("%s", c.line)}
		if got := (Screen{Width: 13}).Show(styled.Lines{line}); got != " "+c.want+"\n" {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestColourTakesNoRoomAndEndsWithItsRow(t *testing.T) {
	t.Parallel()
	line := styled.Line{Text: styled.Format("one %s!", styled.As(styled.Good, "two more three"))}
	got := Screen{Width: 12, Color: true}.Show(styled.Lines{line})
	if want := "one \x1b[32mtwo more\x1b[0m\n    \x1b[32mthree\x1b[0m!\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachShapeGoesOnInItsOwnWay(t *testing.T) {
	t.Parallel()
	line := func(shape styled.Shape, lead, text string) styled.Line {
		return styled.Line{Shape: shape, Lead: lead, Text: styled.As(styled.Plain, text)}
	}
	got := Screen{Width: 40}.Show(styled.Lines{
		line(styled.Paragraph, "", "blocked: s-api waits for s-db, s-law and s-rfc"),
		line(styled.Paragraph, "    ", "$ A paragraph keeps its edge, whatever it looks like."),
		line(styled.Paragraph, "    ", "  - A bullet hangs from its dash, as ever."),
		line(styled.Paragraph, "    ", "12. So does an item with a number before it."),
		line(styled.Entry, "    ", "s-db [open · P2 · task] An entry is set in"),
		line(styled.Entry, "    2 │ ├ ", "s-db [open · P2 · task] Trunks go on"),
		line(styled.Entry, "    2 │ └ ", "s-db [open · P2 · task] Or they end"),
		line(styled.Unbroken, "      ", "to break it: bd dep remove s-web s-ios-app"),
	})
	const want = `blocked: s-api waits for s-db, s-law and
    s-rfc
    $ A paragraph keeps its edge,
    whatever it looks like.
      - A bullet hangs from its dash, as
        ever.
    12. So does an item with a number
        before it.
    s-db [open · P2 · task] An entry is
      set in
    2 │ ├ s-db [open · P2 · task] Trunks
      │ │   go on
    2 │ └ s-db [open · P2 · task] Or
      │     they end
      to break it: bd dep remove s-web s-ios-app
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestWrapFitsAndLosesOnlySpaces(t *testing.T) {
	t.Parallel()
	pieces := []string{" ", " ", "\t", "a", "word", "bd-a1f", "語", "。", "🎉", "- ", "\u0301", strings.Repeat("x", 30)}
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		line := styled.Line{Shape: styled.Shape(random.IntN(2)), Lead: strings.Repeat(" ", random.IntN(40))}
		for range random.IntN(40) {
			line.Text = append(line.Text, styled.Span{Text: pieces[random.IntN(len(pieces))]})
		}
		width := 4 + random.IntN(60)
		kept := ""
		for _, row := range wrap(line, width) {
			if widthOf(cellsOf(row)) > width {
				t.Fatalf("%q at %d columns has the row %q", line.Text, width, row)
			}
			kept += row.String()
		}
		if squeezed(kept) != squeezed(line.Text.String()) {
			t.Fatalf("%q became %q", line.Text, kept)
		}
	}
}
