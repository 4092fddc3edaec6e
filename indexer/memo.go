package indexer

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/wire"
)

// The kinds of memo. Each checkout that shares an index has its own of each.
const (
	// These say what each source had when it was last read.
	headMemo    = "head"
	fileMemo    = "file"
	doltMemo    = "dolt"
	fetchedMemo = "fetched"
	exportMemo  = "export"
	// indexedMemo names the last HEAD whose export was indexed.
	indexedMemo = "indexed"
	// writtenMemo says when HEAD's export was committed.
	writtenMemo = "written"
	// importedMemo names the last export that the database had caught up with.
	importedMemo = "imported"
	// missingMemo lists the exports that the clone lacks.
	missingMemo = "missing"
	// historyMemo says that the history is to be kept current. Its key lists the
	// snapshots of the committed exports, which outlast a renumbering of the versions.
	historyMemo = "history"
)

// memo is a note of which snapshot a source had when it was last read, so that
// an unchanged source need not be read again.
type memo struct {
	// checkout is a path that exists as long as the checkout does.
	checkout string
	// fingerprint identifies the state of the source. "" matches none.
	fingerprint string
	key         string
	// commit and time are set if the source has commits.
	commit string
	time   time.Time
	// objects lists git objects, with spaces between them.
	objects string
}

func (m memo) encode() []byte {
	var w wire.Writer
	w.Text(m.checkout)
	w.Text(m.fingerprint)
	w.Text(m.key)
	w.Text(m.commit)
	w.Time(m.time)
	w.Text(m.objects)
	return w
}

func decodeMemo(data []byte) memo {
	r := wire.NewReader(data)
	m := memo{checkout: r.Text(), fingerprint: r.Text(), key: r.Text(), commit: r.Text(), time: r.Time(), objects: r.Text()}
	if r.Err() != nil {
		return memo{}
	}
	return m
}

// abandoned reports whether the memo's checkout is gone.
func (m memo) abandoned() bool {
	_, err := os.Stat(m.checkout)
	return errors.Is(err, fs.ErrNotExist)
}

// own returns the name of this checkout's note of a kind.
func (x *Indexer) own(kind string) string { return shortHash(x.Store.Dir) + "-" + kind }

func (x *Indexer) memo(kind string) memo {
	if _, read := x.notes[kind]; !read {
		x.notes[kind] = x.Index.Note(x.own(kind))
	}
	return decodeMemo(x.notes[kind])
}

// forget makes the next call of memo read the disk again.
func (x *Indexer) forget(kind string) { delete(x.notes, kind) }

// remember writes a memo. Failing to is no error: the source is read again next time.
func (x *Indexer) remember(kind string, m memo) {
	m.checkout = x.memo(kind).checkout
	if x.mode == snapshot.Unsaved || bytes.Equal(m.encode(), x.notes[kind]) {
		return
	}
	m.checkout = x.Store.Checkout()
	x.notes[kind] = m.encode()
	_ = x.Index.SetNote(x.own(kind), x.notes[kind])
}

// recall returns the snapshot that a source had when it last had this fingerprint, or nil.
func (x *Indexer) recall(kind, fingerprint string) *snapshot.Snapshot {
	m := x.memo(kind)
	if fingerprint == "" || m.fingerprint != fingerprint {
		return nil
	}
	return x.Index.Snapshot(m.key)
}
