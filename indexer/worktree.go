package indexer

import (
	"context"
	"os"
	"path/filepath"

	"bd-explore/indexer/blame"
	"bd-explore/indexer/commits"
	"bd-explore/internal/gitrepo"
)

// Locate returns the path within the repository of one that someone gave: "." for
// the root, and "" if it is outside. A relative path starts at the root if fromRoot
// is set or the working directory is outside the repository.
func (c *Code) Locate(path string, fromRoot bool) string {
	if filepath.IsAbs(path) {
		return c.repo.LocalPath(filepath.Clean(path))
	}
	if !fromRoot {
		dir, _ := filepath.EvalSymlinks(c.workDir)
		if local := c.repo.LocalPath(filepath.Join(dir, path)); local != "" {
			return local
		}
	}
	if !filepath.IsLocal(path) {
		return ""
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// OnDisk reports whether the work tree has a file or directory at a path within the repository.
func (c *Code) OnDisk(path string) bool {
	_, err := os.Lstat(filepath.Join(c.repo.WorkTree, path))
	return c.repo.WorkTree != "" && err == nil
}

// Text returns the content of a file of the work tree or, if that lacks it as a sparse checkout
// does, of the commit with that hash. No link is followed out of the work tree.
func (c *Code) Text(ctx context.Context, hash, path string) (string, error) {
	if !c.OnDisk(path) {
		return c.repo.TextAt(ctx, gitrepo.ID(hash), path)
	}
	root, err := os.OpenRoot(c.repo.WorkTree)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }() // only read
	info, err := root.Lstat(path)
	switch {
	case err != nil:
		return "", err
	case info.Mode()&os.ModeSymlink != 0:
		return root.Readlink(path) // which is what git keeps of it
	case !info.Mode().IsRegular():
		return "", nil
	}
	text, err := root.ReadFile(path)
	return string(text), err
}

// Blame returns what follows lines through the commits of an index.
func (c *Code) Blame(index *commits.Index) *blame.Reader { return blame.NewReader(c.repo, index) }

// Refusal returns why git cannot be used in the repository, or nil if it can. It starts a process.
func (c *Code) Refusal() error { return c.repo.Refusal() }

// Partial reports whether the clone may lack the old versions of files, which Blame reads.
func (c *Code) Partial() bool { return c.repo.Partial() }

// Advise is gitrepo.Objects.Advise.
func (c *Code) Advise(args ...string) string { return c.repo.Advise(args...) }
