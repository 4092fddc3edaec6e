// Package store finds a beads store and says where its data is: the export in
// the work tree, the export in any commit, and bd's database.
//
// In any directory, the database is the one that bd 1.3.0 opens there. find.go
// finds the .beads directory, home.go the one that holds its database, config.go
// gathers bd's settings, and database.go, server.go and login.go apply them.
// routing.go and reach.go lead on to other stores.
//
// It reads no beads and changes nothing. Finding a store that is on disk starts
// no process. What a repository commits cannot make it read a file elsewhere:
// neither a tracked symlink nor a configured name leads out of the repository.
//
// A Store reads bd's settings once. A long-lived caller finds it anew for each request.
package store

import (
	"cmp"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"bd-explore/internal/disk"
	"bd-explore/internal/environ"
	"bd-explore/internal/gitrepo"
)

const dirName = ".beads"

var (
	// ErrNotFound means that there is no store where one was looked for.
	ErrNotFound = errors.New("no beads store")
	// ErrNoExport means that the work tree or the commit holds no export.
	ErrNoExport = errors.New("no export")
)

// Store is a .beads directory, or a lone export. It is safe for concurrent use.
type Store struct {
	Dir  string        // the .beads directory, which may exist only in git; with File, the file's directory
	File string        // set when the user named a file that is not a store's export
	Repo *gitrepo.Repo // nil outside a repository, and with File
	Rel  string        // Dir within the work tree, with slashes; "" without Repo

	// InHead is set for a store that is in HEAD and not on disk. It names that commit, and where the search began.
	InHead string

	// Set where [Store.Listed] leads from a project's store to this one.
	Via     string // why: "routing.default sends `bd list` there"
	Project *Store // the project's own store, whose repository has the code and the hooks

	env            environ.Env
	workDir        string   // where bd would be run
	foundAbove     bool     // it is outside the repository in which it was looked for, and above it
	pinned         []string // NAME=value entries that hold for this store, over env
	refused        error    // why nothing in Dir may be read
	redirectsTo    string   // the .beads that holds the database, where Dir stays the store
	redirectedFrom string   // the other way

	config   func() *config
	home     func() *Store
	code     func() *Store
	database func() (*Database, error)

	mu      sync.Mutex
	adopted []io.Closer // closed with this one
}

// newStore returns the store at dir, a path inside repo if there is one.
func newStore(dir string, repo *gitrepo.Repo, env environ.Env) *Store {
	s := &Store{Dir: dir, Repo: repo, env: env}
	if repo != nil {
		rel, _ := filepath.Rel(top(repo), dir) // both are absolute
		s.Rel = filepath.ToSlash(rel)
	}
	s.workDir = s.Root()
	s.config = sync.OnceValue(s.readConfig)
	s.home = sync.OnceValue(s.findHome)
	s.code = sync.OnceValue(s.findCode)
	s.database = sync.OnceValues(s.findDatabase)
	return s
}

// top returns the directory that the repository's paths are relative to.
func top(repo *gitrepo.Repo) string {
	if repo.WorkTree == "" {
		return repo.GitDir
	}
	return repo.WorkTree
}

// adopt returns other, which is from now on closed with s.
func (s *Store) adopt(other *Store) *Store {
	s.closeWith(other)
	return other
}

func (s *Store) closeWith(other io.Closer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.adopted = append(s.adopted, other)
}

// Close releases the store's repository, its connections and the stores that it led to.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, other := range s.adopted {
		errs = append(errs, other.Close())
	}
	if s.Repo != nil {
		errs = append(errs, s.Repo.Close())
	}
	return errors.Join(errs...)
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
	if s.File != "" {
		return s.File
	}
	key := s.Dir
	if s.Repo != nil {
		key = filepath.Join(s.Repo.CommonDir, s.Rel)
	}
	if c := s.config(); c.selectsAnotherDatabase() {
		key = filepath.Join(key, serverDir, url.PathEscape(c.databaseName()))
	}
	return key
}

// Checkout returns a path that exists for as long as this checkout of the store does.
func (s *Store) Checkout() string {
	switch {
	case s.Repo == nil:
		return cmp.Or(s.File, s.Dir)
	case s.Repo.WorkTree == "":
		return s.Repo.GitDir
	}
	return filepath.Join(s.Repo.WorkTree, ".git")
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
	data, _ := disk.ReadFile(filepath.Join(s.Dir, name))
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

// absolute returns path, which may be relative to dir.
func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// realPath returns the one name of a file, however it was reached.
func realPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return trueCase(resolved), nil
}
