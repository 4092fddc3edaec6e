package cache

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/gitrepo"
)

// The cache holds only what a source can give again. There are two ways out of it.
//
// What was read from a commit is pinned, and the commit leaves a receipt. It stays
// until git has pruned a commit that has one. That is rare, and the index then starts over.
//
// What was read from the present is erased as soon as the present has moved on from it.

// receiptsDir has an empty file for each receipt, so that writing one can lose no other.
const receiptsDir = "receipts"

// receipt says that the index holds something of a commit or of its ancestors.
type receipt struct {
	// repo is a hash of the repository's path, and ancestry is as it was then.
	repo, ancestry string
	commit         gitrepo.ID
}

func (c *Cache) receiptPath(r receipt) string {
	return filepath.Join(c.Index.Path(receiptsDir), r.repo+"-"+r.ancestry+"-"+string(r.commit))
}

// receipts lists those of one repository.
func (c *Cache) receipts(repo *gitrepo.Repo) (found []receipt) {
	entries, _ := os.ReadDir(c.Index.Path(receiptsDir))
	for _, entry := range entries {
		if parts := strings.Split(entry.Name(), "-"); len(parts) == 3 && parts[0] == Hash(repo.CommonDir) {
			found = append(found, receipt{parts[0], parts[1], gitrepo.ID(parts[2])})
		}
	}
	return found
}

// Receive leaves the receipt of a commit. It is called within Write, before anything is read from it.
func (c *Cache) Receive(repo *gitrepo.Repo, commit gitrepo.ID) {
	if c.Index.Unsaved() != nil {
		return
	}
	// A disk that refuses these will not take the text either.
	path := c.receiptPath(receipt{Hash(repo.CommonDir), repo.Ancestry(), commit})
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.WriteFile(path, nil, 0o600)
}

// ForgetPruned clears the index if it holds something of a commit that repo no
// longer has, or that has other ancestors now.
func (c *Cache) ForgetPruned(ctx context.Context, repo *gitrepo.Repo) {
	ancestry := repo.Ancestry()
	for _, r := range c.receipts(repo) {
		_, err := repo.Commit(ctx, r.commit)
		if gitrepo.IsMissing(err) || r.ancestry != ancestry {
			c.Clear()
			return
		}
	}
}

// MergeReceipts lets the receipt of tip stand for those of its ancestors, which git keeps as long as it keeps tip.
func (c *Cache) MergeReceipts(repo *gitrepo.Repo, tip gitrepo.ID, leadsToTip func(gitrepo.ID) bool) error {
	return c.Write(func(*snapshot.Writer) error {
		for _, r := range c.receipts(repo) {
			if r.commit != tip && leadsToTip(r.commit) {
				c.Receive(repo, tip)
				_ = os.Remove(c.receiptPath(r)) // one too many only takes time
			}
		}
		return nil
	})
}

// Erase leaves in the index only the pinned versions and those of the present,
// which has the snapshots of keys. Snapshots obtained before are void afterwards.
func (c *Cache) Erase(keys ...string) error {
	return c.Write(func(w *snapshot.Writer) error { return w.Erase(keys) })
}
