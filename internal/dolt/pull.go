package dolt

import (
	"errors"
	"iter"
	"slices"
	"strings"
)

// BeforePull gives the commit that a branch was at before it last took in a remote's
// commits. Only the journal tells that, and a garbage collection empties it. If it
// tells of none, the error is ErrNotFound.
func (db *DB) BeforePull(branch string) (Hash, error) {
	later := db.refs
	for earlier, err := range db.medium.pastRefs() {
		if err != nil {
			return Hash{}, err
		}
		from, to := earlier[branchPrefix+branch], later[branchPrefix+branch]
		if from != to && !from.IsZero() && !to.IsZero() {
			if isPull, err := db.isPull(from, to, later); isPull || err != nil {
				return from, err
			}
		}
		later = earlier
	}
	return Hash{}, ErrNotFound
}

// isPull reports whether a branch that moved went to a remote's commit, or merged one.
func (db *DB) isPull(from, to Hash, named refs) (bool, error) {
	commit, err := db.Commit(to)
	if err != nil {
		return false, err
	}
	for ref, remote := range named {
		if strings.HasPrefix(ref, remotePrefix) && remote != from && (remote == to || slices.Contains(commit.Parents, remote)) {
			return true, nil
		}
	}
	return false, nil
}

func (cs *chunkStore) pastRefs() iter.Seq2[refs, error] {
	return func(yield func(refs, error) bool) {
		roots, err := cs.pastRoots()
		if err != nil {
			yield(nil, err)
			return
		}
		for _, root := range slices.Backward(roots) {
			if !yield(cs.refsAt(root)) {
				return
			}
		}
	}
}

// pastRoots gives the store's roots that are in the journal, the oldest first.
func (cs *chunkStore) pastRoots() (roots []Hash, err error) {
	if cs.journal == nil {
		return nil, nil
	}
	records := newScanner(cs.journal.file, 0)
	for {
		data, err := records.next()
		if err != nil {
			return nil, err
		}
		found, err := parseRecord(data)
		if errors.Is(err, errChecksum) { // the end
			return roots, nil
		}
		if err != nil {
			return nil, err
		}
		if found.kind == kindRoot {
			roots = append(roots, found.address)
		}
	}
}
