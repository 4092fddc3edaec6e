package snapshot

import (
	"cmp"
	"iter"
	"slices"
)

// None stands for the version of a bead that is absent.
const None = ^Doc(0)

// Difference is a bead that is not the same in two snapshots.
type Difference struct {
	ID string
	// Old and New are its versions; one may be None.
	Old, New Doc
}

// Compare lists, by id, the beads that really differ between two snapshots of
// one index. Noise is no difference and a tombstone is an absence. Its cost
// follows the number of lines that differ.
func Compare(from, to *Snapshot) []Difference {
	only := func(a, b *Snapshot) iter.Seq[Doc] { return a.docs.Without(b.docs).Without(a.tombstones).All() }
	gone := map[uint64]Doc{}
	for doc := range only(from, to) {
		gone[from.IDHash(doc)] = doc
	}
	var differences []Difference
	for doc := range only(to, from) {
		key := to.IDHash(doc)
		old, existed := gone[key]
		delete(gone, key)
		if !existed {
			old = None
		} else if from.Digest(old) == to.Digest(doc) {
			continue
		}
		differences = append(differences, Difference{to.ID(doc), old, doc})
	}
	for _, old := range gone {
		differences = append(differences, Difference{from.ID(old), old, None})
	}
	slices.SortFunc(differences, func(a, b Difference) int { return cmp.Compare(a.ID, b.ID) })
	return differences
}
