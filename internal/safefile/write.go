// Package safefile changes files that belong to someone else.
//
// A reader sees the old content or the new, never a mixture, even across a
// crash. Symbolic links and modes stay as they were. A change is planned
// first and applied later, and is refused if the file moved on in between.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"bd-explore/internal/disk"
)

// Write replaces the file at path with data in one step, creating its parents.
// A symbolic link is written through. An existing file keeps its mode; a new
// one gets perm.
func Write(path string, data []byte, perm fs.FileMode) error {
	target, err := resolve(path)
	if err == nil {
		err = replace(target, data, perm)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func replace(path string, data []byte, perm fs.FileMode) error {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return errors.New("not a regular file")
		}
		perm = info.Mode().Perm()
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = tmp.Write(data)
	err = errors.Join(err, tmp.Chmod(perm), tmp.Sync(), tmp.Close())
	if err == nil {
		err = disk.Rename(tmp.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(tmp.Name()))
	}
	return nil
}

// resolve follows path to the file it names. Unlike filepath.EvalSymlinks it
// accepts a last link that leads to a file not yet written.
func resolve(path string) (string, error) {
	for {
		target, err := filepath.EvalSymlinks(path)
		if !errors.Is(err, fs.ErrNotExist) {
			return target, err // A loop of links ends here.
		}
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // Not a link, so path is the file to create.
		}
		if !filepath.IsAbs(link) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			// Not Join: dropping "missing/.." would turn a dangling link into an endless one.
			link = dir + string(filepath.Separator) + link
		}
		path = link
	}
}
