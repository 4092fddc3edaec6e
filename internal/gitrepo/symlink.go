package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrEscapes is the refusal of a symlink by [Repo.ResolvePath].
var ErrEscapes = errors.New("is a symlink that git tracks and that leads out of the repository, so it is not followed")

// ResolvePath follows the symlinks in an absolute path, whose end need not exist.
// Links that the user made may lead anywhere. One that arrived with a commit is
// someone else's, and is refused if the path ends up outside the work tree.
// A nil r tracks nothing.
func (r *Repo) ResolvePath(path string) (string, error) {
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
		links = append(links, next)
		if len(links) > mostLinks {
			return "", fmt.Errorf("%s: too many levels of symlinks: %w", path, fs.ErrNotExist)
		}
		if filepath.IsAbs(target) {
			at, target = splitRoot(target)
		}
		rest = filepath.ToSlash(target) + "/" + rest
	}
	if _, inside := r.trackedName(at); inside {
		return at, nil
	}
	if i := slices.IndexFunc(links, r.TracksLink); i >= 0 {
		return "", fmt.Errorf("%s %w", links[i], ErrEscapes)
	}
	return at, nil
}

// splitRoot splits an absolute path into its root and the rest, with slashes.
func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), filepath.ToSlash(path[len(volume):])
}

// trackedName returns path as git would name it, if git could track it.
func (r *Repo) trackedName(path string) (string, bool) {
	if r == nil {
		return "", false
	}
	rel, err := filepath.Rel(cmp.Or(r.WorkTree, r.GitDir), path)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && IsTrackable(rel)
}

// IsTrackable reports whether a relative path stays in the work tree and out of .git.
func IsTrackable(rel string) bool {
	return filepath.IsLocal(rel) && !strings.Contains("/"+strings.ToLower(rel)+"/", "/.git/")
}

// TracksLink reports whether git tracks the symlink at path, or that cannot be
// ruled out. The index counts too, since a merge or a rebase puts links there
// before any commit has them.
func (r *Repo) TracksLink(path string) bool {
	name, inside := r.trackedName(path)
	if !inside {
		return false
	}
	ctx := context.Background()
	var committed Entry
	head, headErr := r.Head(ctx)
	if headErr == nil {
		committed, headErr = r.EntryAt(ctx, head, name)
	}
	if committed.IsSymlink() {
		return true
	}
	// On many file systems a link committed as .Beads answers to .beads.
	staged, err := r.Git(ctx, "ls-files", "--stage", "--", ":(literal,icase)"+name)
	if err != nil {
		return headErr != nil && !errors.Is(headErr, ErrUnborn)
	}
	return strings.Contains("\n"+staged, "\n120000 ")
}
