package environ

import (
	"iter"
	"os/exec"
	"path/filepath"
	"strings"
)

// Abs returns what path means in dir. It also expands ~, for a path that no shell has read.
func (e Env) Abs(dir, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok && e.Home() != "" {
		return filepath.Join(e.Home(), rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Programs yields each program of that name on e's PATH, in order.
func (e Env) Programs(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, dir := range filepath.SplitList(e.Get("PATH")) {
			if path := ProgramIn(dir, name); path != "" && !yield(path) {
				return
			}
		}
	}
}

// LookPath returns the first of Programs, or "".
func (e Env) LookPath(name string) string {
	for path := range e.Programs(name) {
		return path
	}
	return ""
}

// ProgramIn returns the program of that name in an entry of PATH, or "". A
// relative entry has none: it would run whatever the current repository holds.
func ProgramIn(dir, name string) string {
	if !filepath.IsAbs(dir) {
		return ""
	}
	path, err := exec.LookPath(filepath.Join(dir, name))
	if err != nil {
		return ""
	}
	return path
}
