package dolt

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
