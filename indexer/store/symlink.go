package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"bd-explore/internal/gitrepo"
)

// stat describes the regular file with the given name in Dir, following only
// the symlinks that may be followed.
func (s *Store) stat(name string) (fs.FileInfo, error) {
	if s.refused != nil {
		return nil, s.refused
	}
	path := filepath.Join(s.Dir, name)
	info, err := os.Lstat(path)
	if err == nil && (info.Mode()&fs.ModeSymlink != 0 || strings.Contains(name, "/")) {
		path, err = s.resolve(path)
		if err == nil {
			info, err = os.Stat(path)
		}
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file: %w", path, fs.ErrNotExist)
	}
	return info, err
}

// resolve follows the symlinks in path, as far as they may be followed.
func (s *Store) resolve(path string) (string, error) {
	resolved, err := s.Repo.ResolvePath(path)
	if errors.Is(err, gitrepo.ErrEscapes) {
		return "", fmt.Errorf("%w; name its target with --store if you trust it", err)
	}
	return resolved, err
}
