package dolt

import "bytes"

// diff reads only the nodes that differ. If the keys sort in an order that we do
// not know, it may also visit rows near those that changed.
func (t *treeRows) diff(other rows, removed, added rowVisitor) error {
	to := other.(*treeRows)
	fromLeaves := t.store.frontier(t.top)
	toLeaves := to.store.frontier(to.top)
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
	step := func(visit rowVisitor, c *cursor, changed bool) error {
		if changed {
			if err := visit(c.key(), c.value()); err != nil {
				return err
			}
		}
		return c.advance()
	}
	for before.leaf != nil || after.leaf != nil {
		comparison, err := compareCursors(to.schema.order, before, after)
		if err != nil {
			return err
		}
		changed := comparison != 0 || !bytes.Equal(before.value(), after.value())
		if comparison <= 0 {
			if err := step(removed, before, changed); err != nil {
				return err
			}
		}
		if comparison >= 0 {
			if err := step(added, after, changed); err != nil {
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
