package shim

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/internal/bdcli"
	"bd-explore/internal/environ"
)

// Exit statuses that a shell would give.
const (
	cannotRun = 126
	notFound  = 127
)

// Exec hands the process over to the real bd, with its streams and signals.
// On Unix it returns only on failure; on Windows it returns bd's exit status.
func Exec(args []string, env environ.Env) (exitCode int, err error) {
	bd, err := Real(env)
	if err != nil {
		return notFound, err
	}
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
