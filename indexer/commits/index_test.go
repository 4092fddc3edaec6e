package commits

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
)

// open returns the index of HEAD, and the path of its file in dir.
func open(t *testing.T, g gittest.Repo, dir string) (*Index, string) {
	t.Helper()
	repo, err := gitrepo.Find(g.Dir, g.Env)
	g.Check(err)
	t.Cleanup(func() { _ = repo.Close() })
	head, err := repo.Head(t.Context())
	g.Check(err)
	cache := NewCache(repo, dir)
	ix, err := cache.Open(t.Context(), head)
	g.Check(err)
	t.Cleanup(func() { _ = ix.Close() })
	return ix, cache.path(head)
}

func read(g gittest.Repo, path string) []byte {
	data, err := os.ReadFile(path)
	g.Check(err)
	return data
}

// contents lists the entries of an index. The paths that end in a name are in any order.
func contents(ix *Index) (all []string) {
	for _, e := range ix.under("") {
		value := string(e.value)
		if base, isBase := strings.CutPrefix(string(e.key), byBase); isBase {
			value = strings.Join(ix.EndingIn(base), " ")
		}
		all = append(all, string(e.key), value)
	}
	return all
}

func subjects(ix *Index, touches []Touch) string {
	var all []string
	for _, touch := range touches {
		all = append(all, ix.Commit(touch.Row).Subject)
	}
	return strings.Join(all, " ")
}

func TestAnIndexDependsOnlyOnItsTip(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	random := rand.New(rand.NewPCG(1, 2))
	dir := t.TempDir()
	g.Commit("first", "f", "x")
	g.Git("branch", "side")
	other := "side"
	for i := range 45 {
		switch random.IntN(7) {
		case 0, 1:
			here := g.Git("branch", "--show-current")
			g.Git("checkout", "-q", other)
			other = here
		case 2:
			g.Git("merge", "-q", "--no-ff", other)
		case 3:
			g.Git("commit", "-q", "--allow-empty", "--amend", "-m", fmt.Sprint("Amend k-", i))
		default:
			// Paths recur and share their last names, and messages fill several blocks.
			message := fmt.Sprint("Fix k-", i%5, "\n\n", strings.Repeat("word ", random.IntN(blockSize/4)))
			g.Commit(message, fmt.Sprint("not-", other, "/d", random.IntN(4), "/f"), fmt.Sprint(i))
		}
		ix, _ := open(t, g, dir)
		fresh, _ := open(t, g, t.TempDir())
		if !slices.Equal(contents(ix), contents(fresh)) {
			t.Fatalf("step %d: the updated index is not a fresh one", i)
		}
		base := ix.Find(g.Git("merge-base", "HEAD", other))
		var got []string
		for _, row := range ix.Since(ix.Find(g.Git("rev-parse", "HEAD")).Row, []Row{base.Row}) {
			got = append(got, ix.Commit(row).ID)
		}
		want := strings.Fields(g.Git("rev-list", base.ID+"..HEAD"))
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("step %d: Since gives %v, and git %v", i, got, want)
		}
	}
	if files, _ := os.ReadDir(dir); len(files) > keptFiles {
		t.Errorf("%d files are kept", len(files))
	}
}

func TestKnownCommitsAreNotReadAgain(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	dir := t.TempDir()
	g.Commit("one", "f", "1")
	g.Commit("two", "f", "2")
	open(t, g, dir)
	g.Git("commit", "-q", "--amend", "-m", "again")
	ix, _ := open(t, g.With("PATH="), dir)
	if got := subjects(ix, ix.Follow("f")); got != "one" || len(ix.Unread()) != 1 {
		t.Errorf("without git: %q, and unread %v", got, ix.Unread())
	}
	ix, _ = open(t, g, dir)
	if got := subjects(ix, ix.Follow("f")); got != "one again" {
		t.Errorf("with git: %q", got)
	}
}

func TestFollowThroughBranchesAndReusedNames(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	text := strings.Repeat("a line of the kiln\n", 20)
	g.Commit("namesake", "new", "something else")
	g.Git("rm", "-q", "new")
	g.Commit("gone")
	g.Commit("add", "old", text)
	g.Git("checkout", "-qb", "side")
	g.Commit("beside", "old", text+"more\n")
	g.Git("checkout", "-q", "main")
	g.Git("mv", "old", "new")
	g.Commit("rename")
	g.Git("merge", "-q", "side")
	ix, _ := open(t, g, "")
	if got := ix.Latest("old", 0); got != "new" {
		t.Errorf("old is now %q", got)
	}
	g.Commit("successor", "old", "another file")
	ix, _ = open(t, g, "")
	if got := subjects(ix, ix.Follow("new")); got != "add rename beside" {
		t.Errorf("got %q", got)
	}
}

func TestDamageIsMendedWhereItIsMet(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	dir := t.TempDir()
	for i := range 4 {
		g.Commit(fmt.Sprint("c", i, "\n\n", strings.Repeat("word ", blockSize/4)), "f", fmt.Sprint(i))
	}
	_, path := open(t, g, dir)
	whole := read(g, path)
	for _, at := range []int{0, len(whole) / 2, len(whole) - 9, len(whole) - 1} {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:at]} {
			g.Check(os.WriteFile(path, damaged, 0o600))
			ix, _ := open(t, g, dir)
			if got := subjects(ix, ix.Follow("f")); got != "c0 c1 c2 c3" {
				t.Errorf("damaged at %d: got %q", at, got)
			}
			if err := ix.Check(); err != nil || !bytes.Equal(read(g, path), whole) {
				t.Errorf("damaged at %d: not mended (%v)", at, err)
			}
		}
	}
}
