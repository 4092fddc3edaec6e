package dolt

import (
	"errors"
	"fmt"
	"io/fs"
)

// DB is a database at the moment when it was opened.
// It is not safe for concurrent use: open one for each goroutine.
type DB struct {
	journal *journal     // Or nil.
	files   []*chunkFile // The one that last had a chunk comes first.
	refs    map[string]Hash
	// ghosts are the commits that a shallow clone left behind.
	ghosts map[Hash]bool
	// cutShort is set if the journal has lost writes that were once complete.
	cutShort bool

	nodes   cache[Hash, *node]
	tables  cache[Hash, *Table]
	schemas cache[Hash, *Schema]
}

const (
	nodeCacheBytes = 4 << 20
	cachedTables   = 128
	cachedSchemas  = 64
)

func newDB() *DB {
	db := &DB{}
	db.nodes.budget = nodeCacheBytes
	db.tables.budget = cachedTables
	db.schemas.budget = cachedSchemas
	return db
}

// Open opens a chunk store that does not change, such as the tree of a fetched
// refs/dolt/data. It opens each file when it first has to look in it.
func Open(files Files) (*DB, error) {
	m, err := readManifest(files)
	if err != nil {
		return nil, err
	}
	db := newDB()
	db.addFiles(files, m)
	if err := db.readRoot(files, m, ""); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func (db *DB) addFiles(files Files, m manifest) {
	for _, name := range m.files {
		db.files = append(db.files, &chunkFile{files: files, name: name})
	}
}

// readRoot finds the store's root, in the journal if there is one, and reads the refs from it.
func (db *DB) readRoot(files Files, m manifest, cacheDir string) error {
	if !m.hasJournal {
		return db.readRefs(m.root)
	}
	file, err := files.Open(journalName)
	if errors.Is(err, fs.ErrNotExist) {
		return errNoJournal
	}
	if err != nil {
		return err
	}
	if db.journal, err = openJournal(file, cacheDir); err != nil {
		return err
	}
	db.cutShort = db.journal.torn && !m.root.IsZero() && !db.Has(m.root)
	if root := db.journal.root(); !root.IsZero() {
		return db.readRefs(root)
	}
	return db.readRefs(m.root)
}

// CutShort reports whether the journal breaks off before a write that Dolt had
// finished. The DB then shows the last whole write, as Dolt will once it has
// cut off the rest.
func (db *DB) CutShort() bool { return db.cutShort }

// Close closes the database's files.
func (db *DB) Close() error {
	var err error
	if db.journal != nil {
		err = db.journal.close()
	}
	for _, file := range db.files {
		err = errors.Join(err, file.close())
	}
	return err
}

// Has reports whether the chunk at an address, such as a commit or a root
// value, can be read. A garbage collection drops those that nothing refers to.
func (db *DB) Has(address Hash) bool {
	_, err := db.lookUp(address)
	return err == nil
}

// lookUp reads a chunk that may be absent.
func (db *DB) lookUp(address Hash) ([]byte, error) {
	chunk, err := db.find(address)
	if err != nil {
		return nil, fmt.Errorf("read chunk %s: %w", address, err)
	}
	if hashOf(chunk) != address {
		return nil, damaged("chunk %s does not match its address", address)
	}
	return chunk, nil
}

// chunk reads a chunk to which another refers.
func (db *DB) chunk(address Hash) ([]byte, error) {
	chunk, err := db.lookUp(address)
	if errors.Is(err, ErrNotFound) {
		return nil, damaged("chunk %s is missing", address)
	}
	return chunk, err
}

func (db *DB) find(address Hash) ([]byte, error) {
	if db.journal != nil {
		chunk, err := db.journal.chunk(address)
		if !errors.Is(err, ErrNotFound) {
			return chunk, err
		}
	}
	for i, file := range db.files {
		chunk, err := file.chunk(address)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		// Chunks that are read together were mostly written together.
		copy(db.files[1:], db.files[:i])
		db.files[0] = file
		return chunk, err
	}
	return nil, ErrNotFound
}
