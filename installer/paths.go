package installer

import (
	"iter"
	"os"
	"path/filepath"
	"slices"

	"bd-explore/internal/gitrepo"
)

func (h Host) home(names ...string) string {
	return filepath.Join(h.Env.Home(), filepath.Join(names...))
}

// projectRoot returns the nearest directory with a store or a repository in
// it, else the working directory. The home directory is nobody's project,
// though bd and dotfile managers leave both there.
func (h Host) projectRoot() string {
	for dir := range ancestors(h.Dir) {
		if realPath(dir) == realPath(h.home()) {
			break
		}
		if exists(filepath.Join(dir, ".beads")) || exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return h.Dir
}

// checkLinks refuses a project file that a tracked symlink carries out of the
// work tree. The user's own links may lead anywhere, but one that came with a
// clone could aim our edit at any file of theirs.
func (p places) checkLinks(path string) error {
	if p.project == "" {
		return nil
	}
	repo, err := gitrepo.Find(p.project, p.Env)
	if err != nil {
		return nil //nolint:nilerr // Without a repository nothing is tracked.
	}
	defer repo.Close()
	_, err = repo.ResolvePath(path)
	return err
}

// ancestors yields dir and each directory above it.
func ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// realPath resolves the links in as much of path as exists, so that a file
// has one name before and after it is created.
func realPath(path string) string {
	for dir := range ancestors(path) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, path[len(dir):])
		}
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// firstOr returns the first path that passes the test, else fallback.
func firstOr(paths []string, test func(string) bool, fallback string) string {
	if i := slices.IndexFunc(paths, test); i >= 0 {
		return paths[i]
	}
	return fallback
}
