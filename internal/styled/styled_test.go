package styled

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFormatKeepsRoles(t *testing.T) {
	t.Parallel()
	text := Format("%s has %.1f of %q", As(ID, "a-1%d"), 0.25, "100%s")
	if got, want := text.String(), `a-1%d has 0.2 of "100%s"`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Contains(text, Span{Role: ID, Text: "a-1%d"}) {
		t.Errorf("the id lost its role: %#v", text)
	}
}

func TestALineIsOneHarmlessLine(t *testing.T) {
	t.Parallel()
	lines := Lines{{Lead: "│ ", Text: Format("%s %s", "a\nb\x1b\xff", Advice("store", "c\rd"))}}
	want := "│ a␊b␛\ufffd --store c␍d\n"
	if got := lines.String(); got != want || lines.Size() != utf8.RuneCountInString(want) {
		t.Errorf("got %q of size %d, want %q", got, lines.Size(), want)
	}
}

func TestClipMarksItsCutAndKeepsAdviceWhole(t *testing.T) {
	t.Parallel()
	lines := Lines{{Text: Format("größe")}, {}, {Lead: "    ", Text: Format("see %s now", Advice("at", "all"))}}
	for n := 2; n < lines.Size(); n++ {
		got := lines.Clip(n).String()
		kept, isMarked := strings.CutSuffix(got, "…\n")
		if utf8.RuneCountInString(got) > n || !isMarked || !strings.HasPrefix(lines.String(), kept) {
			t.Errorf("within %d: %q", n, got)
		}
		if strings.Contains(got, "-") && !strings.Contains(got, "--at all") {
			t.Errorf("within %d, a part of a flag: %q", n, got)
		}
	}
}
