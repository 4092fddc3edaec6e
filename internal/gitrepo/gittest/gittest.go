// Package gittest makes real git repositories for tests, apart from the
// user's own configuration.
package gittest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"bd-explore/internal/environ"
)

// Repo is a directory in which to run git. Any failure ends the test.
type Repo struct {
	Dir string
	Env environ.Env

	t testing.TB
}

// Scratch returns an empty directory, with a space in its name, that is in no repository.
func Scratch(t testing.TB) Repo {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	r := Repo{t: t, Dir: filepath.Join(root, "my repo"), Env: environ.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + root, "USERPROFILE=" + root,
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(root),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=author", "GIT_AUTHOR_EMAIL=author@example.com",
		"GIT_COMMITTER_NAME=committer", "GIT_COMMITTER_EMAIL=committer@example.com",
	}}
	r.Check(err)
	r.Check(os.Mkdir(r.Dir, 0o700))
	// Maintenance in the background would outlive the test.
	r.Write("../.gitconfig", "[maintenance]\n\tauto = false\n[gc]\n\tauto = 0\n")
	return r
}

// New returns a repository with no commit, on the branch main. The test is
// skipped if git is too old for one of the options.
func New(t testing.TB, initOptions ...string) Repo {
	t.Helper()
	r := Scratch(t)
	out, err := r.Try("", append([]string{"init", "-q", "-b", "main"}, initOptions...)...)
	if strings.Contains(out, "unknown option") {
		t.Skipf("needs a git that knows %s", initOptions)
	}
	r.Check(err)
	return r
}

// Need skips the test if this is Windows and it lacks the program, as it does
// under Wine. Elsewhere a missing program is a failure.
func Need(t testing.TB, program string) {
	t.Helper()
	if runtime.GOOS != "windows" {
		return
	}
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("needs %s", program)
	}
}

// Symlink makes a symbolic link. If this is Windows and that fails, the test is
// skipped: it takes a privilege there, and Wine only pretends to.
func Symlink(t testing.TB, target, path string) {
	t.Helper()
	err := os.Symlink(target, path)
	if err == nil {
		_, err = os.Readlink(path)
	}
	if err != nil && runtime.GOOS == "windows" {
		t.Skipf("needs symbolic links: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Check ends the test if err is not nil.
func (r Repo) Check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Path returns the absolute form of a path relative to Dir.
func (r Repo) Path(name string) string { return filepath.Join(r.Dir, name) }

// In returns r seen from another directory.
func (r Repo) In(dir string) Repo {
	r.Dir = r.Path(dir)
	return r
}

// With returns r with more NAME=value variables.
func (r Repo) With(env ...string) Repo {
	r.Env = r.Env.With(env...)
	return r
}

// At returns r with its commits dated at an RFC 3339 instant.
func (r Repo) At(date string) Repo {
	return r.With("GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
}

// Try runs git and returns its trimmed output, or its complaint if it fails.
func (r Repo) Try(stdin string, args ...string) (string, error) {
	Need(r.t, "git")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(r.t.Context(), "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = r.Dir, r.Env, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		out = stderr.Bytes()
	}
	return strings.TrimSpace(string(out)), err
}

// Git runs a git command that has to succeed.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	return r.Feed("", args...)
}

// Feed is Git with input.
func (r Repo) Feed(stdin string, args ...string) string {
	r.t.Helper()
	out, err := r.Try(stdin, args...)
	if err != nil {
		r.t.Fatalf("git %q: %v: %s", args, err, out)
	}
	return out
}

// Write writes files, given as pairs of a name and a content. A content that
// starts with "-> " makes a symlink.
func (r Repo) Write(pairs ...string) {
	r.t.Helper()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		path := r.Path(pairs[0])
		r.Check(os.MkdirAll(filepath.Dir(path), 0o700))
		r.Check(os.RemoveAll(path))
		if target, ok := strings.CutPrefix(pairs[1], "-> "); ok {
			Symlink(r.t, target, path)
		} else {
			r.Check(os.WriteFile(path, []byte(pairs[1]), 0o600))
		}
	}
}

// Commit writes files as Write does, commits everything and returns the commit's hash.
func (r Repo) Commit(message string, pairs ...string) string {
	r.t.Helper()
	r.Write(pairs...)
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

// Clone clones the repository into a sibling directory by way of a URL, so
// that depths and filters apply.
func (r Repo) Clone(options ...string) Repo {
	r.t.Helper()
	r.Git("config", "uploadpack.allowFilter", "true")
	r.Git(append([]string{"clone", "-q", "file://" + filepath.ToSlash(r.Dir), "../a clone"}, options...)...)
	return r.In("../a clone")
}
