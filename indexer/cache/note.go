package cache

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/wire"
)

// Note names a small value that spares reading a source again, such as which
// snapshot it had when it was last read. Each checkout that shares an index has its
// own. Any may be lost, and failing to write one is no error.
type Note[T any] string

// Get returns the note's value, or the zero one.
func (n Note[T]) Get(c *Cache) (value T) {
	_ = json.Unmarshal(readNote(c.Index, c.Own(string(n))).value, &value)
	return value
}

// Set replaces the note. Tidying keeps the snapshots of keys at hand for as long as it stands.
func (n Note[T]) Set(c *Cache, value T, keys ...string) {
	if data, err := json.Marshal(value); err == nil {
		c.writeNote(string(n), noteFile{keys: keys, value: data})
	}
}

// noteFile is a note as it is stored, with what tidying needs to know of it.
type noteFile struct {
	// checkout is a path that exists as long as the checkout does.
	checkout string
	// keys name the snapshots that it keeps.
	keys  []string
	value []byte
}

func (f noteFile) encode() []byte {
	var w wire.Writer
	w.Text(f.checkout)
	w.Texts(f.keys)
	w.Bytes(f.value)
	return w
}

func readNote(ix *snapshot.Index, name string) noteFile {
	r := wire.NewReader(ix.Note(name))
	f := noteFile{checkout: r.Text(), keys: r.Texts(), value: r.Bytes()}
	if r.Err() != nil {
		return noteFile{}
	}
	return f
}

func (c *Cache) writeNote(name string, f noteFile) {
	f.checkout = c.store.Checkout()
	data := f.encode()
	if c.Mode != snapshot.Unsaved && !bytes.Equal(data, c.Index.Note(c.Own(name))) {
		_ = c.Index.SetNote(c.Own(name), data)
	}
}

// abandoned reports whether the note's checkout is gone.
func (f noteFile) abandoned() bool {
	_, err := os.Stat(f.checkout)
	return errors.Is(err, fs.ErrNotExist)
}
