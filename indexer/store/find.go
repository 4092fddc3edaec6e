package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
)

// Options says where to look for a store.
type Options struct {
	Dir  string // the working directory, absolute
	Path string // the value of --store, if any
	Env  environ.Env
}

// Find returns the store that Path names, else BD_EXPLORE_STORE, else
// BEADS_DIR, else the nearest one above Dir. The caller closes it.
func Find(opts Options) (*Store, error) {
	f := finder{opts.Env}
	for _, given := range []struct{ source, path string }{
		{"--store", opts.Path},
		{"BD_EXPLORE_STORE", opts.Env.Get("BD_EXPLORE_STORE")},
		{"BEADS_DIR", opts.Env.Get("BEADS_DIR")},
	} {
		if given.path == "" {
			continue
		}
		s, err := f.named(f.absolute(opts.Dir, given.path))
		if err != nil {
			return nil, fmt.Errorf("%w at %s (%w); %s takes a repository, a .beads directory or a .jsonl file",
				ErrNotFound, given.path, err, given.source)
		}
		return s, nil
	}
	if dir, err := filepath.EvalSymlinks(opts.Dir); err == nil {
		if s := f.nearest(dir, true); s != nil {
			return s, nil
		}
	}
	return nil, fmt.Errorf("%w in %s or above it; run `bd init` there, or name a store with --store", ErrNotFound, opts.Dir)
}

// A finder's methods take paths whose directories are free of symlinks, so that
// a store has one name however it was reached. They return nil for "not here".
type finder struct{ env environ.Env }

// absolute also expands ~, since MCP clients pass paths through no shell.
func (f finder) absolute(dir, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok && f.env.Home() != "" {
		return filepath.Join(f.env.Home(), rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// named opens whatever the user pointed at.
func (f finder) named(path string) (*Store, error) {
	// A .beads that is a symlink must be seen as one, so only its parent is resolved.
	if parent, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && filepath.Base(path) == dirName {
		dir := filepath.Join(parent, dirName)
		repo, _ := gitrepo.Find(parent, f.env)
		s := f.onDisk(dir, repo)
		if s == nil && repo != nil {
			s = f.offDisk([]string{dir}, repo, false)
		}
		if s != nil {
			return s, nil
		}
	}
	resolved, err := filepath.EvalSymlinks(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	} else if err != nil {
		return nil, err
	}
	if !isDir(resolved) {
		return f.file(path, resolved)
	}
	// Any project may have a config.yaml, so more is asked of a directory with another name.
	if !exists(resolved, dirName) && (filepath.Base(resolved) == dirName || holdsBeads(resolved)) {
		return f.open(resolved), nil
	}
	if s := f.nearest(resolved, false); s != nil {
		return s, nil
	}
	return nil, errors.New("it holds no .beads")
}

// file returns the store whose export is at path, or else a store of that file alone.
func (f finder) file(path, resolved string) (*Store, error) {
	info, err := os.Stat(resolved)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	for _, dir := range []string{filepath.Dir(path), filepath.Dir(resolved)} {
		if filepath.Base(dir) != dirName {
			continue
		}
		if s, err := f.named(dir); err == nil {
			if _, export, err := s.WorkingExport(); err == nil && os.SameFile(info, export) {
				return s, nil
			}
			_ = s.Close() // nothing was opened that could fail to close
		}
	}
	s := newStore(filepath.Dir(resolved), nil, f.env)
	s.File = resolved
	return s, nil
}

// nearest searches dir and the directories above it in its repository, and if
// beyond is set, those outside too.
func (f finder) nearest(dir string, beyond bool) *Store {
	repo, _ := gitrepo.Find(dir, f.env)
	var places []string
	for ; ; dir = filepath.Dir(dir) {
		place := filepath.Join(dir, dirName)
		if s := f.onDisk(place, repo); s != nil {
			return s
		}
		places = append(places, place)
		if repo != nil && dir == top(repo) {
			return f.offDisk(places, repo, beyond)
		}
		if dir == filepath.Dir(dir) || repo == nil && !beyond {
			return nil
		}
	}
}

// offDisk finds the store of a checkout that has none at any of the places,
// which are listed nearest first. The slowest search comes last.
func (f finder) offDisk(places []string, repo *gitrepo.Repo, beyond bool) *Store {
	candidates := make([]*Store, len(places))
	for i, dir := range places {
		candidates[i] = newStore(dir, repo, f.env)
	}
	ctx := context.Background()
	s := committedAt(ctx, candidates, "HEAD") // a sparse checkout, or a bare repository
	if s == nil {
		s = f.inMainCheckout(candidates)
	}
	if above := filepath.Dir(top(repo)); s == nil && beyond && above != top(repo) {
		s = f.nearest(above, true)
	}
	if s == nil {
		s = everCommitted(ctx, candidates)
	}
	if s == nil || s.Repo != repo {
		_ = repo.Close() // only read
	}
	return s
}

// onDisk returns the store that the .beads at dir is or leads to.
func (f finder) onDisk(dir string, repo *gitrepo.Repo) *Store {
	info, err := os.Lstat(dir)
	if err != nil {
		return nil
	}
	s := newStore(dir, repo, f.env)
	if info.Mode()&fs.ModeSymlink != 0 {
		if _, err := s.resolve(dir); errors.Is(err, errEscapes) {
			s.refused = err
			return s // its history is still there to read
		}
		target, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return nil
		}
		if !s.tracks(dir) {
			return s.moveTo(f.open(target))
		}
	}
	if target := s.redirect(); target != "" {
		// bd redirects a linked worktree to the main checkout for its database's
		// sake. If the worktree has a store of its own, that is the one to read.
		if target != s.inMainCheckout() || !isStore(dir) {
			return s.moveTo(f.open(target))
		}
	}
	if !isStore(dir) {
		return nil
	}
	if exists(dir, ".git") { // a submodule, or issues kept in a repository of their own
		return s.moveTo(f.open(dir))
	}
	return s
}

// moveTo gives up s for another store.
func (s *Store) moveTo(other *Store) *Store {
	_ = s.Close() // only read
	return other
}

// open returns the store at exactly dir.
func (f finder) open(dir string) *Store {
	repo, _ := gitrepo.Find(dir, f.env)
	return newStore(dir, repo, f.env)
}

// inMainCheckout finds, for a linked worktree, a store that git does not track.
func (f finder) inMainCheckout(candidates []*Store) *Store {
	for _, s := range candidates {
		if dir := s.inMainCheckout(); dir != "" && exists(dir) {
			repo, _ := gitrepo.Find(filepath.Dir(dir), f.env)
			if s := f.onDisk(dir, repo); s != nil {
				return s
			}
		}
	}
	return nil
}

// inMainCheckout returns what Dir is in the main checkout, "" unless s is in a linked worktree.
func (s *Store) inMainCheckout() string {
	if s.Repo == nil || s.Repo.MainWorkTree() == "" || s.Repo.MainWorkTree() == s.Repo.WorkTree {
		return ""
	}
	return filepath.Join(s.Repo.MainWorkTree(), s.Rel)
}

// redirect returns the store that Dir's redirect file names. Like bd, it
// follows one hop and ignores a target that is no store.
func (s *Store) redirect() string {
	for line := range strings.Lines(string(s.readFile("redirect"))) {
		target := strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		if target == "" || target[0] == '#' {
			continue
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(s.Root(), target)
		}
		if target, err := filepath.EvalSymlinks(target); err == nil && isStore(target) {
			return target
		}
		break
	}
	return ""
}

// isStore tells a store from a .beads that is empty, or is bd's own in the home directory.
func isStore(dir string) bool {
	return exists(dir, metadataFile) || holdsBeads(dir) || exists(dir, configFile) || isDir(dir, serverDir)
}

// holdsBeads reports whether dir has an export or a database under a usual name.
func holdsBeads(dir string) bool {
	return slices.ContainsFunc(usualNames(), func(name string) bool { return exists(dir, name) }) ||
		isDir(dir, embeddedDir) || hasSQLite(dir)
}
