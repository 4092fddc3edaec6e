package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
)

// Options says where to look for a store.
type Options struct {
	Dir  string // the working directory, absolute
	Path string // the value of --store, if any
	Env  environ.Env
	// WasFound, if set, reports whether a store has been found before with the same InHead.
	WasFound func(*Store) bool
}

// Find returns the store that Path names, else BD_EXPLORE_STORE, else
// BEADS_DIR, else the nearest one above Dir, else that of BEADS_DB. The caller closes it.
func Find(opts Options) (*Store, error) {
	f := finder{opts.Env, opts.WasFound}
	for _, given := range []struct{ source, path string }{
		{"--store", opts.Path},
		{"BD_EXPLORE_STORE", opts.Env.Get("BD_EXPLORE_STORE")},
		{"BEADS_DIR", opts.Env.Get("BEADS_DIR")},
	} {
		if given.path == "" {
			continue
		}
		s, err := f.named(f.env.Abs(opts.Dir, given.path))
		if err != nil {
			return nil, fmt.Errorf("%w at %s (%w); %s takes a repository, a .beads directory or a .jsonl file",
				ErrNotFound, given.path, err, given.source)
		}
		if given.source == "BEADS_DIR" {
			s.workDir = opts.Dir
		}
		return s, nil
	}
	if dir, err := realPath(opts.Dir); err == nil {
		if s := f.nearest(dir, true); s != nil {
			return f.selectedBy(s, dir)
		}
	}
	if path := opts.Env.Get("BEADS_DB"); path != "" {
		if s := f.ofDatabase(absolute(opts.Dir, path)); s != nil {
			return s, nil
		}
	}
	return nil, noStoreError{f, opts.Dir}
}

// A finder's methods take paths whose directories are free of symlinks, so that
// a store has one name however it was reached. They return nil for "not here".
type finder struct {
	env      environ.Env
	wasFound func(*Store) bool
}

// selectedBy returns the store that the settings of s send bd to when it runs
// in dir: by BEADS_DIR in .env, or by db in YAML. Usually that is s.
func (f finder) selectedBy(s *Store, dir string) (*Store, error) {
	s.workDir = dir
	c := s.home().config()
	var setting string
	var other *Store
	if path := c.env.Get("BEADS_DIR"); path != "" && f.env.Get("BEADS_DIR") == "" {
		setting = "BEADS_DIR in " + filepath.Join(s.home().Dir, ".env")
		other = f.at(absolute(dir, path))
	} else if path := c.yaml.get("db"); path != "" && s.UsesDolt() {
		setting = "db in bd's config.yaml"
		other = f.ofDatabase(absolute(dir, path))
	} else {
		return s, nil
	}
	if other == nil {
		_ = s.Close() // only read
		return nil, fmt.Errorf("%w where %s sends bd; correct that, or name a .beads directory with --store", ErrNotFound, setting)
	}
	if other.Dir == s.home().Dir {
		return other.moveTo(s), nil
	}
	other.workDir = dir
	return s.moveTo(other), nil
}

// ofDatabase returns the store that a path to a database lies in, or else the nearest above it.
func (f finder) ofDatabase(path string) *Store {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		place := dir
		if !holdsBeads(dir) {
			place = filepath.Join(dir, dirName)
		}
		if s := f.at(place); s != nil {
			return s
		}
	}
	return nil
}

// at returns the store that the .beads at dir is or leads to. Its parents may be symlinks.
func (f finder) at(dir string) *Store {
	parent, err := realPath(filepath.Dir(dir))
	if err != nil {
		return nil
	}
	return f.onDisk(filepath.Join(parent, filepath.Base(dir)), f.repoOf(parent))
}

// repoOf returns the repository that holds dir, if any. A commit can hold what
// looks like a bare repository, and would then vouch for its own symlinks.
func (f finder) repoOf(dir string) *gitrepo.Repo {
	repo, _ := gitrepo.Find(dir, f.env)
	if repo == nil || repo.WorkTree != "" || repo.GitDir == filepath.Dir(repo.GitDir) {
		return repo
	}
	outer := f.repoOf(filepath.Dir(repo.GitDir))
	if outer == nil {
		return repo
	}
	inOuter := newStore(repo.GitDir, outer, f.env)
	if inOuter.entryAt(context.Background(), "HEAD", inOuter.Rel).IsDir() {
		return outer
	}
	_ = outer.Close() // only read
	return repo
}

// named opens whatever the user pointed at.
func (f finder) named(path string) (*Store, error) {
	// A .beads that is a symlink must be seen as one, so only its parent is resolved.
	if parent, err := realPath(filepath.Dir(path)); err == nil && filepath.Base(path) == dirName {
		dir := filepath.Join(parent, dirName)
		repo := f.repoOf(parent)
		s := f.onDisk(dir, repo)
		if s == nil && repo != nil {
			s = f.offDisk([]string{dir}, repo, false)
		}
		if s != nil {
			return s, nil
		}
	}
	resolved, err := realPath(path)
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
		return f.selectedBy(s, resolved)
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
	repo := f.repoOf(dir)
	var places []string
	for ; ; dir = filepath.Dir(dir) {
		place := filepath.Join(dir, dirName)
		if s := f.onDisk(place, repo); s != nil {
			return s
		}
		if primary := inPrimaryWorkspace(dir); primary != "" {
			if s := f.at(primary); s != nil {
				return s
			}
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
	s := f.inHead(ctx, candidates) // a sparse checkout, or a bare repository
	if s == nil {
		s = f.inMainCheckout(candidates)
	}
	if above := filepath.Dir(top(repo)); s == nil && beyond && above != top(repo) {
		s = f.above(above)
	}
	if s == nil {
		s = everCommitted(ctx, candidates)
	}
	if s == nil || s.Repo != repo {
		_ = repo.Close() // only read
	}
	return s
}

// above returns the nearest store from dir up, where dir is just outside a repository.
func (f finder) above(dir string) *Store {
	s := f.nearest(dir, true)
	if s != nil {
		s.foundAbove = true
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
		if _, err := s.resolve(dir); errors.Is(err, gitrepo.ErrEscapes) {
			s.refused = err
			return s // its history is still there to read
		}
		target, err := realPath(dir)
		if err != nil {
			return nil
		}
		if !repo.TracksLink(dir) {
			return s.moveTo(f.open(target))
		}
	}
	if target := f.redirect(s); target != "" {
		other := f.open(target)
		// A redirect may be for the database's sake alone. A linked worktree still has
		// its own export, and a project with its own database there is not the target's.
		isWorktree := target == s.inMainCheckout() && f.isStore(dir)
		name := s.config().metadata.database
		hasOwnDatabase := name != "" && name != cmp.Or(other.config().metadata.database, defaultDatabase)
		if !isWorktree && !hasOwnDatabase {
			return s.moveTo(other)
		}
		s.redirectsTo = target
		return other.moveTo(s)
	}
	if !f.isStore(dir) {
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
	return newStore(dir, f.repoOf(dir), f.env)
}

// inMainCheckout finds, for a linked worktree, a store that git does not track.
func (f finder) inMainCheckout(candidates []*Store) *Store {
	for _, candidate := range candidates {
		dir := candidate.inMainCheckout()
		if dir == "" || !exists(dir) {
			continue
		}
		if s := f.at(dir); s != nil {
			return s
		}
	}
	return nil
}

// redirect returns the store that the redirect file of s names. Like bd, it
// follows one hop and ignores a target that is no store.
func (f finder) redirect(s *Store) string {
	for _, line := range settingLines(s.readFile("redirect")) {
		target, err := realPath(absolute(s.Root(), line))
		if err != nil || target == s.Dir || !f.isStore(target) {
			return ""
		}
		return target
	}
	return ""
}

// isStore tells a store from a .beads that is empty, or that holds the user's settings for bd.
func (f finder) isStore(dir string) bool {
	if exists(dir, metadataFile) || holdsBeads(dir) || isDir(dir, serverDir) {
		return true
	}
	if !exists(dir, configFile) {
		return false
	}
	users, _ := realPath(filepath.Join(f.env.Home(), dirName))
	return dir != users
}

// holdsBeads reports whether dir has an export or a database under a usual name.
func holdsBeads(dir string) bool {
	return slices.ContainsFunc(usualNames(), func(name string) bool { return exists(dir, name) }) ||
		isDir(dir, embeddedDir) || hasSQLite(dir)
}
