package store

import (
	"path/filepath"

	"bd-explore/internal/gitrepo"
)

// Code returns the checkout whose work the beads are about, or nil if there is none.
//
// That is the one in which bd would run. Usually it holds the store. It does not if
// BEADS_DIR, a redirect or a fork's routing led elsewhere, or if it is a linked worktree
// that shares an untracked store. A store that was only found above it keeps its own.
func (s *Store) Code() *gitrepo.Repo { return s.InCode().Repo }

// InCode returns a store whose Repo is Code, and which need not exist. Usually that is s.
func (s *Store) InCode() *Store {
	if s.Project != nil {
		return s.Project.InCode()
	}
	return s.code()
}

func (s *Store) findCode() *Store {
	if s.File != "" || s.foundAbove && s.Repo != nil {
		return s
	}
	here := finder{env: s.env}.repoOf(s.workDir)
	if here == nil {
		return s
	}
	other := s.adopt(newStore(filepath.Join(top(here), dirName), here, s.env))
	if s.Repo != nil && here.GitDir == s.Repo.GitDir {
		return s
	}
	return other
}
