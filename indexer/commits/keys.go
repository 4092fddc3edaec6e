package commits

import (
	"encoding/binary"
	"maps"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/checked"
	"bd-explore/internal/wire"
)

// The first byte of a key says what the rest of it is, and what its value is.
// All but those of a row are lists.
const (
	byBase    = "b" // a file's name: the paths that end in it, each with its first row
	byCommit  = "c" // a row: the Commit
	byDate    = "d" // a time: the rows written or committed in that second
	byFiles   = "f" // a row: its changes
	byHash    = "h" // a hash: its row
	byMessage = "m" // a row: its message
	byPath    = "p" // a path: its touches
	byRequest = "r" // a pull request: its rows
	bySubject = "s" // the hash of a title: the rows that have it among their Titles
	byTerm    = "t" // the term of a mention: the rows that have it
	unreadKey = "u" // nothing: the rows that are Unread
	byRevert  = "v" // the shortest form of a hash: the rows that revert it, each with the hash as it gives it
)

// afterAll sorts after whatever may follow a prefix in a key.
const afterAll = "\xff\xff\xff\xff"

func numberKey(kind string, n int64) string {
	return string(binary.BigEndian.AppendUint64([]byte(kind), uint64(max(n, 0))))
}

func rowKey(kind string, row Row) string { return numberKey(kind, int64(row)) }

func titleKey(title string) string {
	return string(binary.BigEndian.AppendUint64(nil, xxhash.Sum64String(analysis.TitleKey(title))))
}

// lists holds the lists under one kind of key while they grow.
type lists map[string]wire.Writer

func (l lists) add(key string, row Row, data string) {
	w := l[key]
	w.Int(int(row))
	w.Text(data)
	l[key] = w
}

func (l lists) writeTo(w *checked.TableWriter, kind string) {
	for _, key := range slices.Sorted(maps.Keys(l)) {
		w.Add(kind+key, l[key])
	}
}

// tableOf returns the entries of some records, which are in the order of their rows.
func tableOf(records []*record) *checked.TableWriter {
	dates := lists{}
	hashes := lists{}
	requests := lists{}
	reverts := lists{}
	subjects := lists{}
	terms := lists{}
	unread := lists{}
	for _, r := range records {
		hashes.add(r.ID, r.Row, "")
		dates.add(numberKey("", r.AuthorTime.Unix()), r.Row, "")
		dates.add(numberKey("", r.Time.Unix()), r.Row, "")
		for _, m := range r.Mentions {
			terms.add(analysis.IDTerm(m.Word), r.Row, "")
		}
		for _, title := range r.Titles() {
			subjects.add(titleKey(title), r.Row, "")
		}
		for _, hash := range revertedIn(r.message) {
			reverts.add(hash[:ShortestHash], r.Row, hash)
		}
		if r.PullRequest != "" {
			requests.add(r.PullRequest, r.Row, "")
		}
		if r.Unread {
			unread.add("", r.Row, "")
		}
	}
	paths, bases := pathsOf(records)

	w := new(checked.TableWriter)
	eachRow := func(kind string, value func(wire.Writer, *record) wire.Writer) {
		var buffer wire.Writer
		for _, r := range records {
			buffer = value(buffer[:0], r)
			w.Add(rowKey(kind, r.Row), buffer)
		}
	}
	bases.writeTo(w, byBase)
	eachRow(byCommit, func(w wire.Writer, r *record) wire.Writer { return r.encode(w) })
	dates.writeTo(w, byDate)
	eachRow(byFiles, func(w wire.Writer, r *record) wire.Writer { return encodeChanges(w, r.changes) })
	hashes.writeTo(w, byHash)
	eachRow(byMessage, func(w wire.Writer, r *record) wire.Writer { return append(w, r.message...) })
	paths.writeTo(w, byPath)
	requests.writeTo(w, byRequest)
	subjects.writeTo(w, bySubject)
	terms.writeTo(w, byTerm)
	unread.writeTo(w, unreadKey)
	reverts.writeTo(w, byRevert)
	return w
}

// pathsOf returns the lists byPath and byBase.
func pathsOf(records []*record) (paths, bases lists) {
	paths = lists{}
	bases = lists{}
	add := func(file string, t touch) {
		if paths[file] == nil {
			bases.add(path.Base(file), t.row, file)
		}
		paths.add(file, t.row, t.encode())
	}
	for _, r := range records {
		t := touch{row: r.Row, onMainLine: r.MergedBy == 0, isMerge: r.IsMerge()}
		if t.isMerge && !t.onMainLine {
			continue
		}
		for _, change := range r.changes {
			t.kind = change.Kind
			t.from = change.From
			add(change.Path, t)
			if change.Kind == Renamed {
				t.kind = Deleted
				t.from = ""
				add(change.From, t)
			}
		}
	}
	return paths, bases
}
