package dolt

import (
	"fmt"
	"slices"
	"time"
)

// These only lead to root values, whatever a later Dolt adds to them. So if it
// writes a root value that we cannot read, the commits before stay within reach.
var (
	storeRootType  = messageType{"STRT", anyFields}
	workingSetType = messageType{"WRST", anyFields}
	commitType     = messageType{"DCMT", anyFields}
	tagType        = messageType{"DTAG", anyFields}
)

// Commit is a Dolt commit.
type Commit struct {
	Hash    Hash
	Root    Hash // The root value: the tables at this commit.
	Parents []Hash
	Shallow bool // Whether it has other parents, which this clone left behind.

	Message    string
	AuthorTime time.Time // Kept when history is rewritten.
}

// refsAt reads the refs in a root of the store.
func (cs *chunkStore) refsAt(root Hash) (refs, error) {
	named := refs{}
	if root.IsZero() {
		return named, nil
	}
	chunk, err := cs.chunk(root)
	if err != nil {
		return nil, err
	}
	top, err := parseStoreRoot(chunk)
	if err != nil {
		return nil, err
	}
	return named, cs.eachAddress(top, func(name []byte, address Hash) {
		named[string(name)] = address
	})
}

func parseStoreRoot(chunk []byte) (top *node, err error) {
	defer catchMalformed(&err)
	m, err := parseMessage(chunk, storeRootType)
	if err != nil {
		return nil, err
	}
	return parseAddressMap(m.bytes(0))
}

// follow gives the address in the first field of a message.
func (cs *chunkStore) follow(address Hash, want messageType) (target Hash, err error) {
	chunk, err := cs.chunk(address)
	if err != nil {
		return Hash{}, err
	}
	defer catchMalformed(&err)
	m, err := parseMessage(chunk, want)
	if err != nil {
		return Hash{}, err
	}
	return m.hash(0)
}

func (cs *chunkStore) commit(address Hash) (Commit, error) {
	chunk, err := cs.lookUp(address)
	if err != nil {
		return Commit{}, err
	}
	if messageID(chunk) != commitType.id {
		return Commit{}, fmt.Errorf("commit %s: %w", address, ErrNotFound)
	}
	commit, err := parseCommit(address, chunk)
	all := len(commit.Parents)
	commit.Parents = slices.DeleteFunc(commit.Parents, func(parent Hash) bool { return cs.ghosts[parent] && !cs.has(parent) })
	commit.Shallow = len(commit.Parents) < all
	return commit, err
}

func parseCommit(address Hash, chunk []byte) (commit Commit, err error) {
	defer catchMalformed(&err)
	m, err := parseMessage(chunk, commitType)
	if err != nil {
		return Commit{}, err
	}
	root, err := m.hash(0)
	if err != nil {
		return Commit{}, err
	}
	var parents []Hash
	for parent := range slices.Chunk(m.bytes(2), hashSize) {
		parents = append(parents, Hash(parent))
	}
	return Commit{
		Hash:       address,
		Root:       root,
		Parents:    parents,
		Message:    m.string(6),
		AuthorTime: time.UnixMilli(m.int64(8)).UTC(),
	}, nil
}
