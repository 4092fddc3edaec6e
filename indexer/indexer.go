// Package indexer chooses, opens and updates the sources of a store's beads.
//
// Above it all sources look alike. A State is a set of versions, whether they
// came from a commit, the working file or a database, and a History is states
// with parents, times and authors. Below it are two small interfaces: a source
// gives the present, and an archive gives a history. choose.go says which of
// them a store has, and behind.go when the present cannot be taken at its word.
//
// Every method first looks for what it needs and builds only what is missing, so
// hooks and questions share one path and no answer depends on a hook having run.
package indexer

import (
	"fmt"
	"io"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/environ"
)

// Indexer serves one request. Pool.With makes it.
type Indexer struct {
	Store *store.Store
	Index *snapshot.Index
	// Now is when the request came. A date without a zone is in its zone.
	Now time.Time

	// Label is the store's Name if the answer is to say which store its beads are from, and otherwise "".
	Label string
	// Detour is set if the request did not ask for this store, but an id led to it.
	Detour bool

	pool *Pool
	// dir and env are the asking process's.
	dir  string
	env  environ.Env
	mode snapshot.Mode
	// progress, if set, is told how much of a long piece of work is done.
	progress func(done, total int64)
	// analysed counts the lines that were new to the index.
	analysed int
	// notes holds the encoded memos that have been read, by kind.
	notes map[string][]byte

	// git is nil for a store outside a repository.
	git  *gitExports
	file *workingFile
	// chosen, lag and code are set once they are known.
	chosen *choice
	lag    *lag
	code   *Code
	// closers are closed when the request ends.
	closers []io.Closer
	session *Session
}

func newIndexer(st *store.Store, ix *snapshot.Index, config Config) *Indexer {
	x := &Indexer{Store: st, Index: ix, Now: config.Now(), dir: config.Dir, env: config.Env, notes: map[string][]byte{}}
	x.file = &workingFile{Indexer: x}
	if st.Repo != nil {
		x.git = &gitExports{Indexer: x, repo: st.Repo}
	}
	return x
}

func (x *Indexer) close() {
	for _, c := range x.closers {
		_ = c.Close() // only read
	}
	x.closers = nil
}

// ensure calls build unless the index has the snapshot of key.
func (x *Indexer) ensure(key string, build func(*snapshot.Writer) error) error {
	if x.Index.Snapshot(key) != nil {
		return nil
	}
	return x.write(func(w *snapshot.Writer) error {
		if x.Index.Snapshot(key) != nil { // the writer before us made it
			return nil
		}
		return build(w)
	})
}

func (x *Indexer) write(f func(*snapshot.Writer) error) error {
	return x.Index.Write(x.mode, func(w *snapshot.Writer) error {
		defer func() { x.analysed += w.Analysed }()
		return f(w)
	})
}

// readable returns the snapshot of key, which has just been built, unless none
// of its lines is a bead.
func (x *Indexer) readable(key string) (*snapshot.Snapshot, error) {
	snap := x.Index.MustSnapshot(key)
	if cause := snap.Unreadable(); cause != "" {
		return nil, fmt.Errorf("%s; it should be the JSONL that bd export writes", cause)
	}
	return snap, nil
}

// report tells how much of a long piece of work is done.
func (x *Indexer) report(done, total int64) {
	if x.progress != nil {
		x.progress(done, total)
	}
}

// metered reports the reading of r, which holds size bytes, as progress.
func (x *Indexer) metered(r io.Reader, size int64) io.Reader {
	return io.TeeReader(r, &meter{total: size, report: x.report})
}

type meter struct {
	done, total int64
	report      func(done, total int64)
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += int64(len(p))
	m.report(m.done, m.total)
	return len(p), nil
}
