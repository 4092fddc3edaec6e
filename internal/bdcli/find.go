package bdcli

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"bd-explore/internal/environ"
)

// ErrNotFound means that the real bd is not installed where it was looked for.
var ErrNotFound = errors.New("bd not found")

// Find returns the bd that BEADS_PATH names, else the first on PATH. Our own
// program, which may be installed under that name, is never taken for it.
func Find(env environ.Env) (*Client, error) {
	name := "bd"
	given := env.Get("BEADS_PATH")
	if filepath.Base(given) == given {
		name = given // a bare name is looked up as a shell would
	} else if given != "" {
		path, ok := executable(given)
		if !ok {
			return nil, fmt.Errorf("%w: BEADS_PATH is %s, which is not a program; correct it or unset it", ErrNotFound, given)
		}
		if !IsWrapper(path) {
			return newClient(path, env), nil
		}
	}
	for path := range env.Programs(name) {
		if !IsWrapper(path) {
			return newClient(path, env), nil
		}
	}
	return nil, fmt.Errorf("%w on PATH; install beads, or set BEADS_PATH to its bd", ErrNotFound)
}

// executable returns the absolute path of the program at path, with the
// extension that Windows needs.
func executable(path string) (string, bool) {
	path, err := exec.LookPath(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	return path, err == nil
}

// IsWrapper reports whether the program at path is a bd-explore, of any version
// and under any name. It reads the package path that Go records in a binary,
// which a link and a copy have alike.
func IsWrapper(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && strings.HasSuffix(info.Path, "/cmd/bd-explore")
}
