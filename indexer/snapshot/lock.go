package snapshot

import (
	"errors"
	"os"

	"github.com/gofrs/flock"
)

// ErrBusy means that another process is writing the index.
var ErrBusy = errors.New("another process is updating the index")

// lock makes this process the one writer.
func (ix *Index) lock(wait bool) (unlock func(), err error) {
	if ix.dir == "" {
		return nil, errors.New("there is no cache directory; set HOME or XDG_CACHE_HOME")
	}
	if err := os.MkdirAll(ix.dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(ix.path(lockName))
	unlock = func() { _ = lock.Unlock() }
	if wait {
		return unlock, lock.Lock()
	}
	held, err := lock.TryLock()
	if err == nil && !held {
		err = ErrBusy
	}
	return unlock, err
}
