package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"bd-explore/indexer/commits"
	"bd-explore/internal/gitrepo"
)

// commitsDir is the directory of the commits' indexes, within the store's index.
const commitsDir = "commits"

// ErrNoCode means that there are no commits to ask about.
var ErrNoCode = errors.New("this needs the commits of a git repository")

// ErrUnknownRevision means that a text names no commit of the code.
var ErrUnknownRevision = gitrepo.ErrUnknownRevision

// Code is the repository whose work a store's beads are about.
type Code struct {
	repo *gitrepo.Repo
	// workDir is the asking process's, and cacheDir holds the indexes of the commits.
	workDir, cacheDir string
	cache             *commits.Cache
	open              map[gitrepo.ID]*commits.Index
}

// Code returns the repository that store.Store.Code names, or ErrNoCode.
func (s *Store) Code() (*Code, error) {
	repo := s.found.Code()
	if repo == nil {
		return nil, fmt.Errorf("%w, and the store is read outside one", ErrNoCode)
	}
	if s.code == nil {
		dir := s.cache.Index.Path(commitsDir)
		s.code = &Code{repo: repo, workDir: s.config.Dir, cacheDir: dir, cache: commits.NewCache(repo, dir), open: map[gitrepo.ID]*commits.Index{}}
		s.code.cache.Progress = s.progress.part()
	}
	return s.code, nil
}

// holdsBeads reports whether the code's commits are also those of the store's export.
func (c *Code) holdsBeads(s *Store) bool {
	return s.found.Repo != nil && s.found.Repo.CommonDir == c.repo.CommonDir
}

func (c *Code) close() {
	for _, index := range c.open {
		_ = index.Close() // only read
	}
}

// MayHave reports whether it is worth looking for some hashes in an index. If there
// is none yet it asks git, so that a word that only looks like a hash builds none.
func (c *Code) MayHave(ctx context.Context, hashes []string) bool {
	_, err := os.Stat(c.cacheDir)
	return err == nil || slices.ContainsFunc(hashes, func(hash string) bool {
		_, err := c.repo.Resolve(ctx, hash)
		return err == nil
	})
}

// head returns HEAD, or ErrNoCode.
func (c *Code) head(ctx context.Context) (gitrepo.ID, error) {
	head, err := c.repo.Head(ctx)
	if errors.Is(err, gitrepo.ErrUnborn) {
		return "", fmt.Errorf("%w, and %w", ErrNoCode, err)
	}
	return head, err
}

// Head returns the index of HEAD's ancestry, or ErrNoCode.
func (c *Code) Head(ctx context.Context) (*commits.Index, error) {
	head, err := c.head(ctx)
	if err != nil {
		return nil, err
	}
	return c.Ancestry(ctx, string(head))
}

// Ancestry returns the index of the commit with that hash and its ancestors.
func (c *Code) Ancestry(ctx context.Context, hash string) (*commits.Index, error) {
	tip := gitrepo.ID(hash)
	if c.open[tip] == nil {
		index, err := c.cache.Open(ctx, tip)
		if err != nil {
			return nil, err
		}
		c.open[tip] = index
	}
	return c.open[tip], nil
}

// Resolve returns the hash of the commit that a revision names.
func (c *Code) Resolve(ctx context.Context, rev string) (string, error) {
	id, err := c.repo.Resolve(ctx, rev)
	return string(id), err
}

// Find returns the commit that a revision names, in HEAD's index or else in its own.
func (c *Code) Find(ctx context.Context, rev string) (*commits.Index, *commits.Commit, error) {
	index, err := c.Head(ctx)
	if err != nil {
		return nil, nil, err
	}
	id, err := c.repo.Resolve(ctx, rev)
	if err != nil {
		return nil, nil, err
	}
	if index.Find(string(id)) == nil {
		if index, err = c.Ancestry(ctx, string(id)); err != nil {
			return nil, nil, err
		}
	}
	return index, index.Find(string(id)), index.Err()
}

// Between returns the commits of git's from..to, and the index that they are in.
func (c *Code) Between(ctx context.Context, from, to string) (*commits.Index, []commits.Row, error) {
	index, tip, err := c.Find(ctx, to)
	if err != nil {
		return nil, nil, err
	}
	base, err := c.repo.Resolve(ctx, from)
	if err != nil {
		return nil, nil, err
	}
	_, shared, err := index.Apart(ctx, c.repo, base)
	if err != nil {
		return nil, nil, err
	}
	return index, index.Since(tip.Row, shared), index.Err()
}

// Gaps returns a warning for each way in which an index lacks part of the history.
func (c *Code) Gaps(index *commits.Index) (warnings []string) {
	if c.repo.Shallow() {
		warnings = append(warnings, c.repo.ErrShallow().Error())
	}
	if n := len(index.Unread()); n > 0 {
		why := cmp.Or(c.repo.Refusal(), errors.New("the clone lacks their trees"))
		warnings = append(warnings, fmt.Sprintf("the files of %d of the commits are unknown: %v", n, why))
	} else if index.ExactRenames {
		warnings = append(warnings, "in a partial clone, a file is followed only through the renames that left its content alone")
	}
	return warnings
}

// Touched returns the sorted paths that a commit added, changed or removed. If
// the clone lacks what that takes, it returns a warning instead.
func (c *Code) Touched(ctx context.Context, index *commits.Index, commit *commits.Commit) (paths []string, warning string, err error) {
	if commit.Cut || commit.Unread { // go-git may manage where there is no git, and otherwise says what is missing
		paths, err = c.repo.Files(ctx, gitrepo.ID(commit.ID))
		if gitrepo.IsMissing(err) {
			return nil, fmt.Sprintf("the files of some commits are unknown: %v", err), nil
		}
		return paths, "", err
	}
	for _, change := range index.Changes(commit.Row) {
		paths = append(paths, change.Path)
		if change.From != "" {
			paths = append(paths, change.From)
		}
	}
	slices.Sort(paths)
	return paths, "", nil
}
