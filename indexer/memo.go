package indexer

import (
	"bytes"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/wire"
)

// The kinds of memo. Each checkout that shares an index has its own of each.
const (
	headMemo     = "head"
	fileMemo     = "file"
	databaseMemo = "database"
	// historyMemo says that the history is to be kept current. Its key lists the
	// history's snapshots, since a compaction takes the timeline with it.
	historyMemo = "history"
)

// memo says which snapshot a source had when it was last read, so that an
// unchanged source need not be read again.
type memo struct {
	// anchor is a path that exists as long as the checkout does.
	anchor string
	// source identifies the state of the source.
	source string
	key    string
	// time is that of a commit.
	time time.Time
}

func (m memo) encode() []byte {
	var w wire.Writer
	w.Text(m.anchor)
	w.Text(m.source)
	w.Text(m.key)
	w.Time(m.time)
	return w
}

func decodeMemo(data []byte) memo {
	r := wire.NewReader(data)
	if m := (memo{r.Text(), r.Text(), r.Text(), r.Time()}); r.Err() == nil {
		return m
	}
	return memo{}
}

// own returns the name of this checkout's note or part of a kind.
func (x *Indexer) own(kind string) string { return shortHash(x.Store.Dir) + "-" + kind }

func (x *Indexer) memo(kind string) memo {
	if x.memos == nil {
		x.memos = map[string][]byte{}
	}
	if _, read := x.memos[kind]; !read {
		x.memos[kind] = x.Index.Note(x.own(kind))
	}
	return decodeMemo(x.memos[kind])
}

// remember writes a memo. Failing to is no error: the source is read again next time.
func (x *Indexer) remember(kind string, m memo) {
	if m.anchor = x.memo(kind).anchor; bytes.Equal(m.encode(), x.memos[kind]) || x.Mode == snapshot.Unsaved {
		return
	}
	m.anchor = x.Store.Checkout()
	x.memos[kind] = m.encode()
	_ = x.Index.SetNote(x.own(kind), x.memos[kind])
}

// Indexed returns the last HEAD that was indexed, if the index still has it.
// It indexes nothing.
func (x *Indexer) Indexed() (Commit, bool) {
	m := x.memo(headMemo)
	id, _, _ := strings.Cut(m.source, " ")
	return Commit{gitrepo.ID(id), m.time, m.key}, id != "" && x.Index.Snapshot(m.key) != nil
}
