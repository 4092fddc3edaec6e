package dolt

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Place is where a database can be read.
type Place interface {
	// Fingerprint gives a string that changes with every write. Take it before Open, so
	// that a write in between makes the fingerprint look old rather than the data look new.
	Fingerprint(ctx context.Context) (string, error)
	// Open keeps in cacheDir, unless that is "", what speeds up the next call.
	// Each database needs its own cacheDir.
	Open(ctx context.Context, cacheDir string) (*DB, error)
}

// DB is a database at the moment when it was opened.
// It is not safe for concurrent use: open one for each goroutine.
type DB struct {
	// Head is the branch on which a session starts.
	Head string
	// Ghosts counts the commits that a shallow clone left behind.
	Ghosts int
	// CutShort is set if the journal breaks off before a write that Dolt had finished.
	// The DB then shows the last whole write, as Dolt will once it has cut off the rest.
	CutShort bool

	medium medium
	refs   refs
	tables cache[Hash, *Table]
}

// A medium is what a DB is read through: its files, or a session on its server.
type medium interface {
	// follow gives the address that a tag, a working set or a commit holds.
	follow(address Hash, want messageType) (Hash, error)
	commit(address Hash) (Commit, error)
	has(root Hash) bool
	tablesOf(root Hash) ([]namedAddress, error)
	table(address Hash) (*Table, error)
	// pastRefs gives the states of the refs since the last garbage collection, the latest first.
	pastRefs() iter.Seq2[refs, error]
	close() error
}

// refs holds addresses by name.
type refs map[string]Hash

// The starts of the names of refs.
const (
	branchPrefix     = "refs/heads/"
	tagPrefix        = "refs/tags/"
	remotePrefix     = "refs/remotes/"
	workingSetPrefix = "workingSets/heads/"
)

const cachedTables = 128

// newDB gives a DB on the branch that a clone of it starts on.
func newDB(m medium, named refs) *DB {
	db := &DB{Head: "main", medium: m, refs: named}
	db.tables.budget = cachedTables
	branches := db.Branches()
	for _, name := range slices.Concat([]string{"main", "master"}, branches) {
		if slices.Contains(branches, name) {
			db.Head = name
			break
		}
	}
	return db
}

// Close releases the database.
func (db *DB) Close() error { return db.medium.close() }

// Has reports whether a root value can be read. A garbage collection drops those that nothing refers to.
func (db *DB) Has(root Hash) bool { return db.medium.has(root) }

// Commit reads a commit. An address of anything else gives ErrNotFound.
func (db *DB) Commit(address Hash) (Commit, error) { return db.medium.commit(address) }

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

// Branch gives the commit of a branch, a tag or a remote's branch such as origin/main.
func (db *DB) Branch(name string) (Hash, error) {
	if commit, ok := db.refs[branchPrefix+name]; ok {
		return commit, nil
	}
	if tag, ok := db.refs[tagPrefix+name]; ok {
		return db.medium.follow(tag, tagType)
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
		return db.medium.follow(workingSet, workingSetType)
	}
	commit, err := db.Branch(branch)
	if err != nil {
		return Hash{}, err
	}
	return db.medium.follow(commit, commitType)
}
