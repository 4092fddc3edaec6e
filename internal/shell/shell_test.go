package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
	"bd-explore/internal/plain"
)

func TestAShellGivesBdTheTextAsItWas(t *testing.T) {
	gittest.Need(t, "sh")
	for _, text := range []string{"plain", "two words", `it's "so"`, "$(echo no) `echo no` $HOME; *", "a\nb\tc", "\x1b[2J\\n%s\u202e", "-x", ""} {
		c := New("bd comments add", "k-1", text).With("author", "a="+text)
		line := c.String()
		if plain.Line(line) != line {
			t.Errorf("%q is not safe to print", line)
		}
		out, err := exec.CommandContext(t.Context(), "sh", "-c", `bd() { printf '%s\0' "$@"; }; `+line).Output()
		want := []string{"comments", "add", "k-1", text, "--author=a=" + text, ""}
		if strings.HasPrefix(text, "-") {
			want = []string{"comments", "add", "--author=a=" + text, "--", "k-1", text, ""}
		}
		if got := strings.Split(string(out), "\x00"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q (%v)", line, got, want, err)
		}
	}
}
