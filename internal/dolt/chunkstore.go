package dolt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
)

// chunkStore is the medium that is a database's files.
type chunkStore struct {
	journal *journal     // Or nil.
	files   []*chunkFile // The one that last had a chunk comes first.
	// root is the address of the refs.
	root Hash
	// ghosts are the commits that a shallow clone left behind.
	ghosts map[Hash]bool
	// cutShort is set if the journal has lost writes that were once complete.
	cutShort bool

	nodes   cache[Hash, *node]
	schemas cache[Hash, *Schema]
}

const (
	nodeCacheBytes = 4 << 20
	cachedSchemas  = 64
)

func newChunkStore() *chunkStore {
	cs := &chunkStore{}
	cs.nodes.budget = nodeCacheBytes
	cs.schemas.budget = cachedSchemas
	return cs
}

// Open opens a chunk store that does not change, such as the tree of a fetched
// refs/dolt/data. It opens each file when it first has to look in it.
func Open(files Files) (*DB, error) {
	m, err := readManifest(files)
	if err != nil {
		return nil, err
	}
	cs := newChunkStore()
	cs.addFiles(files, m)
	return cs.database(cs.findRoot(files, m, ""))
}

// database gives the DB of a store whose opening ended in err. If it fails, it closes the store.
func (cs *chunkStore) database(err error) (*DB, error) {
	var named refs
	if err == nil {
		named, err = cs.refsAt(cs.root)
	}
	if err != nil {
		_ = cs.close() // only read
		return nil, err
	}
	db := newDB(cs, named)
	db.Ghosts = len(cs.ghosts)
	db.CutShort = cs.cutShort
	return db, nil
}

func (cs *chunkStore) addFiles(files Files, m manifest) {
	for _, name := range m.files {
		cs.files = append(cs.files, &chunkFile{files: files, name: name})
	}
}

// findRoot finds the store's root, which is in the journal if there is one.
func (cs *chunkStore) findRoot(files Files, m manifest, cacheDir string) error {
	cs.root = m.root
	if !m.hasJournal {
		return nil
	}
	file, err := files.Open(journalName)
	if errors.Is(err, fs.ErrNotExist) {
		return errNoJournal
	}
	if err != nil {
		return err
	}
	if cs.journal, err = openJournal(file, cacheDir); err != nil {
		return err
	}
	cs.cutShort = cs.journal.torn && !m.root.IsZero() && !cs.has(m.root)
	cs.root = cmp.Or(cs.journal.root(), m.root)
	return nil
}

func (cs *chunkStore) close() error {
	var err error
	if cs.journal != nil {
		err = cs.journal.close()
	}
	for _, file := range cs.files {
		err = errors.Join(err, file.close())
	}
	return err
}

func (cs *chunkStore) has(address Hash) bool {
	_, err := cs.lookUp(address)
	return err == nil
}

// lookUp reads a chunk that may be absent.
func (cs *chunkStore) lookUp(address Hash) ([]byte, error) {
	chunk, err := cs.find(address)
	if err != nil {
		return nil, fmt.Errorf("read chunk %s: %w", address, err)
	}
	if hashOf(chunk) != address {
		return nil, damaged("chunk %s does not match its address", address)
	}
	return chunk, nil
}

// chunk reads a chunk to which another refers.
func (cs *chunkStore) chunk(address Hash) ([]byte, error) {
	chunk, err := cs.lookUp(address)
	if errors.Is(err, ErrNotFound) {
		return nil, damaged("chunk %s is missing", address)
	}
	return chunk, err
}

func (cs *chunkStore) find(address Hash) ([]byte, error) {
	if cs.journal != nil {
		chunk, err := cs.journal.chunk(address)
		if !errors.Is(err, ErrNotFound) {
			return chunk, err
		}
	}
	for i, file := range cs.files {
		chunk, err := file.chunk(address)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		// Chunks that are read together were mostly written together.
		copy(cs.files[1:], cs.files[:i])
		cs.files[0] = file
		return chunk, err
	}
	return nil, ErrNotFound
}
