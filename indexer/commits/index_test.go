package commits

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
)

// smallLayer makes a few commits fill a layer.
const smallLayer = 2 << 10

// open returns the index of HEAD, and the path of its top layer in dir.
func open(t *testing.T, g gittest.Repo, dir string) (*Index, string) {
	t.Helper()
	repo, err := gitrepo.Find(g.Dir, g.Env)
	g.Check(err)
	t.Cleanup(func() { _ = repo.Close() })
	head, err := repo.Head(t.Context())
	g.Check(err)
	cache := NewCache(repo, dir)
	cache.fullLayer = smallLayer
	ix, err := cache.Open(t.Context(), head)
	g.Check(err)
	t.Cleanup(func() { _ = ix.Close() })
	return ix, filepath.Join(dir, string(head)+cache.suffix)
}

func contentOf(g gittest.Repo, file string) []byte {
	data, err := os.ReadFile(file)
	g.Check(err)
	return data
}

// contents lists all that an index holds, whatever its layers.
func contents(ix *Index) (all []string) {
	for row := range Row(ix.Len()) {
		all = append(all, fmt.Sprint(ix.Commit(row), ix.Message(row), ix.Changes(row)))
	}
	for _, kind := range []string{byDate, byHash, byPath, byRequest, byTerm, unreadKey, byRevert} {
		for _, l := range ix.under(kind) {
			for row, data := range l.items() {
				all = append(all, fmt.Sprint(l.Key, row, string(data)))
			}
		}
	}
	for _, file := range ix.Paths("") {
		all = append(all, fmt.Sprint(file, ix.EndingIn(path.Base(file)), ix.Follow(file)))
	}
	slices.Sort(all)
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
	g.Commit("second", "f", "y")
	g.Git("branch", "side")
	other := "side"
	tallest := 0
	for i := range 70 {
		switch random.IntN(9) {
		case 0, 1:
			here := g.Git("branch", "--show-current")
			g.Git("checkout", "-q", other)
			other = here
		case 2:
			g.Git("merge", "-q", "--no-ff", "-X", "ours", other)
		case 3:
			g.Commit("to be amended")
			open(t, g, dir)
			g.Git("commit", "-q", "--allow-empty", "--amend", "-m", fmt.Sprint("Amend k-", i))
		case 4:
			recent := strings.Fields(g.Git("rev-list", "-3", "HEAD"))
			g.Git("reset", "-q", "--hard", recent[random.IntN(len(recent))])
		default:
			// Paths recur and share their last names, and messages fill several layers.
			message := fmt.Sprint("Fix k-", i%5, "\n\n", strings.Repeat("word ", random.IntN(smallLayer/8)))
			g.Commit(message, fmt.Sprint("not-", other, "/d", random.IntN(4), "/f"), fmt.Sprint(i))
		}
		ix, _ := open(t, g, dir)
		tallest = max(tallest, len(ix.layers))
		fresh, _ := open(t, g, "")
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
	if tallest < 3 {
		t.Errorf("no index had more than %d layers", tallest)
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
	if got := ix.Moves().Latest("old", 0); got != "new" {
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
		g.Commit(fmt.Sprint("c", i, "\n\n", strings.Repeat("word ", 1000)), "f", fmt.Sprint(i))
	}
	_, file := open(t, g, dir)
	whole := contentOf(g, file)
	for _, at := range []int{0, len(whole) / 2, len(whole) - 9, len(whole) - 1} {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:at]} {
			g.Check(os.WriteFile(file, damaged, 0o600))
			ix, _ := open(t, g, dir)
			if got := subjects(ix, ix.Follow("f")); got != "c0 c1 c2 c3" {
				t.Errorf("damaged at %d: got %q", at, got)
			}
			if err := ix.Check(); err != nil || !bytes.Equal(contentOf(g, file), whole) {
				t.Errorf("damaged at %d: not mended (%v)", at, err)
			}
		}
	}
}
