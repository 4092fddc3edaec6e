package dolt

import (
	"errors"
	"slices"
	"testing"
)

// expectKnown fails on an error that is none of this package's.
func expectKnown(t *testing.T, err error) {
	t.Helper()
	if err != nil && !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrUnsupported) && !errors.Is(err, ErrNotFound) {
		t.Error(err)
	}
}

func FuzzManifest(f *testing.F) {
	hash := ":" + hashOf(nil).String()
	f.Add("5:__DOLT__" + hash + hash + hash + hash + ":1")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := parseManifest(text)
		expectKnown(t, err)
	})
}

// FuzzChunkFiles reads its input as each kind of file.
func FuzzChunkFiles(f *testing.F) {
	chunks := numberedChunks(0, 40)
	records := slices.Concat(chunkRecord(chunks[0]), rootRecord(hashOf(chunks[0])))
	f.Add(records)
	f.Add(buildTableFile(chunks[:3]...))
	f.Add(buildArchive(1, chunks...))
	f.Add(buildArchive(3, chunks...))
	f.Fuzz(func(t *testing.T, data []byte) {
		sources := []func(Hash) ([]byte, error){
			(&chunkFile{file: fileOf(data)}).chunk,
			(&chunkFile{file: fileOf(data), isArchive: true}).chunk,
		}
		j, err := openJournal(fileOf(data), "")
		expectKnown(t, err)
		if err == nil {
			sources = append(sources, j.chunk)
		}
		for _, find := range sources {
			for _, chunk := range chunks[:4] {
				_, err := find(hashOf(chunk))
				expectKnown(t, err)
			}
		}
	})
}

// FuzzMessages reads its input as each kind of message, with the fixture's chunks around it.
// It skips the check of the address, as a store that someone else wrote would pass that.
func FuzzMessages(f *testing.F) {
	db := openFixture(f)
	head := must(db.Branch("main"))
	present := must(db.WorkingRoot("main"))
	address := must(db.Root(present)).TableAddress("dependencies")
	edgeTable := must(db.Table(address))
	edges := edgeTable.rows.(*treeRows)
	cs := edges.store
	_, schema, _ := parseTable(must(cs.chunk(address)))
	for _, seed := range []Hash{cs.journal.root(), head, present, address, schema, edges.top.address(0)} {
		f.Add(must(cs.chunk(seed)))
	}
	f.Add(buildMessage("BLOB", fields{0: []byte("text")}))

	f.Fuzz(func(t *testing.T, chunk []byte) {
		readRow := func(row Row) error {
			for _, column := range row.Table.Schema.Columns {
				_, err := row.Value(column)
				expectKnown(t, err)
			}
			return nil
		}
		readTable := func(tree treeRows) {
			tree.store = cs
			tree.count = 1000
			table := &Table{tree.schema, &tree}
			expectKnown(t, Diff(edgeTable, table, readRow))
			for _, column := range table.Schema.Columns {
				expectKnown(t, table.Select(Query{column, []string{"t-10"}, table.Schema.Column("type"), "blocks"}, readRow))
			}
		}

		_, err := parseCommit(Hash{}, chunk)
		expectKnown(t, err)
		for _, parse := range []func([]byte) (*node, error){parseStoreRoot, parseRootValue} {
			top, err := parse(chunk)
			if err == nil {
				_, err = cs.namedAddresses(top)
			}
			expectKnown(t, err)
		}
		if schema, err := parseSchema(chunk); err == nil {
			readTable(treeRows{schema: schema, top: edges.top, indexes: edges.indexes})
		}
		if table, _, err := parseTable(chunk); err == nil {
			readTable(treeRows{schema: edges.schema, top: table.top, indexes: table.indexes})
		}
		if n, err := parseNode(chunk); err == nil && n.kind == rowNodeType {
			readTable(treeRows{schema: edges.schema, top: n, indexes: edges.indexes})
		} else if err == nil {
			_, err := cs.appendBlob(nil, n)
			expectKnown(t, err)
		}
	})
}
