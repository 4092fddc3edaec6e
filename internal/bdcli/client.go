// Package bdcli finds and runs the real bd.
//
// Arguments reach bd as arguments, never through a shell. Every run has a time
// limit, no input, and bd's usage metrics switched off.
package bdcli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
)

// Client runs one bd program.
type Client struct {
	Path    string        // absolute
	Timeout time.Duration // for each run

	env environ.Env
	dir string // where bd runs
}

func newClient(path string, env environ.Env) *Client {
	// Generous, because runs queue on the database's lock and a large import holds it long.
	return &Client{Path: path, Timeout: 2 * time.Minute, env: env}
}

// Error is a failed run of bd.
type Error struct {
	Args   []string
	Stderr string // what bd said; its standard output if it said nothing there
	Err    error
}

func (e *Error) Error() string {
	command := "bd"
	if i := slices.IndexFunc(e.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); i >= 0 {
		command += " " + e.Args[i]
	}
	return fmt.Sprintf("%s failed: %s", command, cmp.Or(e.Stderr, e.Err.Error()))
}

func (e *Error) Unwrap() error { return e.Err }

// with returns a client whose runs also have the given NAME=value variables.
func (c *Client) with(entries ...string) *Client {
	bd := *c
	bd.env = c.env.With(entries...)
	return &bd
}

// At returns a client that works on the store at beadsDir, whatever store the
// environment names. Where it can, it lets bd find the store from its root, as
// a user's bd does: in a linked worktree that leads to the main checkout's database.
func (c *Client) At(beadsDir string) *Client {
	bd := c.with()
	bd.dir = filepath.Dir(beadsDir)
	if c.env.Get("BEADS_DIR") != "" || filepath.Base(beadsDir) != ".beads" {
		bd.env = bd.env.With("BEADS_DIR=" + beadsDir)
	}
	// These name a file, and outrank BEADS_DIR.
	for _, name := range []string{"BEADS_DB", "BD_DB", "BEADS_JSONL"} {
		if !isIn(beadsDir, c.env.Get(name)) {
			bd.env = bd.env.Without(name)
		}
	}
	return bd
}

// isIn reports whether an absolute path names something directly in dir.
func isIn(dir, path string) bool {
	if !filepath.IsAbs(path) {
		return false
	}
	want, wantErr := os.Stat(dir)
	got, gotErr := os.Stat(filepath.Dir(path))
	return wantErr == nil && gotErr == nil && os.SameFile(want, got)
}

// Lacks reports whether bd does not know a command, or a flag of it. It asks for
// help, which opens no store. A version would not tell: 1.2.2 lacks what 1.2.1 added.
func (c *Client) Lacks(ctx context.Context, args ...string) bool {
	err := c.run(ctx, io.Discard, slices.Concat(args, []string{"--help"})...)
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// Run runs bd and returns its standard output. A failure is an [*Error].
func (c *Client) Run(ctx context.Context, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	err := c.run(ctx, &stdout, args...)
	if failed, ok := errors.AsType[*Error](err); ok && failed.Stderr == "" {
		failed.Stderr = strings.TrimSpace(stdout.String()) // where --json puts it
	}
	return stdout.Bytes(), err
}

func (c *Client) run(ctx context.Context, stdout io.Writer, args ...string) error {
	if ext := strings.ToLower(filepath.Ext(c.Path)); ext == ".cmd" || ext == ".bat" {
		return fmt.Errorf("%s would pass its arguments through a shell; set BEADS_PATH to bd.exe", c.Path)
	}
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(limited, c.Path, args...)
	cmd.Dir = c.dir
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	cmd.Env = gitrepo.CleanEnv(c.env).Without("BD_GIT_HOOK", "PWD").With(
		"BD_DISABLE_METRICS=1", "BD_DISABLE_EVENT_FLUSH=1", "DO_NOT_TRACK=1", "BD_NON_INTERACTIVE=1", "NO_COLOR=1",
		"BD_JSON_ENVELOPE=0",
	)
	cmd.WaitDelay = time.Second // a daemon that bd starts may keep the pipes open

	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return &Error{args, fmt.Sprintf("no answer in %s; another bd may be holding the database", c.Timeout), limited.Err()}
	default:
		return &Error{args, strings.TrimSpace(stderr.String()), err}
	}
}
