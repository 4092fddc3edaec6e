package snapshot

import "github.com/bits-and-blooms/bitset"

// Set is a set of Docs that is quick to test and to combine.
type Set = bitset.BitSet

// Snapshot is a set of versions: as a rule, those of one export.
type Snapshot struct {
	key string
	*manifest
	table
	// segments, those that hold one of the versions, and present are set
	// by ready. Many snapshots are only compared, and need neither.
	segments []*segment
	present  *Set
	// term is a buffer.
	term []byte
	// byTitleHash is nil until there have been maxSearches for a title.
	byTitleHash   map[uint32][]Doc
	titleSearches int
}

func (ix *Index) newSnapshot(key string, m *manifest) *Snapshot {
	return &Snapshot{key: key, manifest: m, table: table{rows: cursor{segments: ix.segments}}}
}

// Snapshot returns the snapshot of key, or nil if the index has none.
func (ix *Index) Snapshot(key string) *Snapshot {
	s := ix.snapshots[key]
	if s == nil {
		m := ix.readManifest(key)
		if m == nil {
			return nil
		}
		s = ix.newSnapshot(key, m)
		ix.snapshots[key] = s
	}
	return s
}

// MustSnapshot returns a snapshot that was there a moment ago. If another
// process has removed it since, Use starts again.
func (ix *Index) MustSnapshot(key string) *Snapshot {
	s := ix.Snapshot(key)
	if s == nil {
		panic(outdated("a snapshot was removed while in use"))
	}
	return s
}

// Compose returns a snapshot of the given versions, which may include several
// of one bead. It has no key and is not stored.
func (ix *Index) Compose(docs Docs, warnings []string) *Snapshot {
	return ix.newSnapshot("", ix.segments.manifest(docs, warnings))
}

func (s *Snapshot) ready() *Snapshot {
	if s.present != nil {
		return s
	}
	for _, seg := range s.rows.segments {
		if s.docs.touches(seg) {
			s.segments = append(s.segments, seg.checked())
		}
	}
	s.present = s.docs.dense()
	return s
}

// Key is the key that the snapshot is stored under.
func (s *Snapshot) Key() string { return s.key }

// All returns a new set of all versions, tombstones included.
func (s *Snapshot) All() *Set { return s.ready().present.Clone() }

// Each calls visit with each Doc in set.
func Each(set *Set, visit func(Doc)) {
	for i, ok := set.NextSet(0); ok; i, ok = set.NextSet(i + 1) {
		visit(Doc(i))
	}
}

func listOf(set *Set) []Doc {
	list := make([]Doc, 0, set.Count())
	Each(set, func(doc Doc) { list = append(list, doc) })
	return list
}
