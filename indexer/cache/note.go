package cache

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/checked"
	"bd-explore/internal/wire"
)

// Note names a small value that spares reading a source again, such as which
// snapshot it had when it was last read. Each checkout that shares an index has its
// own. Any may be lost, and failing to write one is no error.
type Note[T any] string

// Get returns the note's value, or the zero one.
func (n Note[T]) Get(c *Cache) (value T) {
	_ = json.Unmarshal(c.readNote(string(n)).value, &value)
	return value
}

// Set replaces the note. Tidying keeps the snapshots of keys at hand for as long as it stands.
func (n Note[T]) Set(c *Cache, value T, keys ...string) {
	if data, err := json.Marshal(value); err == nil {
		c.writeNote(string(n), noteFile{keys: keys, value: data})
	}
}

// Recent names a Note that holds the last few of some values, each of which says what it holds for.
type Recent[T any] string

// Find returns the latest value that matches.
func (r Recent[T]) Find(c *Cache, matches func(T) bool) (value T, found bool) {
	values := Note[[]T](r).Get(c)
	i := slices.IndexFunc(values, matches)
	if i < 0 {
		return value, false
	}
	return values[i], true
}

// Add notes a value, perhaps in place of the oldest.
func (r Recent[T]) Add(c *Cache, value T) {
	const most = 16
	values := append([]T{value}, Note[[]T](r).Get(c)...)
	Note[[]T](r).Set(c, values[:min(len(values), most)])
}

// Memo names a Note that holds the last few results of a function.
type Memo[T any] string

type result[T any] struct {
	Key   string
	Value T
}

// Get returns what compute does, which has to follow from key alone. An error is not noted.
func (m Memo[T]) Get(c *Cache, key string, compute func() (T, error)) (T, error) {
	results := Recent[result[T]](m)
	if noted, found := results.Find(c, func(r result[T]) bool { return r.Key == key }); found {
		return noted.Value, nil
	}
	value, err := compute()
	if err == nil {
		results.Add(c, result[T]{key, value})
	}
	return value, err
}

// noteFile is a note as it is stored, with what tidying needs to know of it.
type noteFile struct {
	// checkout is a path that exists as long as the checkout does.
	checkout string
	// keys name the snapshots that it keeps.
	keys  []string
	value []byte
}

const noteSuffix = ".note"

// notePath returns that of this checkout's note, or "" if none can be kept.
func (c *Cache) notePath(name string) string { return c.Index.Path(c.Own(name) + noteSuffix) }

func (c *Cache) readNote(name string) noteFile { return readNoteFile(c.notePath(name)) }

func (c *Cache) writeNote(name string, f noteFile) {
	f.checkout = c.store.Checkout()
	if path := c.notePath(name); path != "" && c.Mode != snapshot.Unsaved {
		f.write(path)
	}
}

// notesIn returns those of every checkout in an index's directory, by their paths.
func notesIn(dir string) map[string]noteFile {
	notes := map[string]noteFile{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); filepath.Ext(path) == noteSuffix {
			notes[path] = readNoteFile(path)
		}
	}
	return notes
}

// readNoteFile returns the zero noteFile for one that is missing or damaged.
func readNoteFile(path string) noteFile {
	r := wire.NewReader(checked.Read(path))
	f := noteFile{checkout: r.Text(), keys: r.Texts(), value: r.Bytes()}
	if r.Err() != nil {
		return noteFile{}
	}
	return f
}

// write takes no lock: the last writer wins.
func (f noteFile) write(path string) {
	var w wire.Writer
	w.Text(f.checkout)
	w.Texts(f.keys)
	w.Bytes(f.value)
	if !bytes.Equal(w, checked.Read(path)) {
		_ = checked.Write(path, w)
	}
}

// abandoned reports whether the note's checkout is gone.
func (f noteFile) abandoned() bool {
	_, err := os.Stat(f.checkout)
	return errors.Is(err, fs.ErrNotExist)
}
