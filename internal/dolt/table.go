package dolt

import (
	"bytes"
	"slices"
)

var tableType = messageType{"DTBL", 7}

// Table is one version of a table.
type Table struct {
	Schema *Schema

	db      *DB
	rows    *node
	count   int   // Of rows.
	indexes *node // An address map.
}

var noColumns Schema

// Table reads the table at an address. That of the zero Hash has no columns and no rows.
func (db *DB) Table(address Hash) (*Table, error) {
	if address.IsZero() {
		return &Table{Schema: &noColumns, db: db, rows: &node{kind: rowNodeType}}, nil
	}
	if t, ok := db.tables.get(address); ok {
		return t, nil
	}
	chunk, err := db.chunk(address)
	if err != nil {
		return nil, err
	}
	t, schema, err := parseTable(chunk)
	if err != nil {
		return nil, err
	}
	t.db = db
	if t.Schema, err = db.schema(schema); err != nil {
		return nil, err
	}
	db.tables.put(address, t, 1)
	return t, nil
}

func parseTable(chunk []byte) (t *Table, schema Hash, err error) {
	defer catchMalformed(&err)
	m, err := parseMessage(chunk, tableType)
	if err != nil {
		return nil, Hash{}, err
	}
	t = &Table{}
	if t.rows, err = parseNodeOfKind(m.bytes(1), rowNodeType); err != nil {
		return nil, Hash{}, err
	}
	if t.indexes, err = parseAddressMap(m.bytes(2)); err != nil {
		return nil, Hash{}, err
	}
	rows, err := parseMessage(m.bytes(1), rowNodeType)
	if err != nil {
		return nil, Hash{}, err
	}
	t.count = int(rows.int64(9))
	schema, err = m.hash(0)
	return t, schema, err
}

// IsEmpty reports whether the table has no rows.
func (t *Table) IsEmpty() bool { return t.rows.keys.len() == 0 }

// Scan visits every row, in the order of the primary key.
func (t *Table) Scan(visit func(Row) error) error {
	return t.db.eachEntry(t.rows, func(c *cursor) error {
		return visit(Row{t, c.key(), c.value()})
	})
}

// rowsPerSeek is about how many rows a scan reads in the time of one seek.
const rowsPerSeek = 16

// Select visits, in no set order, the rows that have one of the given strings in
// a column. The values must be sorted and distinct. Select seeks each of them if
// they are few and the primary key or an index starts with the column.
func (t *Table) Select(column Column, values []string, visit func(Row) error) error {
	if column == (Column{}) || len(values) == 0 {
		return nil
	}
	if column.encoding == encodingString && len(values)*rowsPerSeek < t.count && t.Schema.order.known() {
		if column.inKey && column.position == 0 {
			return t.seekEach(t.rows, t.Schema.order, values, func(key, value []byte) error {
				return visit(Row{t, key, value})
			})
		}
		for _, ix := range t.Schema.indexes {
			if ix.column == column.Name {
				return t.selectByIndex(ix, values, visit)
			}
		}
	}
	return t.Scan(func(row Row) error {
		value, err := row.Value(column)
		if err != nil || value.Kind != Text {
			return err
		}
		if _, found := slices.BinarySearchFunc(values, value.Bytes, compareToBytes); !found {
			return nil
		}
		return visit(row)
	})
}

func compareToBytes(s string, b []byte) int {
	switch {
	case s < string(b):
		return -1
	case s > string(b):
		return 1
	}
	return 0
}

func (t *Table) seekEach(top *node, order keyOrder, values []string, visit func(key, value []byte) error) error {
	for _, value := range values {
		cell := append([]byte(value), 0)
		if err := t.db.seek(top, order, [][]byte{cell}, visit); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) selectByIndex(ix index, values []string, visit func(Row) error) error {
	top, err := t.indexTree(ix.name)
	if err != nil {
		return err
	}
	primaryKey := make([][]byte, len(ix.primaryKey))
	return t.seekEach(top, ix.order, values, func(indexKey, _ []byte) error {
		for i, position := range ix.primaryKey {
			if primaryKey[i], err = cellAt(indexKey, position); err != nil {
				return err
			}
		}
		found := false
		err := t.db.seek(t.rows, t.Schema.order, primaryKey, func(key, value []byte) error {
			found = true
			return visit(Row{t, key, value})
		})
		if err == nil && !found {
			return damaged("index %q lists a row that its table lacks", ix.name)
		}
		return err
	})
}

func (t *Table) indexTree(name string) (*node, error) {
	indexes, err := t.db.namedAddresses(t.indexes)
	if err != nil {
		return nil, err
	}
	address, ok := addressNamed(indexes, name)
	if !ok {
		return nil, damaged("index %q is missing", name)
	}
	top, err := t.db.node(address)
	if err == nil && top.kind != rowNodeType {
		return nil, unsupported("index %q is made of %s nodes", name, top.kind.id)
	}
	return top, err
}

// Diff visits each row that only one of two versions of a table has, so both
// the old and the new form of a row that changed. It reads only the nodes that
// differ. If the columns differ, no row is in both.
func Diff(from, to *Table, visit func(Row) error) error {
	if from.Schema != to.Schema && !slices.Equal(from.Schema.Columns, to.Schema.Columns) {
		if err := from.Scan(visit); err != nil {
			return err
		}
		return to.Scan(visit)
	}

	fromLeaves := from.db.frontier(from.rows)
	toLeaves := to.db.frontier(to.rows)
	if err := descendApart(fromLeaves, toLeaves); err != nil {
		return err
	}
	before, err := newCursor(fromLeaves)
	if err != nil {
		return err
	}
	after, err := newCursor(toLeaves)
	if err != nil {
		return err
	}
	// step moves a cursor past its row.
	step := func(t *Table, c *cursor, changed bool) error {
		if changed {
			if err := visit(Row{t, c.key(), c.value()}); err != nil {
				return err
			}
		}
		return c.advance()
	}
	for before.leaf != nil || after.leaf != nil {
		comparison, err := compareCursors(to.Schema.order, before, after)
		if err != nil {
			return err
		}
		changed := comparison != 0 || !bytes.Equal(before.value(), after.value())
		if comparison <= 0 {
			if err := step(from, before, changed); err != nil {
				return err
			}
		}
		if comparison >= 0 {
			if err := step(to, after, changed); err != nil {
				return err
			}
		}
	}
	return nil
}

// compareCursors puts a cursor that has ended last.
func compareCursors(order keyOrder, a, b *cursor) (int, error) {
	switch {
	case a.leaf == nil:
		return 1, nil
	case b.leaf == nil:
		return -1, nil
	}
	return order.compare(a.key(), b.key())
}
