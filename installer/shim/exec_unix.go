//go:build unix

package shim

import (
	"fmt"
	"syscall"

	"bd-explore/internal/environ"
)

// Name is the wrapper's file name.
const Name = "bd"

func handOver(bd string, args []string, env environ.Env) (int, error) {
	// The full path as argv[0], so that a bd which starts itself gets itself.
	err := syscall.Exec(bd, append([]string{bd}, args...), env)
	return cannotRun, fmt.Errorf("run %s: %w", bd, err)
}
