package snapshot

import (
	"errors"
	"os"

	"github.com/gofrs/flock"
)

// ErrBusy means that another process is writing the index.
var ErrBusy = errors.New("another process is updating the index")

var errNoDirectory = errors.New("there is no cache directory; set HOME or XDG_CACHE_HOME")

func (ix *Index) makeDir() error {
	if ix.dir == "" {
		return errNoDirectory
	}
	return os.MkdirAll(ix.dir, 0o700)
}

// lock makes this process the one writer.
func (ix *Index) lock(wait bool) (unlock func(), err error) {
	if err := ix.makeDir(); err != nil {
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

// Turn waits until no other process has the turn of that name, and returns the
// function that ends this one's. If another is waiting already it returns nil at
// once: that one has yet to start, so it will see whatever this one would.
func (ix *Index) Turn(name string) (end func()) {
	if ix.makeDir() != nil {
		return nil
	}
	waiting := flock.New(ix.path(name + "-next" + turnSuffix))
	working := flock.New(ix.path(name + turnSuffix))
	defer func() { _ = waiting.Unlock() }()
	if first, _ := waiting.TryLock(); !first || working.Lock() != nil {
		return nil
	}
	return func() { _ = working.Unlock() }
}

// Exclusively runs f while no other process runs one under that name, and waits
// for that. If there is nowhere to keep a lock it just runs f.
func (ix *Index) Exclusively(name string, f func()) {
	if ix.makeDir() == nil {
		lock := flock.New(ix.path(name + turnSuffix))
		_ = lock.Lock()
		defer func() { _ = lock.Unlock() }()
	}
	f()
}
