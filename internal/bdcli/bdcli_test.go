package bdcli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"bd-explore/internal/gitrepo/gittest"
)

// script installs a shell script as dir/bd.
func script(t testing.TB, g gittest.Repo, dir, body string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a system that runs #! scripts")
	}
	g.Write(dir+"/bd", "#!/bin/sh\n"+body+"\n")
	g.Check(os.Chmod(g.Path(dir+"/bd"), 0o700))
	return g.Path(dir + "/bd")
}

func client(t testing.TB, g gittest.Repo, path string) *Client {
	t.Helper()
	c, err := Find(g.Env.With("BEADS_PATH=" + path))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// The tests that write a script and run it are not parallel: a fork elsewhere
// could still hold the file open, which Linux reports as "text file busy".

func TestFindSkipsOurOwnProgram(t *testing.T) {
	g := gittest.Scratch(t)
	g.Write("go.mod", "module bd-explore\n", "cmd/bd-explore/main.go", "package main\n\nfunc main() {}\n",
		"link/bd", "-> ../copy/bd", "data/bd", "not executable", "folder/bd/x", "")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-trimpath", "-o", "copy/bd", "./cmd/bd-explore")
	build.Dir = g.Dir
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	genuine, other := script(t, g, "real", ""), script(t, g, "other", "")
	path := func(dirs ...string) string {
		for i := range dirs {
			dirs[i] = g.Path(dirs[i])
		}
		return "PATH=" + strings.Join(dirs, string(os.PathListSeparator))
	}
	cwd, err := os.Getwd()
	g.Check(err)
	relative, err := filepath.Rel(cwd, g.Path("real"))
	g.Check(err)

	for name, c := range map[string]struct{ path, beadsPath, want string }{
		"past wrappers and junk": {path("absent", "copy", "link", "data", "folder", "real", "other"), "", genuine},
		"only wrappers":          {path("copy", "link"), "", ""},
		"a relative entry":       {"PATH=" + relative, "", ""},
		"named":                  {path("real"), other, other},
		"named, but the wrapper": {path("copy", "real"), g.Path("link/bd"), genuine},
		"named by a bare name":   {path("copy", "real"), "bd", genuine},
		"named wrongly":          {path("real"), g.Path("data/bd"), ""},
	} {
		got, err := Find(g.Env.With(c.path, "BEADS_PATH="+c.beadsPath))
		if c.want == "" && !errors.Is(err, ErrNotFound) || c.want != "" && (err != nil || got.Path != c.want) {
			t.Errorf("%s: got %+v, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestRunPassesArgumentsAndACleanEnvironment(t *testing.T) {
	g := gittest.Scratch(t).With("GIT_DIR=x", "GIT_INDEX_FILE=x", "BD_GIT_HOOK=1", "BD_DISABLE_METRICS=0", "BEADS_ACTOR=me",
		"BD_JSON_ENVELOPE=1", "GIT_CONFIG_COUNT=0")
	c := client(t, g, script(t, g, "bin", `cat; printf '[%s]' "$@" "$PWD" "$GIT_DIR$GIT_INDEX_FILE$BD_GIT_HOOK" "$BD_DISABLE_METRICS" "$BEADS_ACTOR $BD_JSON_ENVELOPE $GIT_CONFIG_COUNT"`))
	got, err := c.At(g.Path(".beads")).Run(t.Context(), "create", "two words; $HOME *", "")
	if want := "[create][two words; $HOME *][][" + g.Dir + "][][1][me 0 0]"; string(got) != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestAtOverridesTheStoreInTheEnvironment(t *testing.T) {
	g := gittest.Scratch(t)
	g.Write(".beads/a.db", "", "other/.beads/a.db", "", "odd/a.db", "")
	c := client(t, g, script(t, g, "bin", `printf %s "$PWD|$BEADS_DIR|$BEADS_DB"`))
	for _, k := range []struct{ dir, env, want string }{
		{".beads", "A=b", "~||"},
		{"odd", "A=b", "~|~/odd|"},
		{".beads", "BEADS_DIR=~/other/.beads", "~|~/.beads|"},
		{".beads", "BEADS_DB=~/other/.beads/a.db", "~||"},
		{".beads", "BEADS_DB=~/.beads/a.db", "~||~/.beads/a.db"},
	} {
		got, err := c.with(strings.ReplaceAll(k.env, "~", g.Dir)).At(g.Path(k.dir)).Run(t.Context())
		if string(got) != strings.ReplaceAll(k.want, "~", g.Dir) || err != nil {
			t.Errorf("%s with %s: got %s, %v; want %s", k.dir, k.env, got, err, k.want)
		}
	}
}

func TestExportAsksAsEachKindOfStoreAllows(t *testing.T) {
	g := gittest.Scratch(t)
	const (
		recent = `echo "$@" ${BD_MIGRATION_FREEZE_FILE:+frozen}`
		old    = `[ "$2" != --all ] && echo "$1 $2" >"$4"`
		broken = `[ "$3" = --help ]`
	)
	for _, c := range []struct {
		bd   string
		kind Kind
		want string
	}{
		{recent, Dolt, "export --all --readonly\n"},
		{recent, Proxied, "export --all --readonly=false frozen\n"},
		{recent, SQLite, "export --all --readonly\n"},
		{old, Dolt, "export --sandbox\n"},
		{old, SQLite, "export --sandbox\n"},
		{broken, Dolt, ""},
	} {
		var out bytes.Buffer
		err := client(t, g, script(t, g, "bin", c.bd)).Export(t.Context(), g.Path(".beads"), c.kind, &out)
		if out.String() != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%s, kind %d: got %q, %v; want %q", c.bd, c.kind, out.String(), err, c.want)
		}
	}
}

func TestRunExplainsFailure(t *testing.T) {
	g := gittest.Scratch(t)
	for body, want := range map[string]string{
		"echo noise; echo no such issue >&2; exit 1": "bd show failed: no such issue",
		`echo '{"error":"locked"}'; exit 1`:          `bd show failed: {"error":"locked"}`,
		"exit 3":                                     "bd show failed: exit status 3",
	} {
		if _, err := client(t, g, script(t, g, "bin", body)).Run(t.Context(), "--json", "show", "x"); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	c := client(t, g, script(t, g, "bin", "exec sleep 30"))
	c.Timeout = 50 * time.Millisecond
	if _, err := c.At(g.Path(".beads")).Run(t.Context(), "list"); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "no answer in 50ms") {
		t.Errorf("a bd that hangs: got %v", err)
	}
}

// realStore makes a store with the bd that variable names.
func realStore(t *testing.T, variable string, initOptions ...string) (gittest.Repo, *Client) {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		t.Skipf("needs the real bd: set %s to its path", variable)
	}
	g := gittest.New(t).With("BEADS_NO_DAEMON=1")
	c := client(t, g, path)
	run(t, g, c, append([]string{"init", "-p", "t", "-q"}, initOptions...)...)
	return g, c
}

func run(t *testing.T, g gittest.Repo, c *Client, args ...string) {
	t.Helper()
	if _, err := c.At(g.Path(".beads")).Run(t.Context(), args...); err != nil {
		t.Fatal(err)
	}
}

// contents fingerprints every file in the work tree, apart from bd's empty lock files.
func contents(g gittest.Repo) (list []string) {
	g.Check(filepath.WalkDir(g.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if len(data) > 0 {
			list = append(list, fmt.Sprintf("%s %x", path, sha256.Sum256(data)))
		}
		return err
	}))
	return list
}

// export returns the lines of an export, which must change no file.
func export(t *testing.T, g gittest.Repo, c *Client, kind Kind) []string {
	t.Helper()
	before := contents(g)
	var out bytes.Buffer
	g.Check(c.with("BEADS_DB="+g.Path("../other.db"), "BEADS_DIR="+g.Path("..")).Export(t.Context(), g.Path(".beads"), kind, &out))
	if after := contents(g); !slices.Equal(after, before) {
		t.Errorf("exporting changed %q", slices.DeleteFunc(after, func(file string) bool { return slices.Contains(before, file) }))
	}
	return strings.Split(strings.TrimSpace(out.String()), "\n")
}

const stranger = `{"id":"t-far","title":"stranger","status":"open","priority":2,"issue_type":"task"}` + "\n"

func TestExportFromDolt(t *testing.T) {
	t.Parallel()
	g, c := realStore(t, "BD_EXPLORE_TEST_BD", "--skip-agents", "--skip-hooks")
	g.Write(".beads/issues.jsonl", stranger)
	if lines := export(t, g, c, Dolt); lines[0] != "" {
		t.Errorf("an empty database took in the file: %q", lines)
	}
	g.Check(os.Remove(g.Path(".beads/issues.jsonl")))
	run(t, g, c, "create", "walrus")
	run(t, g, c, "create", "wisp", "--ephemeral")
	run(t, g, c, "create", "letter", "--type", "message")
	run(t, g, c, "create", "by ann", "--actor", "ann")
	run(t, g, c, "create", "by bob", "--actor", "bob")
	run(t, g, c, "remember", "tides turn", "--key", "sea")
	// An export is now due, and an upgrade seems to have happened.
	g.Write(".beads/config.yaml", "export.auto: true\nexport.exclude_owners: ann\nexport.exclude_owner: bob\n", ".beads/.local_version", "1.0.5\n")
	lines := export(t, g, c, Dolt)
	if len(lines) != 6 || lines[5] != `{"_type":"memory","key":"sea","value":"tides turn"}` {
		t.Errorf("got %q", lines)
	}

	if c.Lacks(t.Context(), "sync") || !c.Lacks(t.Context(), "nosuch") || !c.Lacks(t.Context(), "export", "--nosuch") {
		t.Error("Lacks is wrong about sync, or about what bd never had")
	}

	clone := g.Clone()
	if err := c.Export(t.Context(), clone.Path(".beads"), Dolt, io.Discard); !errors.As(err, new(*Error)) {
		t.Errorf("a clone without a database: got %v", err)
	}
}

func TestExportFromSQLite(t *testing.T) {
	t.Parallel()
	g, c := realStore(t, "BD_EXPLORE_TEST_BD_SQLITE")
	run(t, g, c, "create", "walrus", "--no-auto-flush")
	g.Write(".beads/issues.jsonl", stranger)
	if lines := export(t, g, c, SQLite); len(lines) != 1 || !strings.Contains(lines[0], "walrus") {
		t.Errorf("got %q", lines)
	}
}

func BenchmarkFind(b *testing.B) {
	path := os.Getenv("BD_EXPLORE_TEST_BD")
	if path == "" {
		b.Skip("needs the real bd: set BD_EXPLORE_TEST_BD to its path")
	}
	g := gittest.Scratch(b)
	for b.Loop() {
		client(b, g, path)
	}
}
