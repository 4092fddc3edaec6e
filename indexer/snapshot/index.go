package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// Index is the index of one store. It serves one goroutine at a time.
type Index struct {
	dir string
	manifest
	// published is the manifest as it was last read from the disk or written to it.
	published []byte
	// saved counts the versions whose numbers the disk agrees with.
	saved Doc
	// unsaved is why later versions are only in memory, if they are.
	unsaved error
	// retired holds replaced segments, which open snapshots may still use.
	retired   []*segment
	snapshots map[string]*Snapshot
	// lastRecord is the record that was last read or made.
	lastRecord *record
	// docNotes holds the doc notes that could not be saved.
	docNotes map[string][]byte
}

// New returns the index in dir, which need not exist. With dir "" nothing is
// kept on disk. All reading and writing happens inside Use.
func New(dir string) *Index { return &Index{dir: dir} }

// maxOpenSnapshots bounds the memory of a long-lived process.
const maxOpenSnapshots = 64

// Use calls f with the index as it now is on disk. Snapshots are valid until f
// returns. If f meets a file that is gone or damaged it is called again: on the
// newer index if there is one, and otherwise on an empty one.
func (ix *Index) Use(f func() error) error {
	const attempts = 5
	if errors.Is(ix.unsaved, ErrBusy) {
		ix.Close() // the other writer may be done
	}
	for attempt := 1; ; attempt++ {
		if current := ix.readManifest(); ix.snapshots == nil || len(ix.snapshots) > maxOpenSnapshots || !bytes.Equal(current, ix.published) {
			ix.reopen(current)
		}
		if attempt == attempts {
			// The disk keeps failing us, or changing under us: do without it.
			ix.reopen(nil)
			ix.unsaved = errors.New("the cache cannot be read")
		}
		opened := ix.published
		err := guard(f)
		if _, damaged := errors.AsType[*damage](err); !damaged {
			return err
		}
		if attempt == attempts {
			ix.Close()
			return err
		}
		if bytes.Equal(ix.readManifest(), opened) {
			ix.discard()
		} else {
			ix.Close() // its snapshots may name segments that were merged away
		}
	}
}

// damage is a panic while reading or writing the index.
type damage struct{ cause any }

func (d *damage) Error() string {
	return fmt.Sprintf("internal error, even with a new index: %v", d.cause)
}

// guard calls f, and returns a *damage if it panics.
func guard(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = &damage{cause}
		}
	}()
	return f()
}

// must panics on an error that only a damaged or vanished file can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Path returns where the caller may keep a file or directory of its own, or ""
// if there is no cache directory. Only Clear and Purge remove it. Its parent
// directory may not exist yet.
func (ix *Index) Path(name string) string {
	if ix.dir == "" {
		return ""
	}
	return ix.path(name)
}

func (ix *Index) path(names ...string) string {
	return filepath.Join(append([]string{ix.dir}, names...)...)
}

func (ix *Index) read(names ...string) []byte {
	if ix.dir == "" {
		return nil
	}
	return readChecked(ix.path(names...))
}

func (ix *Index) readManifest() []byte { return ix.read(manifestName) }

func (ix *Index) reopen(published []byte) {
	ix.Close()
	ix.manifest, ix.published = decodeManifest(ix.dir, published), published
	ix.saved, ix.snapshots, ix.docNotes = ix.count(), map[string]*Snapshot{}, map[string][]byte{}
}

// discard gives up on the published generation.
func (ix *Index) discard() {
	damaged := ix.published
	ix.reopen(nil)
	unlock, err := ix.lock(false)
	if err == nil {
		defer unlock()
		if bytes.Equal(ix.readManifest(), damaged) {
			err = os.Remove(ix.path(manifestName))
		}
	}
	if err != nil {
		ix.published, ix.unsaved = damaged, err
	}
}

// Close releases the index's memory. The index can be used again.
func (ix *Index) Close() {
	for _, s := range slices.Concat(ix.segments, ix.retired) {
		s.close()
	}
	*ix = Index{dir: ix.dir}
}

// Unsaved says why the index holds work that is only in memory, if it does.
func (ix *Index) Unsaved() error { return ix.unsaved }

// Empty reports whether the index holds no version.
func (ix *Index) Empty() bool { return ix.count() == 0 }
