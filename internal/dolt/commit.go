package dolt

import (
	"fmt"
	"slices"
	"strings"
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

const (
	branchPrefix     = "refs/heads/"
	tagPrefix        = "refs/tags/"
	remotePrefix     = "refs/remotes/"
	workingSetPrefix = "workingSets/heads/"
)

// Commit is a Dolt commit.
type Commit struct {
	Hash    Hash
	Root    Hash // The root value: the tables at this commit.
	Parents []Hash
	Shallow bool   // Whether it has other parents, which this clone left behind.
	Height  uint64 // 1 for a first commit, else more than that of any parent.

	Name, Email string // The author's.
	Message     string
	AuthorTime  time.Time // Kept when history is rewritten.
	Time        time.Time // The committer's.
}

func (db *DB) readRefs(root Hash) error {
	db.refs = map[string]Hash{}
	if root.IsZero() {
		return nil
	}
	chunk, err := db.chunk(root)
	if err != nil {
		return err
	}
	refs, err := parseStoreRoot(chunk)
	if err != nil {
		return err
	}
	return db.eachAddress(refs, func(name []byte, address Hash) {
		db.refs[string(name)] = address
	})
}

func parseStoreRoot(chunk []byte) (refs *node, err error) {
	defer catchMalformed(&err)
	m, err := parseMessage(chunk, storeRootType)
	if err != nil {
		return nil, err
	}
	return parseAddressMap(m.bytes(0))
}

// Branches lists the local branches, sorted.
func (db *DB) Branches() []string {
	var names []string
	for ref := range db.refs {
		if name, ok := strings.CutPrefix(ref, branchPrefix); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// DefaultBranch gives the branch that a clone of the database starts on.
func (db *DB) DefaultBranch() string {
	branches := db.Branches()
	for _, name := range slices.Concat([]string{"main", "master"}, branches) {
		if slices.Contains(branches, name) {
			return name
		}
	}
	return "main"
}

// Branch gives the commit of a branch, a tag or a remote's branch such as origin/main.
func (db *DB) Branch(name string) (Hash, error) {
	if commit, ok := db.refs[branchPrefix+name]; ok {
		return commit, nil
	}
	if tag, ok := db.refs[tagPrefix+name]; ok {
		return db.follow(tag, tagType)
	}
	if commit, ok := db.refs[remotePrefix+name]; ok {
		return commit, nil
	}
	return Hash{}, fmt.Errorf("branch %q: %w", name, ErrNotFound)
}

// WorkingRoot gives the root value that a session on the branch sees: that of
// its working set, or that of its commit if it has none, as in a remote.
func (db *DB) WorkingRoot(branch string) (Hash, error) {
	if workingSet, ok := db.refs[workingSetPrefix+branch]; ok {
		return db.follow(workingSet, workingSetType)
	}
	commit, err := db.Branch(branch)
	if err != nil {
		return Hash{}, err
	}
	return db.follow(commit, commitType)
}

// follow gives the address in the first field of a message.
func (db *DB) follow(address Hash, want messageType) (target Hash, err error) {
	chunk, err := db.chunk(address)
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

// Commit reads a commit. An address of anything else gives ErrNotFound.
func (db *DB) Commit(address Hash) (Commit, error) {
	chunk, err := db.lookUp(address)
	if err != nil {
		return Commit{}, err
	}
	if messageID(chunk) != commitType.id {
		return Commit{}, fmt.Errorf("commit %s: %w", address, ErrNotFound)
	}
	commit, err := parseCommit(address, chunk)
	all := len(commit.Parents)
	commit.Parents = slices.DeleteFunc(commit.Parents, func(parent Hash) bool { return db.ghosts[parent] && !db.Has(parent) })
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
		Height:     uint64(m.int64(1)),
		Parents:    parents,
		Name:       m.string(4),
		Email:      m.string(5),
		Message:    m.string(6),
		Time:       time.UnixMilli(m.int64(7)).UTC(),
		AuthorTime: time.UnixMilli(m.int64(8)).UTC(),
	}, nil
}
