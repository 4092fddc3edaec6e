package dolt

var tableType = messageType{"DTBL", 7}

// treeRows is a table's rows in a chunk store.
type treeRows struct {
	store   *chunkStore
	schema  *Schema
	top     *node
	count   int
	indexes *node // An address map.
}

func (cs *chunkStore) table(address Hash) (*Table, error) {
	chunk, err := cs.chunk(address)
	if err != nil {
		return nil, err
	}
	t, schema, err := parseTable(chunk)
	if err != nil {
		return nil, err
	}
	t.store = cs
	t.schema, err = cs.schema(schema)
	return &Table{t.schema, t}, err
}

func parseTable(chunk []byte) (t *treeRows, schema Hash, err error) {
	defer catchMalformed(&err)
	m, err := parseMessage(chunk, tableType)
	if err != nil {
		return nil, Hash{}, err
	}
	t = &treeRows{}
	if t.top, err = parseNodeOfKind(m.bytes(1), rowNodeType); err != nil {
		return nil, Hash{}, err
	}
	if t.indexes, err = parseAddressMap(m.bytes(2)); err != nil {
		return nil, Hash{}, err
	}
	top, err := parseMessage(m.bytes(1), rowNodeType)
	if err != nil {
		return nil, Hash{}, err
	}
	t.count = int(top.int64(9))
	schema, err = m.hash(0)
	return t, schema, err
}

func (t *treeRows) isEmpty() bool { return t.top.keys.len() == 0 }

func (t *treeRows) scan(visit rowVisitor) error {
	return t.store.eachEntry(t.top, func(c *cursor) error { return visit(c.key(), c.value()) })
}

// rowsPerSeek is about how many rows a scan reads in the time of one seek.
const rowsPerSeek = 16

// find seeks each of the values, if they are few, in the primary key or an index
// that starts with Column, or with Given and Column.
func (t *treeRows) find(q Query, visit rowVisitor) error {
	if q.Column.encoding != encodingString || len(q.Values)*rowsPerSeek >= t.count || !t.schema.order.known() {
		return t.scan(visit)
	}
	if q.Column.inKey && q.Column.position == 0 {
		return t.seekEach(t.top, t.schema.order, nil, q.Values, visit)
	}
	if ix, ok := t.schema.indexOn(q.Given.Name, q.Column.Name); ok && q.Given.encoding == encodingString {
		return t.selectByIndex(ix, [][]byte{stringCell(q.GivenValue)}, q.Values, visit)
	}
	if ix, ok := t.schema.indexOn(q.Column.Name); ok {
		return t.selectByIndex(ix, nil, q.Values, visit)
	}
	return t.scan(visit)
}

func stringCell(s string) []byte { return append([]byte(s), 0) }

// seekEach visits the entries whose keys start with the given cells and then one of the values.
func (t *treeRows) seekEach(top *node, order keyOrder, given [][]byte, values []string, visit rowVisitor) error {
	for _, value := range values {
		if err := t.store.seek(top, order, append(given, stringCell(value)), visit); err != nil {
			return err
		}
	}
	return nil
}

func (t *treeRows) selectByIndex(ix index, given [][]byte, values []string, visit rowVisitor) error {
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
		err := t.store.seek(t.top, t.schema.order, primaryKey, func(key, value []byte) error {
			found = true
			return visit(key, value)
		})
		if err == nil && !found {
			return damaged("index %q lists a row that its table lacks", ix.name)
		}
		return err
	})
}

func (t *treeRows) indexTree(name string) (*node, error) {
	indexes, err := t.store.namedAddresses(t.indexes)
	if err != nil {
		return nil, err
	}
	address, ok := addressNamed(indexes, name)
	if !ok {
		return nil, damaged("index %q is missing", name)
	}
	top, err := t.store.node(address)
	if err == nil && top.kind != rowNodeType {
		return nil, unsupported("index %q is made of %s nodes", name, top.kind.id)
	}
	return top, err
}
