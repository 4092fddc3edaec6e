// Package bdtest makes real bd stores for tests, with a scratch home directory
// and no telemetry.
package bdtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

// The variables that name the programs. A test that needs one is skipped without it.
const (
	BdVariable = "BD_EXPLORE_TEST_BD"
	// EarlierBdVariable names bd 1.0.5.
	EarlierBdVariable = "BD_EXPLORE_TEST_BD_EARLIER"
	DoltVariable      = "BD_EXPLORE_TEST_DOLT"
)

// OldTextEncoding makes Dolt store text as it did before 2.0. Give it to New.
const OldTextEncoding = "DOLT_USE_ADAPTIVE_ENCODING=false"

// Store is a git repository with a Dolt store whose ids start with "t-".
// Any failure ends the test.
type Store struct {
	gittest.Repo
	// Served says that bd reaches the database through a server.
	Served bool
	// Earlier says that bd is 1.0.5.
	Earlier bool

	t testing.TB
}

// Sized returns short, or long if BD_EXPLORE_TEST_LONG asks for the full sizes.
func Sized(short, long int) int {
	if os.Getenv("BD_EXPLORE_TEST_LONG") == "1" {
		return long
	}
	return short
}

func program(t testing.TB, variable string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		t.Skipf("%s is not set", variable)
	}
	return path
}

// empty returns a repository in which bd has not run.
func empty(t testing.TB, env ...string) Store {
	t.Helper()
	program(t, BdVariable)
	repo := gittest.New(t).With(
		"BD_DISABLE_METRICS=1", "BD_DISABLE_EVENT_FLUSH=1", "DO_NOT_TRACK=1", "DOLT_DISABLE_EVENT_FLUSH=1",
		"BD_NON_INTERACTIVE=1", "BEADS_ACTOR=tester",
	).With(env...)
	repo.Git("config", "--global", "user.name", "tester")
	repo.Git("config", "--global", "user.email", "tester@example.com")
	repo.Write("../.dolt/config_global.json",
		`{"metrics.disabled":"true","versioncheck.disabled":"true","user.name":"tester","user.email":"tester@example.com"}`)
	return Store{Repo: repo, t: t}
}

// New returns an embedded store, in which bd runs with more NAME=value variables.
func New(t testing.TB, env ...string) Store {
	t.Helper()
	s := empty(t, env...)
	s.Bd("init", "-p", "t", "-q", "--skip-agents", "--skip-hooks")
	return s
}

// NewEarlier returns an embedded store that bd 1.0.5 works on.
func NewEarlier(t testing.TB) Store {
	t.Helper()
	s := empty(t)
	program(t, EarlierBdVariable)
	s.Earlier = true
	s.Bd("init", "-p", "t", "-q", "--skip-agents", "--skip-hooks")
	return s
}

// Upgraded returns the same store with the latest bd, which migrates it when it first runs.
func (s Store) Upgraded() Store {
	s.Earlier = false
	return s
}

// NewServed returns a store whose server runs on loopback, at most until the test ends.
func NewServed(t testing.TB) Store {
	t.Helper()
	doltDir := filepath.Dir(program(t, DoltVariable))
	s := empty(t, "PATH="+doltDir+string(os.PathListSeparator)+os.Getenv("PATH"))
	s.Served = true
	t.Cleanup(func() { _, _ = s.TryBd("dolt", "stop") })
	s.Bd("init", "--server", "-p", "t", "-q", "--skip-agents", "--skip-hooks")
	return s
}

// Copy returns a second embedded store with the same history, as on another machine.
func (s Store) Copy() Store {
	s.t.Helper()
	twin := empty(s.t)
	twin.Earlier = s.Earlier
	twin.Repo = twin.With(s.Env...).With("HOME=" + filepath.Dir(twin.Dir))
	s.Check(os.CopyFS(twin.Path(".beads"), os.DirFS(s.Path(".beads"))))
	s.Check(os.Chmod(twin.Path(".beads"), 0o700))
	return twin
}

// DatabaseDir returns the directory that holds the database's .dolt.
func (s Store) DatabaseDir() string {
	if s.Served {
		return s.Path(".beads/dolt/t")
	}
	return s.Path(".beads/embeddeddolt/t")
}

// NomsDir returns the directory of the database's chunk store.
func (s Store) NomsDir() string { return filepath.Join(s.DatabaseDir(), ".dolt", "noms") }

// TryBd runs bd and returns its trimmed output. The error holds its complaint.
func (s Store) TryBd(args ...string) (string, error) {
	if s.Earlier {
		return s.run(os.Getenv(EarlierBdVariable), s.Dir, args)
	}
	return s.run(os.Getenv(BdVariable), s.Dir, args)
}

// Bd runs a bd command that has to succeed.
func (s Store) Bd(args ...string) string {
	s.t.Helper()
	out, err := s.TryBd(args...)
	s.Check(err)
	return out
}

// Dolt runs a dolt command in the database's directory.
func (s Store) Dolt(args ...string) string {
	s.t.Helper()
	out, err := s.run(program(s.t, DoltVariable), s.DatabaseDir(), args)
	s.Check(err)
	return out
}

func (s Store) run(program, dir string, args []string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...) // Not under the test's context, which ends before its cleanups.
	cmd.Dir = dir
	cmd.Env = s.Env
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %.100q: %w: %s%s", filepath.Base(program), args, err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

// Lines maps a bead's id, or "mem:" and a memory's key, to its line in an export.
type Lines map[string]string

// Export returns what `bd export --all` prints.
func (s Store) Export() Lines {
	s.t.Helper()
	return parseLines(s.t, s.Bd("export", "--all"))
}

func parseLines(t testing.TB, export string) Lines {
	t.Helper()
	lines := Lines{}
	for line := range strings.Lines(export) {
		var names struct{ ID, Key string }
		if err := json.Unmarshal([]byte(line), &names); err != nil {
			t.Fatal(err)
		}
		if names.ID == "" {
			names.ID = "mem:" + names.Key
		}
		lines[names.ID] = strings.TrimSuffix(line, "\n")
	}
	return lines
}
