package dolt

import (
	"bytes"
	"encoding/binary"
	"slices"
)

var (
	schemaType = messageType{"DSCH", 8}
	columnType = messageType{"Column", 17}
	indexType  = messageType{"Index", 15}
)

// The collations that compare strings as bytes.
const (
	collationUnstated = 0
	collationBin      = 46
	collation0900Bin  = 309
)

// Schema describes the rows of a table. Versions of a table with the same
// schema mostly share one *Schema.
type Schema struct {
	// Columns are those that are stored and that SQL shows.
	Columns []Column

	order   keyOrder
	indexes []index
}

// Column says where and how a row holds one value.
// The zero Column is NULL in every row.
type Column struct {
	Name string

	encoding encoding
	inKey    bool
	position int // In the key or in the value.
}

// index is a secondary index: a tree whose keys are some columns and the primary key.
type index struct {
	name       string
	columns    []string
	order      keyOrder
	primaryKey []int // Where each field of the primary key is in the index's key.
}

// Column gives the named column, or the zero Column.
func (s *Schema) Column(name string) Column {
	for _, c := range s.Columns {
		if c.Name == name {
			return c
		}
	}
	return Column{}
}

// indexOn gives an index whose keys start with the named columns.
func (s *Schema) indexOn(columns ...string) (index, bool) {
	for _, ix := range s.indexes {
		if len(ix.columns) >= len(columns) && slices.Equal(ix.columns[:len(columns)], columns) {
			return ix, true
		}
	}
	return index{}, false
}

func (cs *chunkStore) schema(address Hash) (*Schema, error) {
	if s, ok := cs.schemas.get(address); ok {
		return s, nil
	}
	chunk, err := cs.chunk(address)
	if err != nil {
		return nil, err
	}
	s, err := parseSchema(chunk)
	if err != nil {
		return nil, err
	}
	cs.schemas.put(address, s, 1)
	return s, nil
}

func parseSchema(chunk []byte) (s *Schema, err error) {
	defer catchMalformed(&err)
	m, err := parseMessage(chunk, schemaType)
	if err != nil {
		return nil, err
	}
	collation := m.uint16(4)
	columns, err := m.messages(0, columnType)
	if err != nil {
		return nil, err
	}
	primary, err := m.message(1, indexType)
	if err != nil {
		return nil, err
	}
	indexes, err := m.messages(2, indexType)
	if err != nil {
		return nil, err
	}
	if max(len(columns), len(indexes)) > maxColumns {
		return nil, unsupported("a table of %d columns and %d indexes", len(columns), len(indexes))
	}

	s = &Schema{Columns: make([]Column, 0, len(columns))}
	keyColumns := ordinals(primary, 3)
	for position, ordinal := range keyColumns {
		s.order = append(s.order, orderOf(columns[ordinal], collation))
		if err := s.add(columns[ordinal], Column{encoding: keyEncoding(columns[ordinal]), inKey: true, position: position}); err != nil {
			return nil, err
		}
	}
	position := 0
	for _, ordinal := range ordinals(primary, 4) {
		column := columns[ordinal]
		if virtual := column.bool(12); virtual {
			continue
		}
		if err := s.add(column, Column{encoding: encoding(column.uint8(6)), position: position}); err != nil {
			return nil, err
		}
		position++
	}
	for _, m := range indexes {
		if ix, ok := parseIndex(m, columns, keyColumns, collation); ok {
			s.indexes = append(s.indexes, ix)
		}
	}
	return s, nil
}

const (
	maxColumns      = 1024
	maxIndexColumns = 32
	maxNameSize     = 1024
)

// add names c after the column that m describes, and adds it unless that is hidden.
func (s *Schema) add(m message, c Column) error {
	if hidden := m.bool(10); hidden {
		return nil
	}
	c.Name = name(m)
	if c.encoding == 0 {
		return damaged("column %q has no encoding", c.Name)
	}
	s.Columns = append(s.Columns, c)
	return nil
}

// name gives the name of a column or an index.
func name(m message) string {
	text := m.bytes(0)
	return string(text[:min(len(text), maxNameSize)])
}

// keyEncoding gives a column's encoding within a key, where text is always a plain string.
func keyEncoding(column message) encoding {
	e := encoding(column.uint8(6))
	if e == encodingTextAddress || e == encodingTextAdaptive {
		return encodingString
	}
	return e
}

// orderOf gives the encoding by which a column sorts within a key, given its table's collation.
func orderOf(column message, collation uint16) encoding {
	asBytes := collation == collationUnstated || collation == collationBin || collation == collation0900Bin
	if _, own, stated := bytes.Cut(column.bytes(1), []byte(" COLLATE ")); stated {
		asBytes = bytes.HasSuffix(own, []byte("_bin"))
	}
	e := keyEncoding(column)
	if e == encodingString && !asBytes {
		return orderUnknown
	}
	return e
}

// ordinals reads a list of positions among a schema's columns.
func ordinals(m message, field int) []int {
	vector := m.vector(field, 2)
	list := make([]int, min(len(vector)/2, maxColumns))
	for i := range list {
		list[i] = int(binary.LittleEndian.Uint16(vector[2*i:]))
	}
	return list
}

// parseIndex reports false for an index that does not hold every row's whole value in a known order.
func parseIndex(m message, columns []message, primaryKey []int, collation uint16) (index, bool) {
	shortened := slices.ContainsFunc(ordinals(m, 8), func(length int) bool { return length > 0 })
	spatial := m.bool(9)
	fullText := m.bool(10)
	vector := m.bool(12)
	partial := m.has(14)
	keyColumns := ordinals(m, 3)
	if shortened || spatial || fullText || vector || partial || len(keyColumns) > maxIndexColumns {
		return index{}, false
	}
	ix := index{name: name(m)}
	for _, ordinal := range keyColumns {
		ix.columns = append(ix.columns, name(columns[ordinal]))
		ix.order = append(ix.order, orderOf(columns[ordinal], collation))
	}
	for _, ordinal := range primaryKey {
		ix.primaryKey = append(ix.primaryKey, slices.Index(keyColumns, ordinal))
	}
	return ix, ix.order.known() && !slices.Contains(ix.primaryKey, -1)
}
