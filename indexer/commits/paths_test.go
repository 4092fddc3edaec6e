package commits

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

func TestAMergeDecidesWhichFilesExist(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	text := strings.Repeat("a line of the kiln\n", 20)
	g.Commit("add", "kept", "1", "dropped", "2", "old", text)
	g.Git("checkout", "-qb", "side")
	g.Git("rm", "-q", "kept", "old")
	g.Commit("side", "dropped", "3", "refused", "4")
	g.Git("checkout", "-q", "main")
	g.Git("rm", "-q", "dropped")
	g.Git("mv", "old", "new")
	g.Commit("main", "kept", "5")
	g.Git("merge", "-q", "-s", "ours", "--no-commit", "side")
	g.Commit("merge", "slipped in", "6")
	ix, _ := open(t, g, "")
	for _, want := range []struct{ file, latest, lastChange string }{
		{"kept", "kept", "main"}, {"dropped", "", "main"}, {"refused", "", "side"}, {"old", "new", "side"},
		{"slipped in", "slipped in", "merge"}, {"never", "", ""},
	} {
		got := want
		got.latest = ix.Moves().Latest(want.file, 0)
		got.lastChange = ""
		if c := ix.LastChange(want.file); c != nil {
			got.lastChange = c.Subject
		}
		if got != want || ix.Exists(want.file) != (want.latest == want.file) {
			t.Errorf("got %q, want %q; exists: %t", got, want, ix.Exists(want.file))
		}
	}
}

// In these histories every commit, merges too, has any of a few files.
func TestFilesExistAsTheTipsTreeSays(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	random := rand.New(rand.NewPCG(5, 6))
	var stream strings.Builder
	trees := make([][]string, 30)
	for i := range trees {
		fmt.Fprintf(&stream, "commit refs/heads/main\nmark :%d\ncommitter c <c@example.com> %[1]d +0000\ndata 0\n", i+1)
		if i > 3 {
			fmt.Fprintf(&stream, "from :%d\n", i-random.IntN(3))
		}
		if i > 3 && random.IntN(2) == 0 {
			fmt.Fprintf(&stream, "merge :%d\n", i-3)
		}
		stream.WriteString("deleteall\n")
		for _, file := range []string{"a", "b", "c/a", "c/b"} {
			if random.IntN(3) > 0 {
				fmt.Fprintf(&stream, "M 644 inline %s\ndata 1\n%d\n", file, random.IntN(3))
				trees[i] = append(trees[i], file)
			}
		}
		fmt.Fprintf(&stream, "get-mark :%d\n", i+1)
	}
	dir := t.TempDir()
	for i, tip := range strings.Fields(g.Feed(stream.String(), "fast-import", "--quiet")) {
		g.Write(".git/HEAD", tip+"\n")
		ix, _ := open(t, g, dir)
		got := slices.DeleteFunc(ix.Paths(""), func(file string) bool { return !ix.Exists(file) })
		if !slices.Equal(got, trees[i]) {
			t.Errorf("commit %d has %v, want %v", i, got, trees[i])
		}
	}
}
