package doltbeads

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bd-explore/internal/dolt"
)

// state is bd's tables at one root value. Each is read when it is first needed.
type state struct {
	*Reader
	root *dolt.Root
}

func (r *Reader) state(address dolt.Hash) (*state, error) {
	root, err := remembered(r.roots, address, func() (*dolt.Root, error) { return r.db.Root(address) })
	return &state{r, root}, err
}

func (r *Reader) states(from, to dolt.Hash) (before, after *state, err error) {
	if before, err = r.state(from); err != nil {
		return nil, nil, err
	}
	after, err = r.state(to)
	return before, after, err
}

// remembered gives the value of a key in one of a Reader's maps, which it keeps small.
func remembered[K comparable, V any](known map[K]V, key K, find func() (V, error)) (V, error) {
	const most = 256
	value, ok := known[key]
	if ok {
		return value, nil
	}
	value, err := find()
	if err != nil {
		return value, err
	}
	if len(known) >= most {
		clear(known)
	}
	known[key] = value
	return value, nil
}

// address gives the address of a table, or zero if bd takes it for empty.
func (s *state) address(sh *shape) (dolt.Hash, error) {
	if sh == wisps.edges {
		// With no wisps, bd does not count what edges they may have left behind.
		beads, err := s.root.Table(wisps.beads.table)
		if err != nil || beads.IsEmpty() {
			return dolt.Hash{}, err
		}
	}
	if sh == config {
		// Memories may move. That is no reason to refuse the beads.
		if lacking, err := s.lacking(config); lacking != "" || err != nil {
			return dolt.Hash{}, err
		}
	}
	return s.root.TableAddress(sh.table), nil
}

func (s *state) table(sh *shape) (*dolt.Table, error) {
	address, err := s.address(sh)
	if err != nil {
		return nil, err
	}
	return s.db.Table(address)
}

// selection is some ids or all of them.
type selection struct {
	all bool
	ids []string // Sorted.
	// blocksOnly narrows ids, in a table of edges, to the edges that block.
	blocksOnly bool
}

func selectionOf(ids map[string]bool) selection {
	return selection{ids: slices.Sorted(maps.Keys(ids))}
}

// rows visits the rows of a table that have a selected id in the given field.
func (s *state) rows(sh *shape, field int, chosen selection, visit func(dolt.Row, *layout) error) error {
	if !chosen.all && len(chosen.ids) == 0 {
		return nil
	}
	table, err := s.table(sh)
	if err != nil || table.IsEmpty() {
		return err
	}
	l := s.layout(sh, table.Schema)
	visitRow := func(row dolt.Row) error { return visit(row, l) }
	if chosen.all {
		return table.Scan(visitRow)
	}
	query := dolt.Query{Column: l.columns[field], Values: chosen.ids}
	if chosen.blocksOnly {
		query.Given = l.columns[edgeType]
		query.GivenValue = blocksType
	}
	return table.Select(query, visitRow)
}

// read is like rows, but gives each row's fields, in a slice that it uses again.
func (s *state) read(sh *shape, field int, chosen selection, visit func([]dolt.Value) error) error {
	values := make([]dolt.Value, len(sh.fields))
	return s.rows(sh, field, chosen, func(row dolt.Row, l *layout) error {
		if err := l.values(row, values); err != nil {
			return err
		}
		return visit(values)
	})
}

// idsIn gives the selected ids that a table of beads has.
func (s *state) idsIn(beads *shape, chosen selection) ([]string, error) {
	var ids []string
	err := s.rows(beads, beadID, chosen, func(row dolt.Row, l *layout) error {
		id, err := l.value(row, beadID)
		ids = append(ids, string(id.Bytes))
		return err
	})
	slices.Sort(ids)
	return ids, err
}

// diff visits the rows of a table that only one of two states has.
func diff(before, after *state, sh *shape, visit func(dolt.Row, *layout) error) error {
	from, err := before.address(sh)
	if err != nil {
		return err
	}
	to, err := after.address(sh)
	if err != nil || from == to {
		return err
	}
	fromTable, err := before.db.Table(from)
	if err != nil {
		return err
	}
	toTable, err := after.db.Table(to)
	if err != nil {
		return err
	}
	return dolt.Diff(fromTable, toTable, func(row dolt.Row) error {
		return visit(row, after.layout(sh, row.Table.Schema))
	})
}

// layout says where one schema has the fields of a shape.
type layout struct {
	shape   *shape
	columns []dolt.Column // By field.
	// unknown holds the columns whose name or type we do not know.
	unknown []dolt.Column
	// lacking names something that the shape needs and the schema has not, or is "".
	lacking string
}

type layoutKey struct {
	shape  *shape
	schema *dolt.Schema
}

func (r *Reader) layout(sh *shape, schema *dolt.Schema) *layout {
	l, _ := remembered(r.layouts, layoutKey{sh, schema}, func() (*layout, error) { return newLayout(sh, schema), nil })
	return l
}

func newLayout(sh *shape, schema *dolt.Schema) *layout {
	l := &layout{shape: sh, columns: make([]dolt.Column, len(sh.fields))}
	for _, column := range schema.Columns {
		i := slices.IndexFunc(sh.fields, func(f field) bool { return f.column == column.Name })
		if i >= 0 && sh.fields[i].format.accepts(column.Kind()) {
			l.columns[i] = column
		} else if !slices.Contains(sh.ignored, column.Name) {
			l.unknown = append(l.unknown, column)
		}
	}
	l.lacking = l.findLacking()
	return l
}

func (l *layout) value(row dolt.Row, field int) (dolt.Value, error) {
	value, err := row.Value(l.columns[field])
	if err != nil {
		return dolt.Value{}, fmt.Errorf("table %s: %w", l.shape.table, err)
	}
	return value, nil
}

// values fills in all the fields of a row.
func (l *layout) values(row dolt.Row, values []dolt.Value) (err error) {
	for field := range values {
		if values[field], err = l.value(row, field); err != nil {
			return err
		}
	}
	return nil
}

func (l *layout) findLacking() string {
	has := func(name string) bool {
		return slices.ContainsFunc(l.columns, func(c dolt.Column) bool { return c.Name == name })
	}
	for _, need := range l.shape.needs {
		if !slices.ContainsFunc(strings.Split(need, " or "), has) {
			return l.shape.table + "." + need
		}
	}
	return ""
}
