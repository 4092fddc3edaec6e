package snapshot

import (
	"fmt"
	"slices"
)

// UseAll is Use for work on several indexes. First it calls open for each, on
// this goroutine and at most helpers others, as Use would. Then it calls f with
// the errors of those calls. If f meets a damaged file, the index that has it is
// given up and all of this happens again.
func UseAll(indexes []*Index, helpers int, open func(i int) error, f func(errs []error) error) (err error) {
	if len(indexes) == 1 {
		return indexes[0].Use(func() error { return f([]error{open(0)}) })
	}
	errs := make([]error, len(indexes))
	for attempt := 1; ; attempt++ {
		share(len(indexes), helpers, func(int) func(int) {
			return func(i int) {
				errs[i] = indexes[i].useFrom(attempt, func() error { return open(i) })
			}
		})
		c := catch(func() { err = f(errs) })
		if c == nil {
			return err
		}
		_, isOutdated := c.cause.(outdated)
		var damaged []*Index
		if !isOutdated {
			damaged = blame(indexes, c)
		}
		for _, ix := range indexes {
			used := ix.published
			ix.Close()
			if slices.Contains(damaged, ix) && ix.readPublished() == used {
				ix.discard(used)
			}
		}
		switch {
		case !isOutdated && damaged == nil:
			panic(c)
		case attempt == attempts:
			return fmt.Errorf("internal error, even with new indexes: %w", c)
		}
	}
}

// blame returns the indexes whose damage may explain a panic: those that fail
// their checksums or, if it is damage and none does, all.
func blame(indexes []*Index, c *caught) (damaged []*Index) {
	for _, ix := range indexes {
		if catch(ix.checkSegments) != nil {
			damaged = append(damaged, ix)
		}
	}
	if damaged == nil && c.isDamage() {
		return indexes
	}
	return damaged
}
