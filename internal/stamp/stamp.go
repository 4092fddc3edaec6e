// Package stamp tells from a file's metadata, as git does, that its content has
// not changed since it was last read.
package stamp

import (
	"fmt"
	"time"
)

// Stamp is a file's size, identity and times, in nanoseconds. Any write gives
// the file another, provided that it was Settled when the first was taken.
type Stamp struct {
	Size              int64
	Inode             uint64
	Modified, Changed int64
}

// Settled reports whether a write after now must change the stamp. One that
// falls in the same tick of the file system's clock as the last may not.
func (s Stamp) Settled(now time.Time) bool {
	last := max(s.Modified, s.Changed)
	if s.Modified > now.UnixNano() && s.Changed != 0 {
		last = s.Changed // the file was dated ahead, and any write will undo that
	}
	tick := 20 * time.Millisecond
	if last%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return now.UnixNano()-last > int64(tick)
}

// String is equal for equal stamps only.
func (s Stamp) String() string {
	return fmt.Sprint(s.Size, s.Inode, s.Modified, s.Changed)
}
