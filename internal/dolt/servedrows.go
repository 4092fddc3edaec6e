package dolt

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tidwall/btree"
)

// servedRows is a table's rows on a server.
//
// A history asks a dozen small questions of each commit, too many to send. So a table
// that is used more than once is held in memory, and its next version is made from it
// with what the server says has changed. Versions share the rows that did not.
type servedRows struct {
	session *session
	version version
	schema  *Schema
	// indexes has the rows by the position of a column, or wholeRow. It is nil until they are held.
	indexes map[int]*rowIndex
}

const wholeRow = -1

type rowIndex = btree.BTreeG[indexEntry]

type indexEntry struct {
	key []byte
	row textRow
}

func entryOf(row textRow, position int) indexEntry {
	if position == wholeRow {
		return indexEntry{row: row}
	}
	return indexEntry{row.cell(position), row}
}

func newRowIndex(rows []textRow, position int) *rowIndex {
	less := func(a, b indexEntry) bool {
		return cmp.Or(bytes.Compare(a.key, b.key), bytes.Compare(a.row, b.row)) < 0
	}
	index := btree.NewBTreeGOptions(less, btree.Options{NoLocks: true})
	for _, row := range rows {
		index.Set(entryOf(row, position))
	}
	return index
}

func (s *session) table(address Hash) (*Table, error) {
	t := &servedRows{session: s, version: s.versions[address]}
	if base := s.held[t.version.table]; base != nil {
		changed, err := base.changesTo(t.version)
		if err != nil {
			return nil, err
		}
		if changed != nil && changed.fit(base.indexes[wholeRow]) {
			t.schema = base.schema
			t.hold(changed.applyTo(base.indexes))
			return &Table{t.schema, t}, nil
		}
	}
	sample, err := t.query("LIMIT 1")
	t.schema = sample.schema
	if err == nil && len(sample.rows) == 0 {
		t.holdAll(nil)
	}
	return &Table{t.schema, t}, err
}

func (t *servedRows) query(clause string, args ...any) (result, error) {
	// Asked for just its columns, Dolt 2.2 takes a short cut on which it sends long JSON as nothing.
	r, err := t.session.ask("SELECT *, 0 FROM "+quoteName(t.version.table)+" AS OF '"+t.version.revision+"' "+clause, args...)
	if err != nil {
		return result{}, err
	}
	schema := &Schema{Columns: r.schema.Columns[:len(r.schema.Columns)-1]}
	return r.narrowed(schema, ""), nil
}

func (t *servedRows) hold(indexes map[int]*rowIndex) {
	t.indexes = indexes
	t.session.held[t.version.table] = t
}

func (t *servedRows) holdAll(rows []textRow) {
	t.hold(map[int]*rowIndex{wholeRow: newRowIndex(rows, wholeRow)})
}

// index holds the rows, and gives them in the order of a column.
func (t *servedRows) index(position int) (*rowIndex, error) {
	if t.indexes == nil {
		all, err := t.query("")
		if err != nil {
			return nil, err
		}
		t.holdAll(all.rows)
	}
	if t.indexes[position] == nil {
		var rows []textRow
		for _, entry := range t.indexes[wholeRow].Items() {
			rows = append(rows, entry.row)
		}
		t.indexes[position] = newRowIndex(rows, position)
	}
	return t.indexes[position], nil
}

func (t *servedRows) isEmpty() bool { return t.indexes != nil && t.indexes[wholeRow].Len() == 0 }

func (t *servedRows) value(row Row, c Column) (Value, error) { return textRow(row.value).value(c) }

func (t *servedRows) scan(visit rowVisitor) error { return t.visitWith(wholeRow, nil, visit) }

func (t *servedRows) find(q Query, visit rowVisitor) error {
	if t.indexes == nil && !t.session.searched[t.version.table] {
		t.session.searched[t.version.table] = true
		list, args := forEach("?", q.Values)
		found, err := t.query("WHERE "+quoteName(q.Column.Name)+" IN ("+list+")", args...)
		return cmp.Or(err, visitAll(found.rows, visit))
	}
	for _, value := range q.Values {
		if err := t.visitWith(q.Column.position, []byte(value), visit); err != nil {
			return err
		}
	}
	return nil
}

// visitWith visits the rows that have a key in an index.
func (t *servedRows) visitWith(position int, key []byte, visit rowVisitor) error {
	index, err := t.index(position)
	if err != nil {
		return err
	}
	index.Ascend(indexEntry{key: key}, func(entry indexEntry) bool {
		if !bytes.Equal(entry.key, key) {
			return false
		}
		err = visit(nil, entry.row)
		return err == nil
	})
	return err
}

func visitAll(rows []textRow, visit rowVisitor) error {
	for _, row := range rows {
		if err := visit(nil, row); err != nil {
			return err
		}
	}
	return nil
}

func (t *servedRows) diff(other rows, removed, added rowVisitor) error {
	changed, err := t.changesTo(other.(*servedRows).version)
	if err != nil {
		return err
	}
	if changed == nil {
		return scanBoth(t, other, removed, added)
	}
	if err := visitAll(changed.removed, removed); err != nil {
		return err
	}
	return visitAll(changed.added, added)
}

// changes lead from one version of a table to another.
type changes struct{ removed, added []textRow }

// fit reports whether the rows to remove are among some. They are not if a table has a
// virtual column, which the server computes for a query and not for a difference.
func (c *changes) fit(rows *rowIndex) bool {
	return !slices.ContainsFunc(c.removed, func(row textRow) bool {
		_, isHeld := rows.Get(entryOf(row, wholeRow))
		return !isHeld
	})
}

func (c *changes) applyTo(indexes map[int]*rowIndex) map[int]*rowIndex {
	changed := map[int]*rowIndex{}
	for position, index := range indexes {
		index = index.Copy()
		for _, row := range c.removed {
			index.Delete(entryOf(row, position))
		}
		for _, row := range c.added {
			index.Set(entryOf(row, position))
		}
		changed[position] = index
	}
	return changed
}

// changesTo gives nil if the other version has another schema.
func (t *servedRows) changesTo(to version) (*changes, error) {
	s, from := t.session, t.version
	if from == to {
		return &changes{}, nil
	}
	if known, ok := s.changes.get([2]version{from, to}); ok {
		return known, nil
	}
	if from.table != to.table { // Two tables with the same content have one address.
		return nil, nil
	}
	// A summary of all tables leaves out one whose primary key has changed. A summary of that one fails.
	const sameSchema = "SELECT 1 FROM dolt_diff_summary(?, ?) WHERE to_table_name = ? AND diff_type = 'modified' AND NOT schema_change"
	summary, err := s.ask(sameSchema, from.revision, to.revision, to.table)
	if len(summary.rows) == 0 {
		return nil, err
	}
	diff, err := s.ask("SELECT * FROM dolt_diff(?, ?, ?)", from.revision, to.revision, to.table)
	if err != nil {
		return nil, err
	}
	c := &changes{removed: t.side(diff, "from_", "added"), added: t.side(diff, "to_", "removed")}
	s.changes.put([2]version{from, to}, c, 1)
	s.changes.put([2]version{to, from}, &changes{removed: c.added, added: c.removed}, 1)
	return c, nil
}

// side gives the rows in those columns of a diff that have a prefix. One type of difference has none there.
func (t *servedRows) side(diff result, prefix, lackingType string) []textRow {
	diff.rows = slices.DeleteFunc(slices.Clone(diff.rows), func(row textRow) bool { return diff.text(row, "diff_type") == lackingType })
	return diff.narrowed(t.schema, prefix).rows
}
