package snapshot

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/analysis"
)

// rowsPerSeek is how many versions an idTable takes in while one segment is searched for an id.
const rowsPerSeek = 8

// Versions returns the versions that have exactly this id. It searches the
// segments until that has cost as much as a table of all ids does, and then makes one.
func (s *Snapshot) Versions(id string) []Doc {
	if s.ids == nil && s.idSeeks*rowsPerSeek > s.docs.Len() {
		s.ids = s.newIDTable()
	}
	var docs []Doc
	if s.ids == nil {
		s.idSeeks += len(s.ready().segments)
		docs = s.Named(analysis.IDTerm(id))
	} else {
		docs = s.ids.candidates(xxhash.Sum64String(id))
	}
	return slices.DeleteFunc(docs, func(doc Doc) bool { return string(s.id(doc)) != id })
}

// idTable is a hash table of versions, by their IDHash. A slot holds a Doc or
// None, and a version whose own slot is taken has the next free one.
type idTable []Doc

func (s *Snapshot) newIDTable() idTable {
	table := idTable(slices.Repeat([]Doc{None}, 2*s.docs.Len()+1))
	Each(s.ready().present, func(doc Doc) {
		slot := table.home(s.IDHash(doc))
		for table[slot] != None {
			slot = table.next(slot)
		}
		table[slot] = doc
	})
	return table
}

// candidates returns the versions whose id may have this hash. Those of one id are in order.
func (t idTable) candidates(hash uint64) (docs []Doc) {
	for slot := t.home(hash); t[slot] != None; slot = t.next(slot) {
		docs = append(docs, t[slot])
	}
	return docs
}

func (t idTable) home(hash uint64) int { return int(hash % uint64(len(t))) }

func (t idTable) next(slot int) int { return (slot + 1) % len(t) }
