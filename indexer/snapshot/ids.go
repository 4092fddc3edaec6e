package snapshot

import (
	"math/bits"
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
	isOther := func(doc Doc) bool { return string(s.id(doc)) != id }
	if s.ids == nil {
		s.idSeeks += len(s.ready().segments)
		return slices.DeleteFunc(s.Named(analysis.IDTerm(id)), isOther)
	}
	var docs []Doc
	for slot := s.ids.home(xxhash.Sum64String(id)); s.ids[slot] != None; slot = s.ids.next(slot) {
		if !isOther(s.ids[slot]) {
			docs = append(docs, s.ids[slot])
		}
	}
	return docs
}

// idTable is a hash table of versions, by their IDHash. A slot holds a Doc or
// None, and a version whose own slot is taken has the next free one. So
// the versions of one id are met in order.
type idTable []Doc

func (s *Snapshot) newIDTable() idTable {
	slots := 1 << bits.Len(uint(s.docs.Len()*3/2)) // a power of two, with a third or more free
	table := idTable(slices.Repeat([]Doc{None}, slots))
	Each(s.ready().present, func(doc Doc) {
		slot := table.home(s.IDHash(doc))
		for table[slot] != None {
			slot = table.next(slot)
		}
		table[slot] = doc
	})
	return table
}

func (t idTable) home(hash uint64) int { return int(hash & uint64(len(t)-1)) }

func (t idTable) next(slot int) int { return (slot + 1) & (len(t) - 1) }
