package dolt

import (
	"fmt"
	"slices"
)

var rootValueType = messageType{"RTVL", 5}

// featureVersion is the last that we know. Dolt raises it to lock out older readers.
const featureVersion = 7

// Root is a root value: the tables at one commit or in one working set.
type Root struct {
	db     *DB
	tables []namedAddress
}

type namedAddress struct {
	name    []byte
	address Hash
}

// Root reads a root value. That of the zero Hash has no tables.
func (db *DB) Root(address Hash) (*Root, error) {
	if address.IsZero() {
		return &Root{db: db}, nil
	}
	tables, err := db.medium.tablesOf(address)
	return &Root{db, tables}, err
}

func (cs *chunkStore) tablesOf(root Hash) ([]namedAddress, error) {
	chunk, err := cs.lookUp(root)
	if err != nil {
		return nil, err
	}
	tables, err := parseRootValue(chunk)
	if err != nil {
		return nil, err
	}
	return cs.namedAddresses(tables)
}

func parseRootValue(chunk []byte) (tables *node, err error) {
	defer catchMalformed(&err)
	m, err := parseMessage(chunk, rootValueType)
	if err != nil {
		return nil, err
	}
	if version := m.int64(0); version > featureVersion {
		return nil, unsupported("feature version %d", version)
	}
	return parseAddressMap(m.bytes(1))
}

func (cs *chunkStore) namedAddresses(top *node) ([]namedAddress, error) {
	list := make([]namedAddress, 0, top.keys.len())
	err := cs.eachAddress(top, func(name []byte, address Hash) {
		list = append(list, namedAddress{name, address})
	})
	return list, err
}

func addressNamed(list []namedAddress, name string) (Hash, bool) {
	i := slices.IndexFunc(list, func(entry namedAddress) bool { return string(entry.name) == name })
	if i < 0 {
		return Hash{}, false
	}
	return list[i].address, true
}

// TableNames lists the tables.
func (r *Root) TableNames() []string {
	names := make([]string, len(r.tables))
	for i, table := range r.tables {
		names[i] = string(table.name)
	}
	return names
}

// TableAddress gives the hash of a table's schema and content, or zero if there is no such table.
func (r *Root) TableAddress(name string) Hash {
	address, _ := addressNamed(r.tables, name)
	return address
}

// Table reads a table. One that does not exist has no columns and no rows.
func (r *Root) Table(name string) (*Table, error) {
	table, err := r.db.Table(r.TableAddress(name))
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", name, err)
	}
	return table, nil
}
