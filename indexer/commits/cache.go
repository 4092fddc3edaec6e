package commits

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"bd-explore/internal/disk"
	"bd-explore/internal/gitrepo"
)

// format is the version of the files, and of how messages are read.
const format = 4

// Cache makes the indexes of a repository, and keeps them in a directory.
type Cache struct {
	// Progress, if set, is told how many commits a long build has compared with their parents.
	Progress func(done, total int64)

	repo *gitrepo.Repo
	// dir is "" if nothing is kept.
	dir     string
	renames renames
	// suffix follows the tip in a file's name. It stands for all else that the content depends on.
	suffix string
	// fullLayer is the size from which a layer is built upon. A smaller one, of up to
	// some hundred commits, is written again with the commits that follow it.
	fullLayer int64
}

// NewCache returns the cache in dir. With "" it keeps nothing.
func NewCache(repo *gitrepo.Repo, dir string) *Cache {
	c := &Cache{repo: repo, dir: dir, renames: similarRenames, fullLayer: 256 << 10}
	c.suffix = fmt.Sprintf(".%d-%s", format, repo.Ancestry())
	if repo.Partial() {
		c.renames = exactRenames
		c.suffix += "-partial"
	}
	return c
}

// Open returns the index of tip's ancestry, which it builds if need be. The
// index uses ctx for as long as it is open.
func (c *Cache) Open(ctx context.Context, tip gitrepo.ID) (*Index, error) {
	shelf := c.newShelf()
	ix := newIndex(shelf.stack(tip))
	ix.ExactRenames = c.renames == exactRenames
	ix.close = shelf.close
	ix.rebuild = func() (stack, error) { return c.newBuilder(shelf).whole(ctx, tip) }
	if ix.layers == nil {
		ix.layers, ix.err = c.newBuilder(shelf).onTop(ctx, tip)
	}
	if c.canReadMore(ctx, ix) {
		ix.layers, ix.err = ix.rebuild()
	}
	if ix.err != nil {
		shelf.close()
		return nil, fmt.Errorf("index the commits: %w", ix.err)
	}
	return ix, nil
}

// ForgetPruned removes the files that have a commit which the repository no longer has, or which has other ancestors now.
func (c *Cache) ForgetPruned(ctx context.Context) {
	isPruned := func(commit *Commit) bool {
		_, err := c.repo.Commit(ctx, gitrepo.ID(commit.ID))
		return gitrepo.IsMissing(err)
	}
	shelf := c.newShelf()
	void := slices.DeleteFunc(shelf.files(), func(file string) bool {
		ix := newIndex(shelf.stackIn(file))
		return ix.layers != nil && !slices.ContainsFunc(ix.ends(), isPruned) && ix.Err() == nil
	})
	shelf.close()
	for _, file := range void {
		_ = disk.Remove(filepath.Join(c.dir, file)) // one that is in use goes the next time
	}
}
