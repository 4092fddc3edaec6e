package shim

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"bd-explore/internal/environ"
)

// Name is the wrapper's file name.
const Name = "bd.exe"

// handOver runs bd as a child on this process's own streams, since Windows
// cannot replace a process.
func handOver(bd string, args []string, env environ.Env) (int, error) {
	if !strings.EqualFold(filepath.Ext(bd), ".exe") {
		return cannotRun, fmt.Errorf("%s would pass its arguments through a shell; put bd.exe ahead of it on PATH", bd)
	}
	// The console sends Ctrl-C to both processes; bd decides what it means.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd := exec.Command(bd, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return cannotRun, fmt.Errorf("run %s: %w", bd, err)
	}
	return cmd.ProcessState.ExitCode(), nil
}
