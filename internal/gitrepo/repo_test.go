package gitrepo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

const noGit = "PATH="

func find(t testing.TB, g gittest.Repo) *Repo {
	t.Helper()
	r, err := Find(g.Dir, g.Env)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { g.Check(r.Close()) })
	return r
}

// must is for calls whose failure leaves nothing to test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// history makes four commits of a file large enough to be packed as deltas.
func history(t testing.TB, initOptions ...string) gittest.Repo {
	t.Helper()
	g := gittest.New(t, initOptions...)
	for i := range 4 {
		g.At(fmt.Sprintf("2026-01-0%dT12:00:00+02:00", i+1)).Commit(fmt.Sprint("step ", i),
			"dir/file", strings.Repeat("the same line\n", 200)+fmt.Sprintln("version", i), fmt.Sprint("other", i), "x")
	}
	return g
}

func readFile(t testing.TB, r *Repo, c Commit, path string) (string, error) {
	t.Helper()
	entry, err := r.EntryAt(t.Context(), c.ID, path)
	if entry.ID == "" {
		return "", err
	}
	blob, size, err := r.Blob(t.Context(), entry.ID)
	if err != nil {
		return "", err
	}
	defer func() { _ = blob.Close() }()
	data, err := io.ReadAll(blob)
	h := BlobHasher(r, size)
	h.Write(data)
	if sum := fmt.Sprintf("%x", h.Sum(nil)); ID(sum) != entry.ID {
		t.Errorf("blob %s hashes to %s", entry.ID, sum)
	}
	return string(data), err
}

// describe lists a repository's history as describeWithGit does.
func describe(t *testing.T, r *Repo) string {
	t.Helper()
	var out []string
	for _, c := range must(r.Log(t.Context(), must(r.Head(t.Context())), nil)) {
		if single := must(r.Commit(t.Context(), c.ID)); !slices.Equal(single.Parents, c.Parents) {
			t.Errorf("parents of %s: Commit has %v, Log %v", c.ID, single.Parents, c.Parents)
		}
		out = append(out, fmt.Sprintf("%s %s %s %s %s %s", c.ID, c.Tree, c.Parents, c.Author, c.Time.Format("2006-01-02 15:04:05 -0700"), c.Subject()),
			strings.TrimSpace(must(readFile(t, r, c, "dir/file"))))
	}
	return strings.Join(out, "\n")
}

func describeWithGit(g gittest.Repo) string {
	var out []string
	for line := range strings.SplitSeq(g.Git("log", "--reverse", "--format=%H %T [%P] %an %ci %s"), "\n") {
		out = append(out, line, g.Git("cat-file", "blob", strings.Fields(line)[0]+":dir/file"))
	}
	return strings.Join(out, "\n")
}

func fileTimes(t *testing.T, root string) string {
	t.Helper()
	var list strings.Builder
	if err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&list, path, info.Size(), info.ModTime())
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return list.String()
}

func TestEveryKindOfRepositoryReadsAsGitReadsIt(t *testing.T) {
	t.Parallel()
	const format1 = "config core.repositoryFormatVersion 1;"
	for _, kind := range []struct {
		name, init string
		commands   string // git commands that turn a plain repository into this kind
		dir        string
		needsGit   bool
	}{
		{name: "loose"},
		{name: "from a subdirectory", dir: "dir"},
		{name: "from inside .git", dir: ".git/refs"},
		{name: "packed", commands: "gc -q"},
		{name: "packed with ref deltas", commands: "-c repack.useDeltaBaseOffset=false repack -qadf"},
		{name: "pack index version 1", commands: "-c pack.indexVersion=1 repack -qad", needsGit: true},
		{name: "pack index with 64-bit offsets", commands: "repack -qad"},
		{name: "detached", commands: "checkout -q HEAD~1"},
		{name: "HEAD as a symlink", commands: "-c core.preferSymlinkRefs=true checkout -qb other;pack-refs --all", needsGit: true},
		{name: "linked worktree", commands: "worktree add -q -b side ../linked HEAD~1", dir: "../linked"},
		{name: "bare", commands: "clone -q --bare . ../bare.git", dir: "../bare.git"},
		{name: "separate git directory", commands: "init -q --separate-git-dir ../elsewhere"},
		{name: "worktreeConfig", commands: "sparse-checkout set dir"},
		{name: "preciousObjects", commands: format1 + "config extensions.preciousObjects true"},
		{name: "objectFormat sha1", commands: format1 + "config extensions.objectFormat sha1"},
		{name: "relative worktrees", commands: "-c worktree.useRelativePaths=true worktree add -q ../linked", dir: "../linked"},
		{name: "sha256", init: "--object-format=sha256", needsGit: true},
		{name: "sha256 packed", init: "--object-format=sha256", commands: "gc -q", needsGit: true},
		{name: "reftable", init: "--ref-format=reftable", needsGit: true},
		{name: "reftable with replace refs", init: "--ref-format=reftable", commands: "replace --graft HEAD~1", needsGit: true},
		{name: "unusual config", commands: "config remote.o.fetch ^refs/heads/x;config branch.main.rebase merges;config branch.main.merge refs/pull/1/head"},
		{name: "shallow", commands: "clone -q --no-local --depth 2 . ../shallow", dir: "../shallow"},
		{name: "alternates", commands: "clone -q --shared . ../shared", dir: "../shared"},
		{name: "alternates of alternates", commands: "gc -q;clone -q --shared . ../a;clone -q --shared ../a ../b", dir: "../b"},
		{name: "relative alternates", commands: "clone -q --shared . ../shared", dir: "../shared"},
		{name: "loose-* packs", commands: "maintenance run --task=loose-objects;maintenance run --task=loose-objects"},
		{name: "multi-pack-index, commit-graph and cruft", commands: "repack -qd --cruft;multi-pack-index write;commit-graph write --reachable"},
		{name: "replace refs", commands: "replace --graft HEAD~1", needsGit: true},
		{name: "packed replace refs", commands: "replace --graft HEAD~1;pack-refs --all", needsGit: true},
		{name: "replace refs switched off", commands: "replace --graft HEAD~1;config core.useReplaceRefs false", needsGit: true},
		{name: "grafts"},
	} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			g := history(t, strings.Fields(kind.init)...)
			for command := range strings.FieldsFuncSeq(kind.commands, func(c rune) bool { return c == ';' }) {
				g.Git(strings.Fields(command)...)
			}
			switch kind.name {
			case "grafts":
				g.Write(".git/info/grafts", "# comment\n"+g.Git("rev-parse", "HEAD")+" "+g.Git("rev-parse", "HEAD~3")+"\n")
			case "relative alternates":
				g.Write("../shared/.git/objects/info/alternates", "../../../my repo/.git/objects\n")
			case "pack index with 64-bit offsets":
				index := must(filepath.Glob(g.Path(".git/objects/pack/*.idx")))[0]
				g.Check(os.Remove(index))
				g.Git("index-pack", "--index-version=2,64", strings.TrimSuffix(index, "idx")+"pack")
			}
			root := filepath.Dir(g.Dir)
			g = g.In(kind.dir)
			want, before := describeWithGit(g), fileTimes(t, root)

			if got := describe(t, find(t, g)); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			if alone := find(t, g.With(noGit)); kind.needsGit {
				if _, err := alone.Commit(t.Context(), ID(g.Git("rev-parse", "HEAD"))); !errors.Is(err, ErrNoGit) && kind.name != "HEAD as a symlink" {
					t.Errorf("without git: got %v, want ErrNoGit", err)
				}
			} else if got := describe(t, alone); got != want {
				t.Errorf("without git, got:\n%s\nwant:\n%s", got, want)
			}
			if fileTimes(t, root) != before {
				t.Error("reading changed the repository")
			}
		})
	}
}

func TestFind(t *testing.T) {
	t.Parallel()
	g := history(t)
	g.Git("worktree", "add", "-q", "../linked")
	g.Write("../link", "-> my repo/dir", "dir/.git/junk", "")

	r := find(t, g.In("../link"))
	if r.WorkTree != g.Dir || r.GitDir != g.Path(".git") || r.CommonDir != r.GitDir || r.MainWorkTree() != g.Dir {
		t.Errorf("through a symlink and past a false .git: %+v", r)
	}
	r = find(t, g.In("../linked"))
	if r.WorkTree != g.Path("../linked") || r.CommonDir != g.Path(".git") || r.MainWorkTree() != g.Dir {
		t.Errorf("linked worktree: %+v", r)
	}
	for _, outside := range []gittest.Repo{g.In(".."), g.In("absent"), g.In("dir").With("GIT_CEILING_DIRECTORIES=" + g.Dir)} {
		if _, err := Find(outside.Dir, outside.Env); !errors.Is(err, ErrNoRepository) {
			t.Errorf("Find(%s) = %v, want ErrNoRepository", outside.Dir, err)
		}
	}
}

func TestAHooksEnvironmentMisleadsNothing(t *testing.T) {
	t.Parallel()
	g, other := history(t, "--object-format=sha256"), gittest.New(t)
	other.Commit("unrelated")
	r := find(t, g.With("GIT_DIR="+other.Path(".git"), "GIT_WORK_TREE="+other.Dir, "GIT_INDEX_FILE=.git/nothing",
		"GIT_OBJECT_DIRECTORY="+other.Path(".git/objects"), "GIT_CONFIG_PARAMETERS='user.name=leak'"))
	if got, want := describe(t, r), describeWithGit(g); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if got := must(r.Git(t.Context(), "status", "--porcelain")); got != "" {
		t.Errorf("git status sees another index or work tree: %s", got)
	}
	for name := range strings.FieldsSeq(g.Git("rev-parse", "--local-env-vars")) {
		kept := CleanEnv(g.Env.With(name+"=x")).Get(name) != ""
		if kept != (name == "GIT_CONFIG_COUNT" || name == "GIT_CONFIG_PARAMETERS") {
			t.Errorf("CleanEnv keeps %s: %t", name, kept)
		}
	}
}

func TestARepositoryThatGitDistrusts(t *testing.T) {
	t.Parallel()
	g := history(t)
	g.Commit("large", "dir/file", strings.Repeat("0123456789abcdef", 60_000))
	want := describeWithGit(g)
	g = g.With("GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	if got := describe(t, find(t, g)); got != want {
		t.Error("it is not read in process")
	}
	if _, err := find(t, g).Git(t.Context(), "status"); err == nil {
		t.Fatal("git trusts it")
	}
	for _, setting := range [][]string{
		{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=*"},
		{"GIT_CONFIG_PARAMETERS='safe.directory=*'"},
	} {
		if _, err := find(t, g.With(setting...)).Git(t.Context(), "status"); err != nil {
			t.Errorf("with %s: %v", setting, err)
		}
	}
}

func TestPartialClonesFetchNothingAndSayWhatIsMissing(t *testing.T) {
	t.Parallel()
	for _, filter := range []string{"blob:none", "tree:0"} {
		t.Run(filter, func(t *testing.T) {
			t.Parallel()
			g := history(t).Clone("--filter=" + filter)
			before := fileTimes(t, g.Dir)
			for _, r := range []*Repo{find(t, g), find(t, g.With(noGit))} {
				commits := must(r.Log(t.Context(), must(r.Head(t.Context())), nil))
				if _, err := readFile(t, r, commits[0], "dir/file"); !errors.As(err, new(*MissingError)) {
					t.Errorf("an old file: got %v, want a MissingError", err)
				}
				if got := must(readFile(t, r, commits[3], "dir/file")); !strings.HasSuffix(got, "version 3\n") {
					t.Errorf("the checked-out file reads %q", got)
				}
			}
			if fileTimes(t, g.Dir) != before {
				t.Error("reading fetched something")
			}

			r := find(t, g)
			_, advice, _ := strings.Cut(r.AdviseOnMissing(), "`")
			advice, _, _ = strings.Cut(advice, "`")
			g.In("..").Git("-c", "alias.advised=!"+advice, "advised") // through a shell, outside the clone
			if got := must(readFile(t, r, must(r.Commit(t.Context(), must(r.Resolve(t.Context(), "HEAD~3")))), "dir/file")); got == "" {
				t.Error("the advice did not bring the file")
			}
		})
	}
}

func TestAnOpenRepositorySeesChanges(t *testing.T) {
	t.Parallel()
	g := history(t).Clone("--depth=2")
	r := find(t, g)
	seen := map[string]bool{}
	for _, step := range []struct {
		command             string
		shallow, newLineage bool
	}{
		{"status", true, true},
		{"commit -q --allow-empty -m new", true, false},
		{"fetch -q --deepen=1", true, true},
		{"fetch -q --unshallow", false, true},
		{"gc -q --prune=now", false, false},
		{"replace --graft HEAD~2", false, true},
		{"replace -f --graft HEAD~2 origin/main~3", false, true},
	} {
		g.Git(strings.Fields(step.command)...)
		if got, want := describe(t, r), describeWithGit(g); got != want {
			t.Errorf("after %s, got:\n%s\nwant:\n%s", step.command, got, want)
		}
		if r.Shallow() != step.shallow || seen[r.Ancestry()] == step.newLineage {
			t.Errorf("after %s: Shallow is %t and Ancestry %q, having been %v", step.command, r.Shallow(), r.Ancestry(), seen)
		}
		seen[r.Ancestry()] = true
	}
}

func TestRebasing(t *testing.T) {
	t.Parallel()
	g := history(t)
	r := find(t, g)
	if r.Rebasing() {
		t.Error("rebasing before the rebase")
	}
	if _, err := g.Try("", "rebase", "--exec", "false", "HEAD~1"); err == nil || !r.Rebasing() {
		t.Errorf("not rebasing in a stopped rebase (%v)", err)
	}
}
