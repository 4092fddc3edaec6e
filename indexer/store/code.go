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
func (s *Store) Code() *gitrepo.Repo {
	if s.Project != nil {
		return s.Project.Code()
	}
	return s.code()
}

func (s *Store) findCode() *gitrepo.Repo {
	if s.File != "" || s.foundAbove && s.Repo != nil {
		return s.Repo
	}
	here := finder{env: s.env}.repoOf(s.workDir)
	if here == nil {
		return s.Repo
	}
	s.adopt(newStore(filepath.Join(top(here), dirName), here, s.env)) // so that it is closed
	if s.Repo != nil && here.GitDir == s.Repo.GitDir {
		return s.Repo
	}
	return here
}
