package dolt

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// DB is a database at the moment when it was opened.
// It is not safe for concurrent use: open one for each goroutine.
type DB struct {
	journal *journal     // Or nil.
	files   []*chunkFile // The one that last had a chunk comes first.
	refs    map[string]Hash

	nodes   cache[Hash, *node]
	tables  cache[Hash, *Table]
	schemas cache[Hash, *Schema]
}

const (
	nodeCacheBytes = 4 << 20
	cachedTables   = 128
	cachedSchemas  = 64
	maxOpenTries   = 10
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

// OpenDir opens the chunk store in a .dolt/noms directory, which Dolt may be
// writing to. If there is none, the error matches fs.ErrNotExist.
//
// Unless cacheDir is "", OpenDir keeps files there that spare the next call
// from reading the whole journal. Each database needs its own cacheDir.
func OpenDir(nomsDir, cacheDir string) (*DB, error) {
	before, err := readManifest(Dir(nomsDir))
	if err != nil {
		return nil, err
	}
	for range maxOpenTries {
		db := newDB()
		openErr := db.openDir(nomsDir, before, cacheDir)
		// A garbage collection removes files, and starts a new journal under the old name.
		after, err := readManifest(Dir(nomsDir))
		if err == nil && sameFiles(before, after) {
			if openErr == nil {
				return db, nil
			}
			err = openErr
		}
		db.Close()
		if err != nil {
			return nil, err
		}
		before = after
	}
	return nil, fmt.Errorf("open %s: its files keep being replaced", nomsDir)
}

func sameFiles(a, b manifest) bool {
	return a.generation == b.generation && a.hasJournal == b.hasJournal && slices.Equal(a.files, b.files)
}

// openDir opens every file at once, since an open file outlives its removal.
// Chunks move only from the new generation to the old, whose manifest is therefore read second.
func (db *DB) openDir(nomsDir string, m manifest, cacheDir string) error {
	db.addFiles(Dir(nomsDir), m)
	if err := db.openFiles(); err != nil {
		return err
	}
	if err := db.openOldGeneration(Dir(filepath.Join(nomsDir, "oldgen"))); err != nil {
		return err
	}
	return db.readRoot(Dir(nomsDir), m, cacheDir)
}

// openOldGeneration tries again on its own, because a full collection replaces
// the old generation's files after it has written the other manifest.
func (db *DB) openOldGeneration(dir Dir) (err error) {
	young := len(db.files)
	for range maxOpenTries {
		var m manifest
		m, err = readManifest(dir)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		db.addFiles(dir, m)
		err = db.openFiles()
		if !errors.Is(err, errMissingFile) {
			return err
		}
		for _, file := range db.files[young:] {
			file.close()
		}
		db.files = db.files[:young]
	}
	return err
}

func (db *DB) addFiles(files Files, m manifest) {
	for _, name := range m.files {
		db.files = append(db.files, &chunkFile{files: files, name: name})
	}
}

func (db *DB) openFiles() error {
	for _, file := range db.files {
		if err := file.open(); err != nil {
			return err
		}
	}
	return nil
}

// readRoot finds the store's root, in the journal if there is one, and reads the refs from it.
func (db *DB) readRoot(files Files, m manifest, cacheDir string) error {
	if !m.hasJournal {
		return db.readRefs(m.root)
	}
	file, err := files.Open(journalName)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: the journal", errMissingFile)
	}
	if err != nil {
		return err
	}
	if db.journal, err = openJournal(file, cacheDir); err != nil {
		return err
	}
	if db.journal.torn && !m.root.IsZero() && !db.Has(m.root) {
		return damaged("the journal breaks off before the manifest's root")
	}
	if root := db.journal.root(); !root.IsZero() {
		return db.readRefs(root)
	}
	return db.readRefs(m.root)
}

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

// Fingerprint gives a string that changes with every write to the chunk store
// in a .dolt/noms directory. Take it before OpenDir, so that a write in between
// makes the fingerprint look old rather than the data look new.
func Fingerprint(nomsDir string) (string, error) {
	text, err := os.ReadFile(filepath.Join(nomsDir, manifestName))
	if err != nil {
		return "", err
	}
	// A running server appends to the journal and leaves the manifest alone.
	journalSize := int64(0)
	info, err := os.Stat(filepath.Join(nomsDir, journalName))
	if err == nil {
		journalSize = info.Size()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return fmt.Sprintf("%s+%d", hashOf(text), journalSize), nil
}

// NomsDir gives the place of the chunk store in a database's directory.
func NomsDir(databaseDir string) string { return filepath.Join(databaseDir, ".dolt", "noms") }

// CheckedOut gives the branch on which a session starts in a database's directory.
func CheckedOut(databaseDir string) (string, error) {
	text, err := os.ReadFile(filepath.Join(databaseDir, ".dolt", "repo_state.json"))
	if err != nil {
		return "", err
	}
	var state struct {
		Head string `json:"head"`
	}
	if err := json.Unmarshal(text, &state); err != nil {
		return "", damaged("repo_state.json: %v", err)
	}
	branch, ok := strings.CutPrefix(state.Head, branchPrefix)
	if !ok {
		return "", unsupported("repo_state.json has the head %q", state.Head)
	}
	return branch, nil
}
