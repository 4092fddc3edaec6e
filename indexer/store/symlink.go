package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var errEscapes = errors.New("is a symlink that git tracks and that leads out of the repository, so it is not followed; " +
	"name its target with --store if you trust it")

// stat describes the regular file with the given name in Dir, following only
// the symlinks that may be followed.
func (s *Store) stat(name string) (fs.FileInfo, error) {
	if s.refused != nil {
		return nil, s.refused
	}
	path := filepath.Join(s.Dir, name)
	info, err := os.Lstat(path)
	if err == nil && (info.Mode()&fs.ModeSymlink != 0 || strings.Contains(name, "/")) {
		if path, err = s.resolve(path); err == nil {
			info, err = os.Stat(path)
		}
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file: %w", path, fs.ErrNotExist)
	}
	return info, err
}

// resolve follows the symlinks in path, whose end need not exist. Links that
// the user made may lead anywhere. One that arrived with a commit is someone
// else's, and is refused if the path ends up outside the work tree.
func (s *Store) resolve(path string) (string, error) {
	const mostLinks = 40
	var links []string
	at, rest := splitRoot(path)
	for rest != "" {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(at, part)
		target, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		if links = append(links, next); len(links) > mostLinks {
			return "", fmt.Errorf("%s: too many levels of symlinks: %w", path, fs.ErrNotExist)
		}
		if filepath.IsAbs(target) {
			at, target = splitRoot(target)
		}
		rest = filepath.ToSlash(target) + "/" + rest
	}
	if _, inside := s.inWorkTree(at); !inside {
		for _, link := range links {
			if s.tracks(link) {
				return "", fmt.Errorf("%s %w", link, errEscapes)
			}
		}
	}
	return at, nil
}

// splitRoot splits an absolute path into its root and the rest, with slashes.
func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), filepath.ToSlash(path[len(volume):])
}

// inWorkTree returns path as git would name it, if git could track it.
func (s *Store) inWorkTree(path string) (string, bool) {
	if s.Repo == nil {
		return "", false
	}
	rel, err := filepath.Rel(top(s.Repo), path)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && isTrackable(rel)
}

// isTrackable reports whether a relative path stays in the work tree and out of .git.
func isTrackable(rel string) bool {
	return filepath.IsLocal(rel) && !strings.Contains("/"+strings.ToLower(rel)+"/", "/.git/")
}

// tracks reports whether git tracks the symlink at path. The index counts too,
// since a merge or a rebase puts links there before any commit has them.
func (s *Store) tracks(link string) bool {
	rel, inside := s.inWorkTree(link)
	if !inside {
		return false
	}
	ctx := context.Background()
	if s.entryAt(ctx, "HEAD", rel).IsSymlink() {
		return true
	}
	// On many file systems a link committed as .Beads answers to .beads.
	staged, _ := s.Repo.Git(ctx, "-c", "core.fsmonitor=false", "ls-files", "--stage", "--", ":(literal,icase)"+rel)
	return strings.Contains("\n"+staged, "\n120000 ")
}
