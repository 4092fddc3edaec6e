package cache

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"bd-explore/indexer/snapshot"
)

// turn returns the lock of that name, or nil if there is nowhere to keep it.
func (c *Cache) turn(name string) *flock.Flock {
	path := c.Index.Path(name + snapshot.TurnSuffix)
	if path == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return nil
	}
	return flock.New(path)
}

// Turn waits until no other process has this checkout's turn of that name, and returns
// the function that ends this one's. If another is waiting already it returns nil at
// once: that one has yet to start, so it will see whatever this one would.
func (c *Cache) Turn(name string) (end func()) {
	waiting := c.turn(c.Own(name) + "-next")
	working := c.turn(c.Own(name))
	if waiting == nil || working == nil {
		return nil
	}
	defer func() { _ = waiting.Unlock() }()
	if first, _ := waiting.TryLock(); !first || working.Lock() != nil {
		return nil
	}
	return func() { _ = working.Unlock() }
}

// Exclusively runs f while no other process runs one under that name, and waits
// for that. If there is nowhere to keep a lock it just runs f.
func (c *Cache) Exclusively(name string, f func()) {
	if lock := c.turn(name); lock != nil {
		_ = lock.Lock()
		defer func() { _ = lock.Unlock() }()
	}
	f()
}
