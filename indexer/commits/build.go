package commits

import (
	"encoding/binary"
	"errors"
	"maps"
	"path"
	"slices"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/wire"
)

// The first byte of a key says what the rest of it is, and what its value is.
const (
	byBase    = "b" // a file's name: the paths that end in it
	byCommit  = "c" // a row: the Commit
	byDate    = "d" // a time: the rows written or committed in that second
	byFiles   = "f" // a row: its changes
	byHash    = "h" // a hash: its row
	byMessage = "m" // a row: its message
	byPath    = "p" // a path: its touches
	byRequest = "r" // a pull request: its rows
	byTerm    = "t" // the term of a mention: the rows that have it
	unreadKey = "u" // nothing: the rows that are Unread
)

func numberKey(kind string, n int64) string {
	return string(binary.BigEndian.AppendUint64([]byte(kind), uint64(max(n, 0))))
}

func rowKey(kind string, row Row) string { return numberKey(kind, int64(row)) }

// record is all that is known of a commit, apart from any index.
type record struct {
	Commit
	parents []string
	message string
	changes []Change
}

func newRecord(c gitrepo.Commit) *record {
	subject := c.Subject()
	r := &record{message: c.Message, Commit: Commit{
		ID: string(c.ID), Author: c.Author, AuthorTime: c.AuthorTime, Time: c.Time, Subject: subject,
		Mentions: mentionsIn(c.Message, len(c.Parents) > 1), PullRequest: pullRequestOf(subject),
		Cut: c.Cut, Unread: !c.Cut,
	}}
	for _, parent := range c.Parents {
		r.parents = append(r.parents, string(parent))
	}
	return r
}

func (r *record) setChanges(changes []Change) {
	r.changes = changes
	r.Unread = false
	r.Files = len(changes)
	for _, change := range changes {
		if IsCode(change.Path) {
			r.CodeFiles++
		}
	}
}

// arrange gives the ancestry of tip its rows, from first on, but for the commits that
// rows has already. It returns false if find lacks a commit.
func arrange(tip string, first Row, rows map[string]Row, find func(id string) *record) (ordered []*record, complete bool) {
	complete = true
	var place func(id string) Row
	place = func(id string) Row {
		if row, placed := rows[id]; placed {
			return row
		}
		r := find(id)
		if r == nil {
			complete = false
			return 0
		}
		r.Parents = make([]Row, len(r.parents))
		firstMerged := len(ordered)
		for i, parent := range r.parents {
			r.Parents[i] = place(parent)
			if i == 0 {
				firstMerged = len(ordered)
			}
		}
		r.Row = first + Row(len(ordered))
		r.Merged = len(ordered) - firstMerged
		r.MergedBy = 0
		// What an inner merge brought in is that one's.
		for i := len(ordered) - 1; i >= firstMerged; i -= ordered[i].Merged + 1 {
			ordered[i].MergedBy = r.Row
		}
		rows[id] = r.Row
		ordered = append(ordered, r)
		return r.Row
	}
	place(tip)
	return ordered, complete
}

// lists holds the values of one kind of key while they grow.
type lists map[string]wire.Writer

func (l lists) addRow(key string, row Row) {
	w := l[key]
	w.Int(int(row))
	l[key] = w
}

func (l lists) addTouch(file string, t touch) {
	w := l[file]
	w.Int(int(t.row))
	w.Uint(uint64(t.kind))
	w.Text(t.from)
	l[file] = w
}

func (l lists) writeTo(add func(key string, value []byte), kind string) {
	for _, key := range slices.Sorted(maps.Keys(l)) {
		add(kind+key, l[key])
	}
}

// encode returns the file of an index.
func encode(records []*record) []byte {
	var w tableWriter
	writeEntries(records, func(string) bool { return false }, w.add)
	return w.finish()
}

// writeEntries calls add with the entries of some records, in the order of their keys.
// hadPath tells of the paths that earlier records have. add may not keep a value.
func writeEntries(records []*record, hadPath func(string) bool, add func(key string, value []byte)) {
	bases := lists{}
	dates := lists{}
	hashes := lists{}
	paths := lists{}
	requests := lists{}
	terms := lists{}
	unread := lists{}
	for _, r := range records {
		hashes.addRow(r.ID, r.Row)
		dates.addRow(numberKey("", r.AuthorTime.Unix()), r.Row)
		dates.addRow(numberKey("", r.Time.Unix()), r.Row)
		for _, m := range r.Mentions {
			terms.addRow(analysis.IDTerm(m.Word), r.Row)
		}
		if r.PullRequest != "" {
			requests.addRow(r.PullRequest, r.Row)
		}
		if r.Unread {
			unread.addRow("", r.Row)
		}
		if r.IsMerge() {
			continue // its changes are those of the commits that it merged
		}
		for _, change := range r.changes {
			paths.addTouch(change.Path, touch{r.Row, change.Kind, change.From})
			if change.Kind == gitrepo.Renamed {
				paths.addTouch(change.From, touch{row: r.Row, kind: gitrepo.Deleted})
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(paths)) {
		if hadPath(file) {
			continue
		}
		named := bases[path.Base(file)]
		named.Text(file)
		bases[path.Base(file)] = named
	}

	eachRow := func(kind string, value func(wire.Writer, *record) wire.Writer) {
		var buffer wire.Writer
		for _, r := range records {
			buffer = value(buffer[:0], r)
			add(rowKey(kind, r.Row), buffer)
		}
	}
	bases.writeTo(add, byBase)
	eachRow(byCommit, func(w wire.Writer, r *record) wire.Writer { return r.encode(w) })
	dates.writeTo(add, byDate)
	eachRow(byFiles, func(w wire.Writer, r *record) wire.Writer { return encodeChanges(w, r.changes) })
	hashes.writeTo(add, byHash)
	eachRow(byMessage, func(w wire.Writer, r *record) wire.Writer { return append(w, r.message...) })
	paths.writeTo(add, byPath)
	requests.writeTo(add, byRequest)
	terms.writeTo(add, byTerm)
	unread.writeTo(add, unreadKey)
}

// decode returns the records of a table, or none if it is damaged.
func decode(t *table) []*record {
	commits, err1 := t.under(byCommit)
	files, err2 := t.under(byFiles)
	messages, err3 := t.under(byMessage)
	if errors.Join(err1, err2, err3) != nil {
		return nil
	}
	records := make([]*record, len(commits))
	for i := range records {
		r := &record{
			Commit:  *decodeCommit(Row(i), commits[i].value),
			changes: decodeChanges(files[i].value),
			message: string(messages[i].value),
		}
		for _, parent := range r.Parents {
			r.parents = append(r.parents, records[parent].ID)
		}
		records[i] = r
	}
	return records
}
