// Package store finds a beads store and says where its data is: the export in
// the work tree, the export in any commit, and bd's database.
//
// It reads no beads and changes nothing. Finding a store that is on disk starts
// no process. What a repository commits cannot make it read a file elsewhere:
// neither a tracked symlink nor a configured name leads out of the repository.
//
// A Store reads bd's settings once. A long-lived caller finds it anew for each request.
package store

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
)

const dirName = ".beads"

var (
	// ErrNotFound means that there is no store where one was looked for.
	ErrNotFound = errors.New("no beads store")
	// ErrNoExport means that the work tree or the commit holds no export.
	ErrNoExport = errors.New("no export")
	// ErrTooEarly means that a date lies before the first commit.
	ErrTooEarly = errors.New("no commit as old")
)

// Store is a .beads directory, or a lone export. It is safe for concurrent use.
type Store struct {
	Dir  string        // the .beads directory, which may exist only in git; with File, the file's directory
	File string        // set when the user named a file that is not a store's export
	Repo *gitrepo.Repo // nil outside a repository, and with File
	Rel  string        // Dir within the work tree, with slashes; "" without Repo

	env      environ.Env
	refused  error // why nothing in Dir may be read
	settings func() settings
}

// newStore returns the store at dir, a path inside repo if there is one.
func newStore(dir string, repo *gitrepo.Repo, env environ.Env) *Store {
	s := &Store{Dir: dir, Repo: repo, env: env}
	if repo != nil {
		rel, _ := filepath.Rel(top(repo), dir) // both are absolute
		s.Rel = filepath.ToSlash(rel)
	}
	s.settings = sync.OnceValue(func() settings {
		return parseSettings(s.readFile(metadataFile), s.readFile(configFile))
	})
	return s
}

// top returns the directory that the repository's paths are relative to.
func top(repo *gitrepo.Repo) string {
	if repo.WorkTree == "" {
		return repo.GitDir
	}
	return repo.WorkTree
}

// Close releases the store's repository.
func (s *Store) Close() error {
	if s.Repo == nil {
		return nil
	}
	return s.Repo.Close()
}

// Root returns the project's directory: the one that holds .beads, or File.
func (s *Store) Root() string {
	if s.File != "" {
		return s.Dir
	}
	return filepath.Dir(s.Dir)
}

// CacheKey returns the absolute path that identifies the store's index. All
// worktrees of a repository share it, so it need not exist on disk.
func (s *Store) CacheKey() string {
	switch {
	case s.File != "":
		return s.File
	case s.Repo != nil:
		return filepath.Join(s.Repo.CommonDir, s.Rel)
	}
	return s.Dir
}

// Anchor returns a path that exists for as long as the store does.
func (s *Store) Anchor() string {
	if s.Repo != nil {
		return s.Repo.CommonDir
	}
	return s.CacheKey()
}

// readFile returns a small file of the store, or nil if it cannot be read.
func (s *Store) readFile(name string) []byte {
	if s.File != "" {
		return nil
	}
	info, err := s.stat(name)
	if err != nil || info.Size() > largestSettings {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(s.Dir, name))
	return data
}

func exists(elem ...string) bool {
	_, err := os.Lstat(filepath.Join(elem...))
	return err == nil
}

func isDir(elem ...string) bool {
	info, err := os.Stat(filepath.Join(elem...))
	return err == nil && info.IsDir()
}
