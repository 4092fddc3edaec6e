package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"bd-explore/internal/environ"
)

// CleanEnv returns env without the variables by which git tells its hooks
// about their repository. They would override a child's working directory.
// Settings such as safe.directory in GIT_CONFIG_COUNT and GIT_CONFIG_PARAMETERS
// stay, as they do when git itself enters another repository.
func CleanEnv(env environ.Env) environ.Env {
	return env.Without(
		// What `git rev-parse --local-env-vars` prints, less those settings.
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG",
		"GIT_DIR", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE",
		"GIT_INTERNAL_SUPER_PREFIX", "GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
		"GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
		// The rest of the caller's context.
		"GIT_NAMESPACE", "GIT_QUARANTINE_PATH", "GIT_REFLOG_ACTION",
	)
}

// program is the backend that runs git.
type program struct {
	dir   string
	env   environ.Env
	path  func() string // "" if there is no git
	trial func() error  // nil if git is there and accepts the repository
	// unfit is set once the trial has failed.
	unfit atomic.Bool

	mu      sync.Mutex
	idle    *catFile
	lineage string // fingerprint of the lineage that a process may have loaded
	closed  bool
}

func newProgram(workTree, gitDir string, env environ.Env) *program {
	// Git finds the repository from its directory. Naming it with --git-dir
	// would switch off git's refusal to trust another user's configuration.
	p := &program{dir: cmp.Or(workTree, gitDir), env: env}
	p.path = sync.OnceValue(func() string { return env.LookPath("git") })
	p.trial = sync.OnceValue(func() error {
		_, err := p.run(context.Background(), "rev-parse", "--git-dir")
		p.unfit.Store(err != nil)
		return err
	})
	return p
}

func (p *program) works() bool { return p.trial() == nil }

// Refusal returns why git cannot be used in the repository, or nil if it can. It starts a process.
func (r *Repo) Refusal() error {
	failed, ok := errors.AsType[*CommandError](r.program.trial())
	if !ok {
		return r.program.trial()
	}
	// Git goes on to print a command that would trust the repository, which is for a person to decide.
	if strings.Contains(failed.Stderr, "safe.directory") {
		return errors.New("git refuses this repository, since another user owns it; see safe.directory in `git help config`")
	}
	return fmt.Errorf("git refuses this repository: %s", failed.Reason())
}

func (p *program) command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	if p.path() == "" {
		return nil, ErrNoGit
	}
	// A command that reads git's index would start the monitor.
	cmd := exec.CommandContext(ctx, p.path(), append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = p.dir
	cmd.Env = CleanEnv(p.env).Without(
		"GIT_FLUSH", "GIT_DIFF_OPTS", "GIT_ATTR_SOURCE",
		"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	).With(
		"LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0",
		// The second keeps a git that is too old for the first off the network.
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
	)
	return cmd, nil
}

// run returns git's output without its last newline.
func (p *program) run(ctx context.Context, args ...string) (string, error) {
	out, err := p.runWith(ctx, func(*exec.Cmd) {}, args...)
	if err != nil {
		return "", err
	}
	return out, nil
}

// runWith is run after prepare has had its say. After a failure it returns what git printed until then.
func (p *program) runWith(ctx context.Context, prepare func(*exec.Cmd), args ...string) (string, error) {
	cmd, err := p.command(ctx, args...)
	if err != nil {
		return "", err
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	prepare(cmd)
	out, err := cmd.Output()
	if err != nil {
		err = cmp.Or[error](ctx.Err(), &CommandError{args, strings.TrimSpace(stderr.String()), err})
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// CommandError is a failed run of git. It wraps the [exec.ExitError].
type CommandError struct {
	Args   []string
	Stderr string
	Err    error
}

func (e *CommandError) Error() string {
	return fmt.Sprintf("git %s: %s", strings.Join(e.Args, " "), cmp.Or(e.Stderr, e.Err.Error()))
}

// Reason returns git's last words, without the command.
func (e *CommandError) Reason() string {
	last := e.Stderr[strings.LastIndexByte(e.Stderr, '\n')+1:]
	return cmp.Or(strings.TrimPrefix(last, "fatal: "), e.Err.Error())
}

func (e *CommandError) Unwrap() error { return e.Err }

// Died reports whether git met something fatal, and said so.
func (e *CommandError) Died() bool { return e.status() == 128 }

// status returns git's exit status, or -1 if it did not end by itself.
func (e *CommandError) status() int {
	if exit, ok := errors.AsType[*exec.ExitError](e.Err); ok {
		return exit.ExitCode()
	}
	return -1
}

// revParse returns what rev-parse prints for one revision, "" if git knows
// none such. The caller has checked that rev is not an option.
func (p *program) revParse(ctx context.Context, rev string, options ...string) (string, error) {
	out, err := p.run(ctx, slices.Concat([]string{
		"-c", "core.disambiguate=committish", "-c", "core.warnAmbiguousRefs=false",
		"rev-parse", "--verify", "--quiet",
	}, options, []string{rev})...)
	// With --quiet, a revision beyond a reflog's end dies without a word.
	if failed, ok := errors.AsType[*CommandError](err); ok && (failed.status() == 1 || failed.status() > 1 && failed.Stderr == "") {
		return "", nil
	}
	return out, err
}

func (p *program) ref(ctx context.Context, name string) (ID, error) {
	if name != "HEAD" { // any other name could also be the start of a hash
		if full, err := p.revParse(ctx, name, "--symbolic-full-name"); full == "" {
			return "", err
		}
	}
	id, err := p.revParse(ctx, name)
	return ID(id), err
}

// Git runs git at the root of the work tree with a clean environment, and
// returns its output without the last newline. A failure is a [*CommandError].
func (r *Repo) Git(ctx context.Context, args ...string) (string, error) {
	return r.program.run(ctx, args...)
}

// GitFed is Git with input. After a failure it returns what git printed until then.
func (r *Repo) GitFed(ctx context.Context, input string, args ...string) (string, error) {
	return r.program.runWith(ctx, func(cmd *exec.Cmd) { cmd.Stdin = strings.NewReader(input) }, args...)
}
