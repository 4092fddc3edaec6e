package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Group is the indexes that one piece of work has opened so far.
type Group struct {
	// withoutDisk is set when the disk keeps failing the work, or changing under it.
	withoutDisk bool

	mu      sync.Mutex
	indexes []*Index
}

// attempts is how often work on an index is tried. The last time is without the disk.
const attempts = 5

// Use calls f with an empty group. The snapshots of the indexes that f opens in it
// are valid until f returns. If f meets a file that is gone or damaged it is called
// again, and then finds the newer index if there is one, and otherwise an empty
// one. Any other panic is passed on, as an error that tells the stack where it began.
func Use(f func(*Group) error) (err error) {
	for attempt := 1; ; attempt++ {
		g := &Group{withoutDisk: attempt == attempts}
		c := catch(func() { err = f(g) })
		if c == nil {
			return err
		}
		if !repair(g.indexes, c) {
			panic(c)
		}
		if attempt == attempts {
			return fmt.Errorf("internal error, even with a new index: %w", c)
		}
	}
}

// Use is the function Use for work on this index alone.
func (ix *Index) Use(f func() error) error {
	return Use(func(g *Group) error {
		g.Open(ix)
		return f()
	})
}

// Open makes ix the index as it now is on disk, and adds it to the group. Several
// goroutines may call it at once.
func (g *Group) Open(ix *Index) {
	if g.withoutDisk || !ix.openRepairing() {
		ix.reopen(published{})
		ix.unsaved = errors.New("the cache cannot be read")
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.indexes = append(g.indexes, ix)
}

// openRepairing opens the index, and reports whether that could be done. Nothing
// has been read from it yet, so no work has to start again for its sake.
func (ix *Index) openRepairing() bool {
	for range attempts {
		c := catch(ix.open)
		if c == nil {
			return true
		}
		if !repair([]*Index{ix}, c) {
			panic(c)
		}
	}
	return false
}

// repair closes the indexes after a panic, and gives up those that are to blame.
// It returns false if no file explains the panic, which is then a bug.
func repair(indexes []*Index, c *caught) bool {
	_, isOutdated := c.cause.(outdated)
	var damaged []*Index
	if !isOutdated {
		damaged = culprits(indexes, c)
	}
	for _, ix := range indexes {
		used := ix.published
		ix.Close()
		if slices.Contains(damaged, ix) && ix.readPublished() == used {
			ix.discard(used)
		}
	}
	return isOutdated || damaged != nil
}

// culprits returns the indexes whose damage may explain a panic: those that fail
// their checksums or, if it is damage and none does, all. A large segment is read
// unchecked, so damage to it can look like a bug.
func culprits(indexes []*Index, c *caught) (damaged []*Index) {
	for _, ix := range indexes {
		if catch(ix.Check) != nil {
			damaged = append(damaged, ix)
		}
	}
	if damaged == nil && c.isDamage() {
		return indexes
	}
	return damaged
}
