package dolt

import "slices"

// Table is one version of a table.
type Table struct {
	Schema *Schema

	rows rows
}

// rows is the content of a table, as one medium has it.
type rows interface {
	isEmpty() bool
	scan(visit rowVisitor) error
	// find visits the rows that a query asks for, and perhaps others.
	find(q Query, visit rowVisitor) error
	// diff is Diff for rows of the same medium, with the same columns.
	diff(to rows, removed, added rowVisitor) error
	// value reads a column of a row that one of the other methods gave.
	value(row Row, c Column) (Value, error)
}

// A rowVisitor is given a row in two parts, of which the first may be empty.
type rowVisitor func(key, value []byte) error

func (t *Table) visitor(visit func(Row) error) rowVisitor {
	return func(key, value []byte) error { return visit(Row{t, key, value}) }
}

var noTable = &Table{Schema: &Schema{}, rows: &treeRows{top: &node{kind: rowNodeType}}}

// Table reads the table at an address. That of the zero Hash has no columns and no rows.
func (db *DB) Table(address Hash) (*Table, error) {
	if address.IsZero() {
		return noTable, nil
	}
	if t, ok := db.tables.get(address); ok {
		return t, nil
	}
	t, err := db.medium.table(address)
	if err != nil {
		return nil, err
	}
	db.tables.put(address, t, 1)
	return t, nil
}

// IsEmpty reports whether the table has no rows.
func (t *Table) IsEmpty() bool { return t.rows.isEmpty() }

// Scan visits every row, in no set order.
func (t *Table) Scan(visit func(Row) error) error { return t.rows.scan(t.visitor(visit)) }

// Query asks for the rows that have one of some strings in a column.
type Query struct {
	Column Column
	Values []string // Sorted and distinct.

	// Unless Given is the zero Column, the rows must also have GivenValue there.
	Given      Column
	GivenValue string
}

// Select visits, in no set order, the rows that a query asks for.
func (t *Table) Select(q Query, visit func(Row) error) error {
	if q.Column == (Column{}) || len(q.Values) == 0 {
		return nil
	}
	return t.rows.find(q, t.visitor(func(row Row) error {
		if asked, err := q.asksFor(row); !asked {
			return err
		}
		return visit(row)
	}))
}

func (q *Query) asksFor(row Row) (bool, error) {
	if q.Given != (Column{}) {
		given, err := row.Value(q.Given)
		if given.Kind != Text || string(given.Bytes) != q.GivenValue {
			return false, err
		}
	}
	value, err := row.Value(q.Column)
	if value.Kind != Text {
		return false, err
	}
	_, found := slices.BinarySearch(q.Values, string(value.Bytes))
	return found, nil
}

// Diff visits each row that only one of two versions of a table has, so both
// the old and the new form of a row that changed. Its work follows their
// difference. If the schemas differ, it may take no row to be in both.
func Diff(from, to *Table, visit func(Row) error) error {
	if from == to {
		return nil
	}
	if from.Schema == to.Schema || slices.Equal(from.Schema.Columns, to.Schema.Columns) {
		return from.rows.diff(to.rows, from.visitor(visit), to.visitor(visit))
	}
	return scanBoth(from.rows, to.rows, from.visitor(visit), to.visitor(visit))
}

func scanBoth(from, to rows, removed, added rowVisitor) error {
	if err := from.scan(removed); err != nil {
		return err
	}
	return to.scan(added)
}
