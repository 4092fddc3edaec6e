package commits

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"bd-explore/internal/gitrepo"
)

// commitsToAProcess is how many commits one run of git compares.
const commitsToAProcess = 500

// readChanges asks git for the changes that records lack. It begins with the
// newest, since a clone that lacks objects lacks the old ones.
func (c *Cache) readChanges(ctx context.Context, records []*record) error {
	var plain, merges []*record
	for _, r := range slices.Backward(records) {
		if r.Unread && r.IsMerge() {
			merges = append(merges, r)
		} else if r.Unread {
			plain = append(plain, r)
		}
	}
	advance := c.progressTowards(len(plain) + len(merges))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	start := func(records []*record, renames gitrepo.Renames) {
		for share := range slices.Chunk(records, commitsToAProcess) {
			group.Go(func() error {
				defer advance(len(share))
				return c.compare(ctx, share, renames)
			})
		}
	}
	start(merges, gitrepo.NoRenames)
	start(plain, c.renames)
	return group.Wait()
}

// progressTowards returns a function that reports n more commits done, from any goroutine.
func (c *Cache) progressTowards(total int) (advance func(n int)) {
	if c.Progress == nil || total <= commitsToAProcess {
		return func(int) {}
	}
	var mu sync.Mutex
	done := 0
	return func(n int) {
		mu.Lock()
		defer mu.Unlock()
		done += n
		c.Progress(int64(done), int64(total))
	}
}

// compare gives records their changes, as far as the clone allows.
func (c *Cache) compare(ctx context.Context, records []*record, renames gitrepo.Renames) error {
	for {
		done, err := c.compareUntilStuck(ctx, records, renames)
		if err != nil || done == len(records) || renames != gitrepo.SimilarRenames {
			return err
		}
		// The commit may lack only the content of a file.
		records = records[done:]
		done, err = c.compareUntilStuck(ctx, records[:1], gitrepo.ExactRenames)
		if done == 0 {
			return err
		}
		records = records[1:]
	}
}

func (c *Cache) compareUntilStuck(ctx context.Context, records []*record, renames gitrepo.Renames) (done int, err error) {
	commits := make([]gitrepo.Commit, len(records))
	for i, r := range records {
		commits[i].ID = gitrepo.ID(r.ID)
		if len(r.parents) > 0 {
			commits[i].Parents = []gitrepo.ID{gitrepo.ID(r.parents[0])}
		}
	}
	all, err := c.repo.Changes(ctx, commits, renames)
	for i, changes := range all {
		records[i].setChanges(changes)
	}
	if errors.Is(err, gitrepo.ErrIncomplete) {
		return len(all), nil
	}
	return len(all), err
}

// canReadMore reports whether the clone has gained what it lacked when ix was built.
func (c *Cache) canReadMore(ctx context.Context, ix *Index) bool {
	unread := ix.Unread()
	if len(unread) == 0 {
		return false
	}
	newest, err := c.repo.Commit(ctx, gitrepo.ID(ix.Commit(unread[len(unread)-1]).ID))
	if err == nil {
		_, err = c.repo.Changes(ctx, []gitrepo.Commit{newest}, gitrepo.NoRenames)
	}
	return err == nil
}
