package snapshot

import (
	"errors"
	"os"
	"path/filepath"

	"bd-explore/internal/checked"
)

// Index is the index of one store. It serves one goroutine at a time.
type Index struct {
	dir string
	generation
	// directories holds the files of this generation and of those before it,
	// which open snapshots may still use.
	directories []*directory
	// published is the index as it was last read from the disk or written to it.
	published published
	// saved counts the versions whose numbers the disk agrees with.
	saved Doc
	// unsaved is why later versions are only in memory, if they are.
	unsaved error
	// locked is set while this process is the writer, and so has no need to refresh.
	locked bool
	// snapshots is nil while the index is closed.
	snapshots map[string]*Snapshot
	// docNotes holds the doc notes that could not be saved.
	docNotes map[string][]byte
	// leftovers are segments and generations that could not be removed, perhaps
	// because this process has them mapped. Close tries again.
	leftovers []string
}

// New returns the index in dir, which need not exist. With dir "" nothing is
// kept on disk. All reading and writing happens inside Use.
func New(dir string) *Index { return &Index{dir: dir} }

// maxOpenSnapshots bounds the memory of a long-lived process.
const maxOpenSnapshots = 64

// open takes the index as it now is on disk.
func (ix *Index) open() {
	if errors.Is(ix.unsaved, ErrBusy) {
		ix.Close() // the other writer may be done
	}
	onDisk := ix.readPublished()
	if ix.snapshots == nil || len(ix.snapshots) > maxOpenSnapshots || onDisk != ix.published {
		ix.reopen(onDisk)
	}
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
	return checked.Read(ix.path(names...))
}

func (ix *Index) reopen(p published) {
	ix.Close()
	ix.published = p // which is to blame if its segments cannot be opened
	ix.adopt(p)
	ix.snapshots = map[string]*Snapshot{}
	ix.docNotes = map[string][]byte{}
}

// discard gives up on a published generation. If that cannot be removed, the
// index is kept in memory until the disk changes.
func (ix *Index) discard(damaged published) {
	ix.reopen(published{})
	unlock, err := ix.lock(false)
	if err == nil {
		defer unlock()
		if ix.readPublished() == damaged {
			err = os.Remove(ix.path(currentName))
		}
	}
	if err != nil {
		ix.published = damaged
		ix.unsaved = err
	}
}

// Close releases the index's memory. The index can be used again.
func (ix *Index) Close() {
	for _, files := range ix.directories {
		files.close()
	}
	for _, path := range ix.leftovers {
		_ = os.RemoveAll(path)
	}
	*ix = Index{dir: ix.dir}
}

// Unsaved says why the index holds work that is only in memory, if it does.
func (ix *Index) Unsaved() error { return ix.unsaved }
