package commits

import (
	"os"
	"slices"
	"time"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/wire"
)

// Index is the ancestry of one commit. It is not safe for concurrent use.
//
// A method that meets damage builds the index again and carries on. If that
// fails, methods find nothing from then on, and Err says why.
type Index struct {
	// ExactRenames is set in a partial clone, where a rename is seen only if the content stayed the same.
	ExactRenames bool

	table   *table
	file    *os.File // nil if the table was never on disk
	rebuild func() (*table, error)
	decoded map[Row]*Commit
	err     error
}

// Err reports whether what the index has returned is incomplete.
func (ix *Index) Err() error { return ix.err }

// Check reads the whole index, and so mends any damage.
func (ix *Index) Check() error {
	if ix.err == nil && !ix.table.intact() {
		ix.table, ix.err = ix.rebuild()
	}
	return ix.err
}

// Close releases the index's file.
func (ix *Index) Close() error {
	if ix.file == nil {
		return nil
	}
	return ix.file.Close()
}

func (ix *Index) between(first, last string) []entry {
	if ix.err != nil {
		return nil
	}
	found, err := ix.table.between([]byte(first), []byte(last))
	if err != nil {
		ix.table, ix.err = ix.rebuild()
		return ix.between(first, last)
	}
	return found
}

func (ix *Index) under(prefix string) []entry { return ix.between(prefix, prefix+afterAll) }

func (ix *Index) value(key string) []byte {
	if found := ix.between(key, key); len(found) > 0 {
		return found[0].value
	}
	return nil
}

// rowsOf returns the rows that entries list, in order and each once.
func rowsOf(entries []entry) (rows []Row) {
	for _, e := range entries {
		for r := wire.NewReader(e.value); r.More(); {
			rows = append(rows, Row(r.Int()))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func (ix *Index) rows(key string) []Row { return rowsOf(ix.between(key, key)) }

// Commit returns the commit in a row.
func (ix *Index) Commit(row Row) *Commit {
	if ix.decoded[row] == nil {
		ix.decoded[row] = decodeCommit(row, ix.value(rowKey(byCommit, row)))
	}
	return ix.decoded[row]
}

// Message returns a commit's whole message.
func (ix *Index) Message(row Row) string { return string(ix.value(rowKey(byMessage, row))) }

// Changes returns what a commit changed against its first parent.
func (ix *Index) Changes(row Row) []Change { return decodeChanges(ix.value(rowKey(byFiles, row))) }

// Find returns the one commit whose hash starts with prefix, or nil.
func (ix *Index) Find(prefix string) *Commit {
	rows := rowsOf(ix.under(byHash + prefix))
	if len(rows) != 1 {
		return nil
	}
	return ix.Commit(rows[0])
}

// Mentioning returns the commits with a mention that has the same analysis.IDTerm as id.
func (ix *Index) Mentioning(id string) []Row { return ix.rows(byTerm + analysis.IDTerm(id)) }

// OfPullRequest returns the commits whose PullRequest is number.
func (ix *Index) OfPullRequest(number string) []Row { return ix.rows(byRequest + number) }

// During returns the commits that were written or committed from one time to another.
func (ix *Index) During(from, to time.Time) []Row {
	return rowsOf(ix.between(numberKey(byDate, from.Unix()), numberKey(byDate, to.Unix())))
}

// Unread returns the commits whose changes the clone lacks the objects for.
func (ix *Index) Unread() []Row { return ix.rows(unreadKey) }

// Since returns tip and its ancestors, without excluded and theirs, newest first.
func (ix *Index) Since(tip Row, excluded []Row) (rows []Row) {
	// A parent's row is below its child's, so going down settles each row before it is met.
	wanted := map[Row]bool{tip: true}
	unwanted := map[Row]bool{}
	start := tip
	for _, row := range excluded {
		unwanted[row] = true
		start = max(start, row)
	}
	for row := start; len(wanted) > 0; row-- {
		marks := wanted
		if unwanted[row] {
			marks = unwanted
		} else if wanted[row] {
			rows = append(rows, row)
		} else {
			continue
		}
		delete(wanted, row)
		for _, parent := range ix.Commit(row).Parents {
			marks[parent] = true
		}
	}
	return rows
}
