// Command bd-explore answers questions about a beads store.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"bd-explore/installer/shim"
	"bd-explore/internal/plain"
	"bd-explore/query/usage"
)

// version is set by the linker in a release.
var version = "0.2.0-dev"

// Exit statuses.
const (
	exitAnswered = 0
	exitFailed   = 1
	exitUsage    = 2
)

// No signal is caught: the index survives a kill at any point, so Ctrl-C and a
// closed pipe may end the process in their default, quiet way.
func main() {
	a := &app{env: os.Environ(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	args := os.Args[1:]
	if shim.Invoked(os.Args[0]) {
		call, ours := shim.Route(args)
		if !ours {
			status, err := shim.Exec(args, a.env)
			os.Exit(max(status, a.report(err)))
		}
		args = call.Args
		a.env = a.env.With(call.Env...)
		if call.Dir != "" {
			if err := os.Chdir(call.Dir); err != nil {
				os.Exit(a.report(err))
			}
		}
	}
	dir, err := os.Getwd()
	// The hook must not fail in a worktree that its agent has removed, and its event says where to look.
	if err != nil && !isRecall(args) {
		os.Exit(a.report(err))
	}
	a.dir = dir
	os.Exit(a.report(a.run(context.Background(), args)))
}

// report prints err and returns the exit status that goes with it.
func (a *app) report(err error) int {
	if err == nil {
		return exitAnswered
	}
	a.bar.clear()
	fmt.Fprintln(a.stderr, "bd-explore:", plain.Text(err.Error()))
	if _, ok := errors.AsType[*usage.Error](err); ok {
		return exitUsage
	}
	return exitFailed
}
