package dolt

import "slices"

// Query asks for the rows that have one of some strings in a column.
type Query struct {
	Column Column
	Values []string // Sorted and distinct.

	// Unless Given is the zero Column, the rows must also have GivenValue there.
	Given      Column
	GivenValue string
}

// rowsPerSeek is about how many rows a scan reads in the time of one seek.
const rowsPerSeek = 16

// Select visits, in no set order, the rows that a query asks for. If the values
// are few it seeks each of them, in the primary key or an index that starts
// with Column, or with Given and Column.
func (t *Table) Select(q Query, visit func(Row) error) error {
	if q.Column == (Column{}) || len(q.Values) == 0 {
		return nil
	}
	visitIfAsked := func(row Row) error {
		if asked, err := q.asksFor(row); !asked {
			return err
		}
		return visit(row)
	}
	if q.Column.encoding != encodingString || len(q.Values)*rowsPerSeek >= t.count || !t.Schema.order.known() {
		return t.Scan(visitIfAsked)
	}
	if q.Column.inKey && q.Column.position == 0 {
		return t.seekEach(t.rows, t.Schema.order, nil, q.Values, func(key, value []byte) error {
			return visitIfAsked(Row{t, key, value})
		})
	}
	if ix, ok := t.Schema.indexOn(q.Given.Name, q.Column.Name); ok && q.Given.encoding == encodingString {
		return t.selectByIndex(ix, [][]byte{stringCell(q.GivenValue)}, q.Values, visitIfAsked)
	}
	if ix, ok := t.Schema.indexOn(q.Column.Name); ok {
		return t.selectByIndex(ix, nil, q.Values, visitIfAsked)
	}
	return t.Scan(visitIfAsked)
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

func stringCell(s string) []byte { return append([]byte(s), 0) }

// seekEach visits the entries whose keys start with the given cells and then one of the values.
func (t *Table) seekEach(top *node, order keyOrder, given [][]byte, values []string, visit func(key, value []byte) error) error {
	for _, value := range values {
		if err := t.db.seek(top, order, append(given, stringCell(value)), visit); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) selectByIndex(ix index, given [][]byte, values []string, visit func(Row) error) error {
	top, err := t.indexTree(ix.name)
	if err != nil {
		return err
	}
	primaryKey := make([][]byte, len(ix.primaryKey))
	return t.seekEach(top, ix.order, given, values, func(indexKey, _ []byte) error {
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
