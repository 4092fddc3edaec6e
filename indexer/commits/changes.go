package commits

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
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
	start := func(records []*record, sought renames) {
		for share := range slices.Chunk(records, commitsToAProcess) {
			group.Go(func() error {
				defer advance(len(share))
				return c.compare(ctx, share, sought)
			})
		}
	}
	start(merges, noRenames)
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
func (c *Cache) compare(ctx context.Context, records []*record, sought renames) error {
	for {
		done, err := c.compareUntilStuck(ctx, records, sought)
		if err != nil || done == len(records) || sought != similarRenames {
			return err
		}
		// The commit may lack only the content of a file.
		records = records[done:]
		done, err = c.compareUntilStuck(ctx, records[:1], exactRenames)
		if done == 0 {
			return err
		}
		records = records[1:]
	}
}

func (c *Cache) compareUntilStuck(ctx context.Context, records []*record, sought renames) (done int, err error) {
	all, err := c.diffTree(ctx, records, sought)
	for i, changes := range all {
		records[i].setChanges(changes)
	}
	return len(all), err
}

// canReadMore reports whether the clone has gained what it lacked when ix was built.
func (c *Cache) canReadMore(ctx context.Context, ix *Index) bool {
	unread := ix.Unread()
	if len(unread) == 0 {
		return false
	}
	newest := ix.record(ix.Commit(unread[len(unread)-1]))
	read, _ := c.diffTree(ctx, []*record{newest}, noRenames)
	return len(read) > 0
}
