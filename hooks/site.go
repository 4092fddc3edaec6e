package hooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"bd-explore/indexer/store"
	"bd-explore/internal/disk"
)

// ErrNoWorkTree means that the store is not in a git checkout, and so can have no hooks.
var ErrNoWorkTree = errors.New("hooks need a git repository with a work tree")

// A site is a store's repository, seen as a place for hooks.
type site struct {
	*store.Store
	blocks
	dir    string // where git looks for hooks
	shared bool   // whether other repositories may use dir too
}

// locate asks git where the hooks are.
func locate(ctx context.Context, st *store.Store) (site, error) {
	if !inWorkTree(st) {
		return site{}, fmt.Errorf("%w, and %s is in none; run `git init` first", ErrNoWorkTree, st.Dir)
	}
	if strings.ContainsFunc(st.Rel, unicode.IsControl) {
		return site{}, fmt.Errorf("a hook cannot name %q; rename the folder", st.Rel)
	}
	dir, err := st.Repo.Git(ctx, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return site{}, fmt.Errorf("find the hooks directory: %w", err)
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(st.Repo.WorkTree, dir)
	}
	s := site{Store: st, blocks: blocks(st.Rel), dir: filepath.Clean(dir)}
	s.shared = !s.owns(s.dir) || s.hooksPathIsGlobal(ctx)
	return s, nil
}

func inWorkTree(st *store.Store) bool { return st.Repo != nil && st.Repo.WorkTree != "" }

// hooksPathIsGlobal reports whether every repository is given one hooks directory.
// That can lie inside this one, since a home directory can be a repository.
func (s site) hooksPathIsGlobal(ctx context.Context) bool {
	setting, _ := s.Repo.Git(ctx, "config", "--show-scope", "--type=path", "--get", "core.hooksPath")
	scope, value, _ := strings.Cut(setting, "\t")
	return (scope == "global" || scope == "system") && filepath.IsAbs(value)
}

// owns reports whether path, which need not exist, is in the repository once links are followed.
func (s site) owns(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		parent := filepath.Dir(path)
		return !isSymlink(path) && parent != path && s.owns(parent)
	}
	return within(s.Repo.CommonDir, resolved) || within(s.Repo.WorkTree, resolved) || within(s.Repo.MainWorkTree(), resolved)
}

func within(root, path string) bool {
	rel, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(rel)
}

// show returns path as the user would type it at the root of the work tree.
func (s site) show(path string) string {
	if rel, err := filepath.Rel(s.Repo.WorkTree, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// A hook is what runs for one event.
type hook struct {
	event   string
	entry   string // the file that git runs
	path    string // the script where our block belongs: entry, or one that entry calls
	script  []byte // nil if there is none
	manager manager
}

func (s site) hook(event string) hook {
	entry := filepath.Join(s.dir, event)
	h := hook{event: event, entry: entry, path: entry, script: readFile(entry)}
	h.manager = managerOf(s.dir, h.script)
	switch h.manager {
	case husky:
		h.path = filepath.Join(filepath.Dir(s.dir), event)
	case preCommitTool:
		h.path += ".legacy"
	default:
		return h
	}
	h.script = readFile(h.path)
	return h
}

// calls reports whether the hook has our block, or a line that the user added in its stead.
func (s site) calls(h hook) bool {
	text := h.script
	if h.manager == lefthook {
		text = lefthookConfig(s.Repo.WorkTree)
	}
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if !bytes.HasPrefix(line, []byte("#")) && bytes.Contains(line, []byte(s.arguments(h.event))) {
			return true
		}
	}
	return false
}

// disabled returns the file whose absence or mode keeps the hook from running, if any.
func (h hook) disabled() string {
	switch {
	case !isExecutable(h.entry):
		return h.entry
	case h.manager == preCommitTool && !isExecutable(h.path):
		return h.path
	}
	return ""
}

// copies lists the files that hold our block for an event, running or not. Other
// tools rename hooks, copy them, and point git at another directory.
func (s site) copies(event string) []string {
	dirs := []string{s.dir, filepath.Dir(s.hook(event).path), filepath.Join(s.Repo.CommonDir, "hooks"), filepath.Join(s.Dir, "hooks")}
	for _, name := range []string{".beads-hooks", ".husky"} {
		dirs = append(dirs, filepath.Join(s.Repo.WorkTree, name))
	}
	var (
		paths []string
		seen  []fs.FileInfo
	)
	for _, dir := range dirs {
		for _, suffix := range []string{"", ".old", ".backup", ".legacy"} {
			path := filepath.Join(dir, event+suffix)
			info, err := os.Lstat(path)
			if err != nil || !info.Mode().IsRegular() || slices.ContainsFunc(seen, func(i fs.FileInfo) bool { return os.SameFile(i, info) }) {
				continue
			}
			seen = append(seen, info)
			if s.hasMarker(readFile(path)) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// readFile returns nil for anything but a readable file.
func readFile(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	script, _ := disk.ReadFile(path)
	return script
}

func isSymlink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}
