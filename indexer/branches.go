package indexer

import (
	"context"

	"bd-explore/indexer/commits"
	"bd-explore/internal/gitrepo"
)

// WithBranches is commits.Cache.WithBranches for the local branches.
func (c *Code) WithBranches(ctx context.Context, head *commits.Index) (*commits.Index, error) {
	const name = "branches" // which is no hash
	if c.open[name] != nil {
		return c.open[name], nil
	}
	branches, err := c.repo.Branches(ctx)
	if err != nil {
		return nil, err
	}
	index, err := c.cache.WithBranches(ctx, head, branches)
	if err == nil && index != head {
		c.open[name] = index
	}
	return index, err
}

// FileAt returns the content that a file has in a commit, and whether it is there.
func (c *Code) FileAt(ctx context.Context, hash, path string) (content []byte, found bool, err error) {
	return c.repo.FileAt(ctx, gitrepo.ID(hash), path)
}
