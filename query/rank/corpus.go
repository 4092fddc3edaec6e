package rank

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

// corpus is the part of a snapshot's text that a question is matched against.
type corpus struct {
	snap *snapshot.Snapshot
	// beadFields are the fields to match in a bead, and memoryFields those in a memory.
	beadFields, memoryFields record.Fields
}

func newCorpus(snap *snapshot.Snapshot, q Query) corpus {
	return corpus{snap: snap, beadFields: q.Fields, memoryFields: q.Fields | q.MemoryFields}
}

// fields returns those to match in a memory, or in any other bead.
func (c corpus) fields(memory bool) record.Fields {
	if memory {
		return c.memoryFields
	}
	return c.beadFields
}

// postings lists the versions that have term.
func (c corpus) postings(term string) []snapshot.Posting {
	all := c.snap.Postings(term, c.memoryFields)
	if c.memoryFields == c.beadFields {
		return all
	}
	kept := all[:0]
	for _, p := range all {
		p.Fields &= c.fields(p.Shape.Memory())
		if p.Fields != 0 {
			kept = append(kept, p)
		}
	}
	return kept
}

// anyText reports whether a text of b passes test.
func (c corpus) anyText(b *bead.Bead, test func(text string) bool) bool {
	return b.Record().AnyText(c.fields(b.IsMemory()), test)
}
