package plain

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestLine(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"a\tß 灯 👩\u200d🔬":              "a\tß 灯 👩\u200d🔬",
		"\x1b[2J\r\n\x00\x7f":          "␛[2J␍␊␀␡",
		"\u009b\u2028\u202e\u2066\xff": "\ufffd\ufffd\ufffd\ufffd\ufffd",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzHarmless(f *testing.F) {
	f.Add("a\tb\nc\x1b\u0085\u2029\u2069\x7f\xff\"\\")
	unsafe := func(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }
	f.Fuzz(func(t *testing.T, text string) {
		line := Line(text)
		if strings.ContainsFunc(line, unsafe) || !utf8.ValidString(line) || utf8.RuneCountInString(line) != utf8.RuneCountInString(text) {
			t.Errorf("Line(%q) = %q", text, line)
		}
		if got := Text(text); strings.ReplaceAll(got, "\n", "␊") != line || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("Text(%q) = %q", text, got)
		}
		safe, err := JSON(text)
		if err != nil {
			t.Fatal(err)
		}
		var back string
		if json.Unmarshal([]byte(safe), &back) != nil || back != string([]rune(text)) || strings.ContainsFunc(strings.TrimSuffix(safe, "\n"), unsafe) {
			t.Errorf("JSON(%q) = %s", text, safe)
		}
	})
}

func TestAShellReadsShellWordBack(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	for _, text := range []string{"", "bd-a1.2", "a b", "it's", `a"\b`, "a$HOME", "a;b", "*", "~", "a\nb", "é"} {
		out, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+ShellWord(text)).Output()
		if err != nil || string(out) != "["+text+"]" {
			t.Errorf("%q came back as %q, %v", text, out, err)
		}
	}
}
