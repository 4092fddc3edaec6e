package indexer

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"bd-explore/indexer/commits"
	"bd-explore/internal/gitrepo"
)

type (
	// Lines is a range of a file's lines.
	Lines = gitrepo.Lines
	// Stretch is some lines of a committed file.
	Stretch = gitrepo.Stretch
	// Origin is a commit that had a hand in a Stretch.
	Origin = gitrepo.Origin
	// Edit is how a file of the work tree differs from a commit.
	Edit = gitrepo.Edit
)

// ErrUncommitted means that a commit has no such file.
var ErrUncommitted = gitrepo.ErrUncommitted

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

// Edits returns how the work tree differs from the commit with that hash: in some paths or, given none, in all.
func (c *Code) Edits(ctx context.Context, hash string, paths ...string) ([]Edit, error) {
	edits, err := c.repo.Edits(ctx, gitrepo.ID(hash), paths...)
	return edits, c.explain(err)
}

// MergeBase returns the last commit that a revision shares with HEAD, whose index is head.
func (c *Code) MergeBase(ctx context.Context, head *commits.Index, rev string) (*commits.Commit, error) {
	id, err := c.repo.Resolve(ctx, rev)
	if err == nil && head.Find(string(id)) == nil {
		id, err = c.repo.MergeBase(ctx, gitrepo.ID(head.Tip().ID), id)
	}
	if err != nil {
		return nil, c.explain(err)
	}
	return head.Find(string(id)), head.Err()
}

// Stretch returns some lines of a file at a commit, which is in the index. The commits to look
// through are those of that file that the tip lists in its .git-blame-ignore-revs.
func (c *Code) Stretch(ctx context.Context, index *commits.Index, hash, path string, lines []Lines) (Stretch, error) {
	s := Stretch{Commit: gitrepo.ID(hash), Path: path, Lines: lines}
	if !index.Exists(gitrepo.IgnoreRevsFile) {
		return s, nil
	}
	listed, err := c.repo.IgnoredRevs(ctx, gitrepo.ID(index.Tip().ID))
	for _, touch := range index.Follow(path) {
		if id := gitrepo.ID(index.Commit(touch.Row).ID); slices.Contains(listed, id) {
			s.Ignored = append(s.Ignored, id)
		}
	}
	return s, err
}

// Blame returns the commits that were the last to change the lines of a stretch, with one
// run of git. The error may be ErrUncommitted. It is safe for concurrent use, as Trace is.
func (c *Code) Blame(ctx context.Context, s Stretch) ([]Origin, error) {
	origins, err := c.repo.Blame(ctx, s)
	return origins, c.explain(err)
}

// Trace is Blame that also follows the lines through moves and earlier changes, with up
// to four runs of git. With an error it returns the commits that it did find.
func (c *Code) Trace(ctx context.Context, s Stretch) ([]Origin, error) {
	origins, err := c.repo.Trace(ctx, s)
	return origins, c.explain(err)
}

// explain puts a failure of git's in a user's terms.
func (c *Code) explain(err error) error {
	if failed, ok := errors.AsType[*gitrepo.CommandError](err); ok {
		return cmp.Or(c.Refusal(), errors.New("git: "+failed.Reason()))
	}
	return err
}

// Refusal returns why git cannot be used in the repository, or nil if it can. It starts a process.
func (c *Code) Refusal() error { return c.repo.Refusal() }

// Partial reports whether the clone may lack the old versions of files, which Blame reads.
func (c *Code) Partial() bool { return c.repo.Partial() }
