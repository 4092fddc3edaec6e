package dolt

import (
	"bytes"
	"slices"
)

// Diff visits each row that only one of two versions of a table has, so both
// the old and the new form of a row that changed. It reads only the nodes that
// differ. If the columns differ, no row is in both. If the keys sort in an order
// that we do not know, it may also visit rows near those that changed.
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
