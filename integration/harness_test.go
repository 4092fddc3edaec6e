// Package integration tests the built binary as its users run it: in real git
// repositories, each test with a home directory and a cache of its own.
package integration

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// binary is the bd-explore under test.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "bd-explore-bin")
	if err == nil {
		binary = filepath.Join(dir, "bd-explore")
		err = install(binary)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "build bd-explore:", err)
		os.Exit(1)
	}
	status := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// install builds the program and copies it to path, as install.sh does. For
// timing that matters: the file that the linker wrote is cached in small pages,
// and starts a tenth slower than it ever will again.
func install(path string) error {
	build := exec.Command("go", "build", "-o", path+".built", "../cmd/bd-explore")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	program, err := os.ReadFile(path + ".built")
	if err != nil {
		return err
	}
	return os.WriteFile(path, program, 0o755)
}

// issue is a bead as bd exports it.
type issue struct {
	ID           string       `json:"id"`
	Title        string       `json:"title"`
	Description  string       `json:"description,omitempty"`
	Design       string       `json:"design,omitempty"`
	Acceptance   string       `json:"acceptance_criteria,omitempty"`
	Notes        string       `json:"notes,omitempty"`
	Status       string       `json:"status"`
	Priority     int          `json:"priority"`
	Type         string       `json:"issue_type"`
	Assignee     string       `json:"assignee,omitempty"`
	CreatedAt    string       `json:"created_at"`
	UpdatedAt    string       `json:"updated_at"`
	ClosedAt     string       `json:"closed_at,omitempty"`
	CloseReason  string       `json:"close_reason,omitempty"`
	DeferUntil   string       `json:"defer_until,omitempty"`
	Compaction   int          `json:"compaction_level,omitempty"`
	Pinned       bool         `json:"pinned,omitempty"`
	Labels       []string     `json:"labels,omitempty"`
	Dependencies []dependency `json:"dependencies,omitempty"`
	Comments     []comment    `json:"comments,omitempty"`
}

type dependency struct {
	From     string `json:"issue_id"`
	To       string `json:"depends_on_id"`
	Type     string `json:"type"`
	Metadata string `json:"metadata,omitempty"`
}

type comment struct {
	Author    string `json:"author"`
	Text      string `json:"text"`
	CreatedAt string `json:"created_at,omitempty"`
}

// jsonl writes issues as an export. An issue is an open task of 2026-01-01
// unless it says otherwise.
func jsonl(issues ...issue) []byte {
	var out bytes.Buffer
	fill := func(field *string, value string) {
		if *field == "" {
			*field = value
		}
	}
	for _, i := range issues {
		fill(&i.Status, "open")
		fill(&i.Type, "task")
		fill(&i.CreatedAt, "2026-01-01T00:00:00Z")
		fill(&i.UpdatedAt, i.CreatedAt)
		i.Dependencies = slices.Clone(i.Dependencies)
		for d := range i.Dependencies {
			fill(&i.Dependencies[d].From, i.ID)
		}
		if err := json.NewEncoder(&out).Encode(i); err != nil {
			panic(err)
		}
	}
	return out.Bytes()
}

// sandbox is a directory in which to run programs, with the environment of a
// user who has only git and bd-explore. Copies made by in and with share its files.
type sandbox struct {
	t testing.TB
	// root holds the others. bin is first on PATH.
	root, home, cache, bin string
	// dir is the working directory: at first a new repository with no commit.
	dir   string
	env   []string
	stdin []byte
}

// noteSources lists the module's directories. go test then knows that these
// tests depend on the program's source, and does not reuse a stale result.
var noteSources = sync.OnceValue(func() error {
	return filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return filepath.SkipDir
		}
		return err
	})
})

func newSandbox(t testing.TB, gitInitArgs ...string) *sandbox {
	t.Helper()
	check(t, noteSources())
	root, err := os.MkdirTemp("", "bd-explore-test")
	check(t, err)
	// Not t.TempDir: a detached indexer may still be writing, which is no failure.
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	root, err = filepath.EvalSymlinks(root)
	check(t, err)
	s := &sandbox{t: t, root: root}
	for name, dir := range map[string]*string{"home": &s.home, "cache": &s.cache, "bin": &s.bin, "my repo": &s.dir} {
		*dir = filepath.Join(root, name)
		check(t, os.Mkdir(*dir, 0o755))
	}
	check(t, os.Symlink(binary, filepath.Join(s.bin, "bd-explore")))
	git, err := exec.LookPath("git")
	check(t, err)
	s.env = []string{
		"PATH=" + strings.Join([]string{s.bin, filepath.Dir(git), "/usr/bin", "/bin"}, string(os.PathListSeparator)),
		"HOME=" + s.home, "XDG_CACHE_HOME=" + s.cache, "TZ=UTC", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=tester", "GIT_AUTHOR_EMAIL=tester@example.com",
		"GIT_COMMITTER_NAME=tester", "GIT_COMMITTER_EMAIL=tester@example.com",
		"BD_DISABLE_METRICS=1", "BD_DISABLE_EVENT_FLUSH=1", "BD_NON_INTERACTIVE=1", "BEADS_NO_DAEMON=1", "DO_NOT_TRACK=1",
	}
	s.git(append([]string{"init", "-q", "-b", "main"}, gitInitArgs...)...)
	return s
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// path resolves name against the working directory.
func (s *sandbox) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

// in returns the sandbox seen from another directory.
func (s *sandbox) in(dir string) *sandbox {
	c := *s
	c.dir = s.path(dir)
	return &c
}

// with returns the sandbox with more NAME=value variables.
func (s *sandbox) with(env ...string) *sandbox {
	c := *s
	c.env = slices.Concat(s.env, env)
	return &c
}

// fed returns the sandbox with stdin as the input of each program.
func (s *sandbox) fed(stdin []byte) *sandbox {
	c := *s
	c.stdin = stdin
	return &c
}

// withBd puts a real bd on PATH, after bin: the one that variable names.
// Without one the test is skipped.
func (s *sandbox) withBd(variable string) *sandbox {
	s.t.Helper()
	bd := os.Getenv(variable)
	if bd == "" {
		s.t.Skipf("needs the real bd: set %s to its path", variable)
	}
	return s.with(s.env[0] + string(os.PathListSeparator) + filepath.Dir(bd))
}

func (s *sandbox) write(name string, data []byte) {
	s.t.Helper()
	check(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	// A process that another test starts meanwhile would hold the file open, and then it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	check(s.t, os.WriteFile(s.path(name), data, 0o644))
}

// writeScript writes a program for the shell.
func (s *sandbox) writeScript(name, lines string) {
	s.t.Helper()
	s.write(name, []byte("#!/bin/sh\n"+lines+"\n"))
	check(s.t, os.Chmod(s.path(name), 0o755))
}

func (s *sandbox) read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.path(name))
	check(s.t, err)
	return string(data)
}

const exportPath = ".beads/issues.jsonl"

// commit commits everything, with export as the export unless it is nil, and
// returns the commit's hash.
func (s *sandbox) commit(export []byte, message string) string {
	s.t.Helper()
	if export != nil {
		s.write(exportPath, export)
	}
	s.git("add", "-A")
	s.git("commit", "-q", "--allow-empty", "-m", message)
	return s.git("rev-parse", "HEAD")
}

type result struct {
	stdout, stderr string
	status         int
}

// command prepares a program, which env(1) looks up on the sandbox's PATH.
func (s *sandbox) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	if !filepath.IsAbs(program) {
		cmd = exec.CommandContext(s.t.Context(), "env", append([]string{program}, args...)...)
	}
	cmd.Dir, cmd.Env = s.dir, s.env
	if s.stdin != nil {
		cmd.Stdin = bytes.NewReader(s.stdin)
	}
	return cmd
}

// exec runs a program, whatever its exit status.
func (s *sandbox) exec(program string, args ...string) result {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		check(s.t, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// must runs a program that has to succeed, and returns its stdout.
func (s *sandbox) must(program string, args ...string) string {
	s.t.Helper()
	r := s.exec(program, args...)
	if r.status != 0 {
		s.t.Fatalf("%s %q exited %d: %s%s", program, args, r.status, r.stdout, r.stderr)
	}
	return r.stdout
}

func (s *sandbox) git(args ...string) string {
	s.t.Helper()
	return strings.TrimSpace(s.must("git", args...))
}

// run runs bd-explore, whatever its exit status.
func (s *sandbox) run(args ...string) result {
	s.t.Helper()
	return s.exec(binary, args...)
}

// text returns the answer of a bd-explore that has to succeed.
func (s *sandbox) text(args ...string) string {
	s.t.Helper()
	return s.must(binary, args...)
}

// ids returns the ids of the hits in an answer.
func (s *sandbox) ids(args ...string) []string {
	s.t.Helper()
	return hitIDs(s.text(args...))
}

var hitLine = regexp.MustCompile(`(?m)^═══ (.+?) \[`)

// listLine matches a bead in a list.
var listLine = regexp.MustCompile(`(?m)^  (\S.*?) \[`)

// hitIDs returns the ids of the hits in an answer, or of the beads in a list.
func hitIDs(text string) []string {
	line := hitLine
	if strings.HasPrefix(text, "  ") {
		line = listLine
		text, _, _ = strings.Cut(text, "\n\n")
	}
	var ids []string
	for _, m := range line.FindAllStringSubmatch(text, -1) {
		ids = append(ids, m[1])
	}
	return ids
}

// decode runs bd-explore with --json and decodes its answer.
func decode[T any](s *sandbox, args ...string) T {
	s.t.Helper()
	var value T
	check(s.t, json.Unmarshal([]byte(s.text(append(slices.Clone(args), "--json")...)), &value))
	return value
}

// awaitIndexed waits until the index reflects commit, with no query's help.
func (s *sandbox) awaitIndexed(commit string) {
	s.t.Helper()
	type status struct{ Index struct{ Commit string } }
	for deadline := time.Now().Add(20 * time.Second); decode[status](s, "status").Index.Commit != commit; {
		if time.Now().After(deadline) {
			s.t.Fatalf("the index never reached %s:\n%s", commit, s.text("status"))
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// wantEqual compares two lists.
func wantEqual[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// wantText checks that text holds each of parts.
func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

// awaitIndexers waits until at most so many detached indexers of the sandbox's store
// are running, and returns how many are.
func (s *sandbox) awaitIndexers(most int) int {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		running := strings.Count(s.must("ps", "-ww", "-eo", "args"), "--detached --store="+s.dir)
		if running <= most {
			return running
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("%d indexers are running, want at most %d", running, most)
		}
	}
}
