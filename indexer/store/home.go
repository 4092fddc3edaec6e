package store

import (
	"os"
	"path/filepath"
	"strings"

	"bd-explore/internal/disk"
)

// findHome returns the store in whose directory bd finds the settings and the
// database for s. That is s, unless s is a checkout that shares another's
// database, or a project with a database in another's directory. Either way s
// keeps its own export and its own commits.
func (s *Store) findHome() *Store {
	if s.File != "" || s.refused != nil {
		return s
	}
	f := finder{env: s.env}
	if s.redirectsTo != "" {
		home := f.open(s.redirectsTo)
		home.redirectedFrom = s.Dir
		if name := s.config().metadata.database; name != "" && s.env.Get(databaseVariable) == "" {
			home.pinned = []string{databaseVariable + "=" + name}
		}
		return s.adopt(home)
	}
	if hasDoltDir(s.Dir) {
		return s
	}
	shared := s.inMainCheckout()
	if shared == "" {
		shared = inPrimaryWorkspace(s.Root())
	}
	if shared == "" || hasSQLite(s.Dir) {
		return s
	}
	home := f.at(shared)
	if home == nil {
		return s
	}
	s.adopt(home)
	if home.redirectsTo != "" {
		home = home.home()
	}
	if !hasDoltDir(home.Dir) && !hasSQLite(home.Dir) && f.isStore(s.Dir) {
		return s
	}
	return home
}

// inMainCheckout returns what Dir is in the main checkout, "" unless s is in a
// linked worktree. Where the repository is bare, bd takes its directory for one.
func (s *Store) inMainCheckout() string {
	if s.Repo == nil || s.Repo.GitDir == s.Repo.CommonDir {
		return ""
	}
	main := s.Repo.MainWorkTree()
	if main == "" {
		main = s.Repo.CommonDir
	}
	return filepath.Join(main, s.Rel)
}

// inPrimaryWorkspace returns the .beads of jj's primary workspace, "" unless
// dir is the root of a secondary one. There .jj/repo is a file that names the primary's.
func inPrimaryWorkspace(dir string) string {
	pointer := strings.TrimSpace(readState(dir, ".jj", "repo"))
	if pointer == "" {
		return ""
	}
	repo, err := realPath(absolute(filepath.Join(dir, ".jj"), pointer))
	if err != nil {
		return ""
	}
	return filepath.Join(filepath.Dir(filepath.Dir(repo)), dirName)
}

// readState returns a small file that a program keeps for itself, or "". It follows no symlink to one.
func readState(elem ...string) string {
	path := filepath.Join(elem...)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestSettings {
		return ""
	}
	data, _ := disk.ReadFile(path)
	return string(data)
}
