package commits

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
)

// imported returns a repository with n commits in a line, each of which writes one of fifty files.
func imported(t *testing.T, n int) gittest.Repo {
	t.Helper()
	g := gittest.New(t)
	var stream strings.Builder
	for i := range n {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter c <c@example.com> %d +0000\ndata <<END\nc%d\nEND\n", 1_000_000_000+i, i)
		fmt.Fprintf(&stream, "M 644 inline f%d\ndata <<END\n%d\nEND\n", i%50, i)
	}
	g.Feed(stream.String(), "fast-import", "--quiet")
	g.Git("reset", "-q", "--hard")
	return g
}

func TestWhatIsWrittenFollowsTheChange(t *testing.T) {
	t.Parallel()
	g := imported(t, 100)
	dir := t.TempDir()
	open(t, g, dir)
	for _, step := range []struct {
		command string
		rows    Row
	}{
		{"commit --allow-empty -m next", 1},
		{"commit --allow-empty -m more", 2},
		{"commit --allow-empty --amend -m again", 2},
		{"checkout -b side HEAD~30", 0},
		{"commit --allow-empty -m aside", 1},
		{"checkout main", 2},
		{"merge side", 4},
	} {
		g.Git(strings.Fields(step.command)...)
		ix, _ := open(t, g, dir)
		if top := ix.layers.top(); len(ix.layers) != 2 || top.end-top.first != step.rows {
			t.Errorf("git %s: %d layers, the top one of %d rows", step.command, len(ix.layers), top.end-top.first)
		}
		if got, want := fmt.Sprint(ix.Len()), g.Git("rev-list", "--count", "HEAD"); got != want {
			t.Errorf("git %s: %s commits, want %s", step.command, got, want)
		}
	}
}

func TestCheckFoldsATallStack(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	dir := t.TempDir()
	var ix *Index
	for i := range mostLayers + 1 {
		g.Commit(strings.Repeat("word ", smallLayer/5), "f", fmt.Sprint(i))
		ix, _ = open(t, g, dir)
	}
	if len(ix.layers) != mostLayers+1 {
		t.Fatalf("%d layers", len(ix.layers))
	}
	before := contents(ix)
	g.Check(ix.Check())
	ix, _ = open(t, g, dir)
	if files, _ := os.ReadDir(dir); len(files) != 1 || !slices.Equal(contents(ix), before) {
		t.Errorf("%d files hold %v", len(files), contents(ix))
	}
}

func TestOnlyTheLatestTipsAreKept(t *testing.T) {
	t.Parallel()
	g := imported(t, 50)
	dir := t.TempDir()
	_, base := open(t, g, dir)
	g.Commit("draft")
	for i := range keptTips + 3 {
		g.Git("commit", "--allow-empty", "--amend", "-m", fmt.Sprint("draft ", i))
		open(t, g, dir)
	}
	files, _ := os.ReadDir(dir)
	if _, err := os.Stat(base); err != nil || len(files) != keptTips+1 {
		t.Errorf("%d files are kept, and of the one that they rest on: %v", len(files), err)
	}
}

func TestALowerLayerMayBeLostOrDamaged(t *testing.T) {
	t.Parallel()
	g := imported(t, 50)
	g.Git("checkout", "-qb", "side", "HEAD~20")
	g.Commit("aside", "other", "x")
	g.Git("checkout", "-q", "main")
	_, base := open(t, g, t.TempDir())
	sound := contentOf(g, base)
	g.Git("merge", "-q", "side")
	fresh, _ := open(t, g, "")
	for at := 0; at < len(sound); at += len(sound) / 5 {
		for _, topIsStored := range []bool{false, true} {
			dir := t.TempDir()
			file := filepath.Join(dir, filepath.Base(base))
			g.Check(os.WriteFile(file, sound, 0o600))
			if topIsStored {
				open(t, g, dir)
			}
			damaged := slices.Clone(sound)
			damaged[at] ^= 1
			g.Check(os.WriteFile(file, damaged, 0o600))
			if at == 0 {
				g.Check(os.Remove(file))
			}
			if ix, _ := open(t, g, dir); !slices.Equal(contents(ix), contents(fresh)) {
				t.Errorf("damaged at %d, with the top stored %t: another index", at, topIsStored)
			}
		}
	}
}

func TestOnlyALongBuildReportsProgress(t *testing.T) {
	t.Parallel()
	const n = commitsToAProcess + 20
	g := imported(t, n)
	repo, err := gitrepo.Find(g.Dir, g.Env)
	g.Check(err)
	defer repo.Close()
	cache := NewCache(repo, t.TempDir())
	var reports [][2]int64
	cache.Progress = func(done, total int64) { reports = append(reports, [2]int64{done, total}) }
	for range 2 {
		ix, err := cache.Open(t.Context(), gitrepo.ID(g.Git("rev-parse", "HEAD")))
		g.Check(err)
		g.Check(ix.Close())
		g.Commit("next")
	}
	if len(reports) != 2 || reports[0][0] >= n || reports[1] != [2]int64{n, n} {
		t.Errorf("reported %v", reports)
	}
}
