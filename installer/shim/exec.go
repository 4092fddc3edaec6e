package shim

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bd-explore/internal/bdcli"
	"bd-explore/internal/environ"
)

// Exit statuses that a shell would give.
const (
	cannotRun = 126
	notFound  = 127
)

// depthVariable counts the wrappers among a process's ancestors. It ends the
// loop with another program named bd that also looks for the real one on PATH.
const depthVariable = "BD_EXPLORE_WRAPPED"

// Exec hands the process over to the real bd, with its streams and signals.
// On Unix it returns only on failure; on Windows it returns bd's exit status.
func Exec(args []string, env environ.Env) (exitCode int, err error) {
	bd, err := Real(env)
	if err != nil {
		return notFound, err
	}
	// bd does start itself, and so do its hooks, but never this deep.
	const deepest = 16
	depth, _ := strconv.Atoi(env.Get(depthVariable))
	if depth >= deepest {
		return cannotRun, fmt.Errorf("%s keeps starting bd-explore's wrapper again; put the real bd ahead of it on PATH", bd)
	}
	env = env.Without(depthVariable).With(depthVariable + "=" + strconv.Itoa(depth+1))
	if _, command, _ := split(args); command == "version" {
		env = withoutWrapper(env, bd)
	}
	return handOver(bd, args, env)
}

// Real returns the bd that a shell would run if there were no wrapper.
func Real(env environ.Env) (string, error) {
	bd, err := bdcli.Find(env.Without("BEADS_PATH"))
	if err != nil {
		return "", fmt.Errorf("%w on PATH behind bd-explore's wrapper; install beads, or run: bd-explore uninstall --targets bd", bdcli.ErrNotFound)
	}
	return bd.Path, nil
}

// withoutWrapper takes the wrapper's directory off PATH, or `bd version` would
// tell the user to delete one of two bd programs. Other commands need the
// whole PATH, for the hooks and editors they start.
func withoutWrapper(env environ.Env, bd string) environ.Env {
	dirs := slices.DeleteFunc(filepath.SplitList(env.Get("PATH")), func(dir string) bool {
		return dir != filepath.Dir(bd) && bdcli.IsWrapper(filepath.Join(dir, Name))
	})
	return env.Without("PATH").With("PATH=" + strings.Join(dirs, string(os.PathListSeparator)))
}
