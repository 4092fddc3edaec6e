package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
)

const issues = ".beads/issues.jsonl"

func find(t testing.TB, g gittest.Repo, path string) *Store {
	t.Helper()
	s, err := Find(Options{Dir: g.Dir, Path: path, Env: g.Env})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { g.Check(s.Close()) })
	return s
}

// working returns the content of the working export, or the error.
func working(s *Store) (string, error) {
	path, _, err := s.WorkingExport()
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

func TestFind(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Commit("stores", issues, "top", ".beads/backup.jsonl", "backup", "src/deep/x", "", "src/config.yaml", "",
		"sub/"+issues, "sub", "sub/dir/x", "")
	g.Git("init", "-q", "nested")
	g.Git("init", "-q", "owned/.beads")
	g.Check(os.MkdirAll(g.Path("src/.beads"), 0o700))
	g.Write("../plain/"+issues, "plain", "../plain/dir/x", "", "../renamed/beads.jsonl", "renamed", "owned/"+issues, "owned",
		"../moved/.beads/redirect", "# where it went\n\n../my repo/sub/.beads\r\n",
		"../stale/.beads/redirect", "../nowhere\n", "../stale/"+issues, "stale",
		"../shortcut", "-> my repo/src", "../linked/.beads", "-> ../plain/.beads")

	for _, c := range []struct{ name, dir, path, env, want, rel string }{
		{name: "at the root", want: "top", rel: ".beads"},
		{name: "upward, past an empty .beads", dir: "src/deep", want: "top", rel: ".beads"},
		{name: "the nearest", dir: "sub/dir", want: "sub", rel: "sub/.beads"},
		{name: "from inside .beads", dir: ".beads", want: "top", rel: ".beads"},
		{name: "from a symlinked directory", dir: "../shortcut", want: "top", rel: ".beads"},
		{name: "from a nested repository", dir: "nested", want: "top", rel: ".beads"},
		{name: "a .beads that is a repository", dir: "owned", want: "owned", rel: "."},
		{name: "in no repository", dir: "../plain/dir", want: "plain"},
		{name: "redirect", dir: "../moved", want: "sub", rel: "sub/.beads"},
		{name: "bad redirect", dir: "../stale", want: "stale"},
		{name: "the user's symlink", dir: "../linked", want: "plain"},
		{name: "a named repository", dir: "..", path: "my repo", want: "top", rel: ".beads"},
		{name: "a named directory in one", path: "src", want: "top", rel: ".beads"},
		{name: "a named .beads", path: g.Path("sub/.beads") + "/", want: "sub", rel: "sub/.beads"},
		{name: "a named redirect", path: "../moved/.beads", want: "sub", rel: "sub/.beads"},
		{name: "the named export", path: issues, want: "top", rel: ".beads"},
		{name: "another named file", path: ".beads/backup.jsonl", want: "backup"},
		{name: "home", path: "~/plain", want: "plain"},
		{name: "--store first", path: "sub", env: "BD_EXPLORE_STORE=../plain", want: "sub", rel: "sub/.beads"},
		{name: "then our variable", env: "BD_EXPLORE_STORE=../plain BEADS_DIR=../renamed", want: "plain"},
		{name: "then bd's", env: "BEADS_DIR=../renamed", want: "renamed"},
		{name: "a hook's variables", env: "GIT_DIR=nested/.git GIT_WORK_TREE=nested", want: "top", rel: ".beads"},
	} {
		s := find(t, g.In(c.dir).With(strings.Fields(c.env)...), c.path)
		if got, err := working(s); got != c.want || s.Rel != c.rel || (s.Repo == nil) != (c.rel == "") || (s.File != "") != (got == "backup") {
			t.Errorf("%s: read %q (%v) from %+v; want %q at %q", c.name, got, err, s, c.want, c.rel)
		}
	}
	for _, path := range []string{"", "absent", ".", "plain/dir/.beads", os.DevNull} {
		if _, err := Find(Options{Dir: g.Path(".."), Path: path, Env: g.Env}); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "--store") {
			t.Errorf("--store %q: got %v, want ErrNotFound with advice", path, err)
		}
	}
}

func TestAStoreThatIsOnlyInGit(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		arrange func(g gittest.Repo) gittest.Repo
		rev     string
	}{
		"deleted": {func(g gittest.Repo) gittest.Repo {
			g.Git("rm", "-rq", ".beads")
			g.Commit("gone")
			return g.In("src")
		}, "HEAD~1"},
		"on a sync branch of origin": {func(g gittest.Repo) gittest.Repo {
			g.Git("branch", "beads-sync")
			g.Git("reset", "-q", "--hard", "HEAD~1")
			return g.Clone().With("PATH=")
		}, "beads-sync"},
		"on any other branch": {func(g gittest.Repo) gittest.Repo {
			g.Git("checkout", "-qb", "code", "HEAD~1")
			return g
		}, "main"},
		"sparse": {func(g gittest.Repo) gittest.Repo { g.Git("sparse-checkout", "set", "src"); return g }, "HEAD"},
		"bare":   {func(g gittest.Repo) gittest.Repo { return g.Clone("--bare") }, "HEAD"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := gittest.New(t)
			g.Commit("code", "src/x", "")
			if _, err := Find(Options{Dir: g.Dir, Env: g.Env}); !errors.Is(err, ErrNotFound) {
				t.Fatalf("before there is a store: got %v", err)
			}
			g.Commit("beads", issues, "kept")
			g = c.arrange(g)
			for _, path := range []string{"", "."} {
				s := find(t, g, path)
				if got, err := committed(t, s, c.rev); got != "kept" {
					t.Errorf("at %s: got %q, %v", c.rev, got, err)
				}
				if _, err := working(s); !errors.Is(err, ErrNoExport) {
					t.Errorf("in the work tree: got %v, want ErrNoExport", err)
				}
			}
		})
	}
}

const manifest = ".beads/embeddeddolt/beads/.dolt/noms/manifest"

func TestLinkedWorktrees(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Commit("main", issues, "main's", ".gitignore", "embeddeddolt\nredirect\n/private\n")
	g.Write(manifest, "1", "private/"+issues, "untracked")
	g.Git("worktree", "add", "-q", "../linked")
	linked := g.In("../linked")
	linked.Commit("linked", issues, "linked's")

	for _, redirect := range []string{"", g.Path(".beads")} {
		linked.Write(".beads/redirect", redirect)
		s := find(t, linked, "")
		file, _ := working(s)
		head, _ := committed(t, s, "HEAD")
		if file != "linked's" || head != "linked's" || s.Root() != linked.Dir {
			t.Errorf("redirect %q: the file is %q and HEAD has %q", redirect, file, head)
		}
		if db, _ := s.Database(); db == nil || db.Dir != g.Path(".beads") {
			t.Errorf("redirect %q: the database is %+v", redirect, db)
		}
		if main := find(t, g, ""); s.CacheKey() != main.CacheKey() || s.CacheKey() == find(t, g, "private").CacheKey() {
			t.Errorf("cache keys: %s and %s", s.CacheKey(), main.CacheKey())
		}
	}

	g.Git("rm", "-rq", "--cached", ".beads")
	g.Git("commit", "-qm", "stealth")
	g.Git("worktree", "add", "-q", "../bare-handed")
	if got, err := working(find(t, g.In("../bare-handed"), "")); got != "main's" {
		t.Errorf("an untracked store seen from a worktree: got %q, %v", got, err)
	}
}

func TestACheckoutEndsWithItsWorktree(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Commit("store", issues, "x")
	g.Git("worktree", "add", "-q", "../linked")
	linked := find(t, g.In("../linked"), "").Checkout()
	lasting := []string{find(t, g, "").Checkout(), find(t, g.Clone("--bare"), "").Checkout()}
	if !exists(linked) {
		t.Errorf("%s does not exist", linked)
	}
	g.Check(os.RemoveAll(g.Path("../linked")))
	g.Check(os.RemoveAll(g.Path(".beads")))
	if exists(linked) || !exists(lasting[0]) || !exists(lasting[1]) {
		t.Errorf("want %s gone, and %s still there", linked, lasting)
	}
}

func TestTheUsersSettingsAreNoStore(t *testing.T) {
	t.Parallel()
	g := gittest.Scratch(t)
	g.Write("../.beads/config.yaml", "actor: me\n", "../.beads/shared-server/dolt/x", "")
	if _, err := Find(Options{Dir: g.Dir, Env: g.Env}); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, want ErrNotFound", err)
	}
	g.Write("../"+issues, "a store at home")
	if got, err := working(find(t, g, "")); got != "a store at home" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestACommittedImitationOfARepositoryCannotVouchForASymlink(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Write("../secret", "secret")
	g.Commit("trap", ".beads/redirect", "fake/.beads", "fake/HEAD", "ref: refs/heads/main\n", "fake/objects/x", "", "fake/refs/x", "",
		"fake/"+issues, "-> ../../../secret")
	if got, err := working(find(t, g, "")); !errors.Is(err, gitrepo.ErrEscapes) {
		t.Errorf("got %q, %v", got, err)
	}
}

// BenchmarkQueryPath times what every query asks of a store that is already indexed.
func BenchmarkQueryPath(b *testing.B) {
	g := gittest.New(b)
	g.Commit("store", issues, "x", ".beads/metadata.json", `{"dolt_mode":"embedded","dolt_database":"beads"}`,
		".beads/config.yaml", strings.Repeat("# export:\n#   auto: false\n\n", 40)+"export.auto: true\n", manifest, "1")
	for b.Loop() {
		s, err := Find(Options{Dir: filepath.Join(g.Dir, ".beads"), Env: g.Env})
		g.Check(err)
		head, err := s.Repo.Head(b.Context())
		g.Check(err)
		_, err = exportAt(b, s, head)
		g.Check(err)
		_, _, err = s.WorkingExport()
		g.Check(err)
		if db, _ := s.Database(); db == nil || !s.AutoExport() {
			b.Fatal("the settings were not read")
		}
		g.Check(s.Close())
	}
}
