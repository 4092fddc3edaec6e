package cache

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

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
