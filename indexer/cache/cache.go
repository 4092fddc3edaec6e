// Package cache is a store's index as one request uses it: where it lies, how
// hard a write tries to reach the disk, what each checkout has noted of its
// sources, and what tidying keeps. It knows nothing of where beads come from.
package cache

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
)

// Place identifies an index. Values can be compared.
type Place struct {
	// Dir is "" if there is nowhere to keep it.
	Dir string
	// key tells those apart that have no Dir.
	key string
}

// PlaceOf returns the place of the index of a store's beads.
func PlaceOf(env environ.Env, st *store.Store) Place {
	place := Place{key: st.CacheKey()}
	if root := Root(env); root != "" {
		place.Dir = filepath.Join(root, fmt.Sprintf(indexName, snapshot.Format, Hash(place.key)))
	}
	return place
}

// Within returns the place of that name inside p, which is emptied and removed along with p.
func (p Place) Within(name string) Place {
	p.key = filepath.Join(p.key, name)
	if p.Dir != "" {
		p.Dir = filepath.Join(p.Dir, name)
	}
	return p
}

// Size returns that of the files at the place.
func (p Place) Size() (size int64) {
	_ = filepath.WalkDir(p.Dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// Root returns the directory of all indexes, or "" if env names none.
func Root(env environ.Env) string {
	if dir := env.Get("XDG_CACHE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "bd-explore")
	}
	if home := env.Home(); filepath.IsAbs(home) {
		return filepath.Join(home, ".cache", "bd-explore")
	}
	return ""
}

// indexName is that of an index's directory: its format, and the Hash of its store's key.
const indexName = "index%d-%s"

// Hash returns a short name for a text.
func Hash(text string) string { return strconv.FormatUint(xxhash.Sum64String(text), 36) }

// Cache is an open index, used for one checkout of a store. It serves one goroutine at a time.
type Cache struct {
	Index *snapshot.Index
	Mode  snapshot.Mode
	// Progress tells how much of a long piece of work is done.
	Progress func(done, total int64)
	// Analysed counts the lines that were new to the index.
	Analysed int

	store *store.Store
}

// New returns the cache of st that is in index.
func New(index *snapshot.Index, st *store.Store) *Cache {
	return &Cache{Index: index, Progress: func(int64, int64) {}, store: st}
}

// Own returns this checkout's name for something that each has its own of.
func (c *Cache) Own(name string) string { return Hash(c.store.Dir) + "-" + name }

// Write calls f with the index's writer.
func (c *Cache) Write(f func(*snapshot.Writer) error) error {
	return c.Index.Write(c.Mode, func(w *snapshot.Writer) error {
		defer func() { c.Analysed += w.Analysed }()
		return f(w)
	})
}

// Ensure calls build unless the index has the snapshot of key.
func (c *Cache) Ensure(key string, build func(*snapshot.Writer) error) error {
	if c.Index.Snapshot(key) != nil {
		return nil
	}
	return c.Write(func(w *snapshot.Writer) error {
		if c.Index.Snapshot(key) != nil { // the writer before us made it
			return nil
		}
		return build(w)
	})
}

// DocNote returns this checkout's doc note of that name, or nil.
func (c *Cache) DocNote(name string) []byte { return c.Index.DocNote(c.Own(name)) }

// SetDocNote replaces it.
func (c *Cache) SetDocNote(name string, data []byte) error {
	return c.Write(func(w *snapshot.Writer) error {
		w.SetDocNote(c.Own(name), data)
		return nil
	})
}
