package snapshot

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/bits-and-blooms/bitset"
	"github.com/cespare/xxhash/v2"

	"bd-explore/internal/bead"
)

// Set is a set of Docs that is quick to test and to combine.
type Set = bitset.BitSet

// Snapshot is a set of versions: as a rule, those of one export.
type Snapshot struct {
	key string
	*manifest
	// rows finds versions among all the segments of the index.
	rows cursor
	// segments, those that hold one of the versions, and present are set
	// by ready. Many snapshots are only compared, and need neither.
	segments []*segment
	present  *Set
	// reader and term are buffers.
	reader reader
	term   []byte
}

func (ix *Index) newSnapshot(key string, r *manifest) *Snapshot {
	return &Snapshot{key: key, manifest: r, rows: cursor{segments: ix.segments}}
}

// Snapshot returns the snapshot of key, or nil if the index has none.
func (ix *Index) Snapshot(key string) *Snapshot {
	s := ix.snapshots[key]
	if s == nil {
		r := ix.readManifest(key)
		if r == nil {
			return nil
		}
		s = ix.newSnapshot(key, r)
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
	r := ix.newManifest(docs)
	r.warnings = warnings
	return ix.newSnapshot("", r)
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

// Warnings lists what was wrong with lines of the export.
func (s *Snapshot) Warnings() []string { return s.warnings }

// Unreadable says why no line of the export is a bead, or is "".
func (s *Snapshot) Unreadable() string { return s.unreadable }

// Docs returns all versions, tombstones included.
func (s *Snapshot) Docs() Docs { return s.docs }

// Memories returns the versions that are memories.
func (s *Snapshot) Memories() Docs { return s.memories }

// Unexported returns the versions that a plain bd export leaves out.
func (s *Snapshot) Unexported() Docs { return s.unexported }

// Size counts the records, without tombstones.
func (s *Snapshot) Size() int { return s.docs.Len() - s.tombstones.Len() }

// Words sums the Shape.Words of the versions that are not tombstones.
func (s *Snapshot) Words() int { return s.words }

// Span is more than any Doc of the snapshot.
func (s *Snapshot) Span() int { return int(s.docs.span()) }

// NewSet returns an empty set with room for the snapshot's versions.
func (s *Snapshot) NewSet() *Set { return bitset.New(uint(s.docs.span())) }

// All returns a new set of all versions, tombstones included.
func (s *Snapshot) All() *Set { return s.ready().present.Clone() }

// Tombstones returns a new set of the versions that are tombstones.
func (s *Snapshot) Tombstones() *Set { return s.tombstones.dense() }

// Each calls visit with each Doc in set.
func Each(set *Set, visit func(Doc)) {
	for i, ok := set.NextSet(0); ok; i, ok = set.NextSet(i + 1) {
		visit(Doc(i))
	}
}

// ID returns a version's id.
func (s *Snapshot) ID(doc Doc) string { return string(s.id(doc)) }

func (s *Snapshot) id(doc Doc) []byte {
	seg, row := s.rows.at(doc)
	return seg.value(colIDs, row)
}

// IDHash is equal for the versions of one bead.
func (s *Snapshot) IDHash(doc Doc) uint64 { return xxhash.Sum64(s.id(doc)) }

// CompareIDs orders two versions by their ids.
func (s *Snapshot) CompareIDs(a, b Doc) int { return bytes.Compare(s.id(a), s.id(b)) }

// CompareBeads orders versions of two beads by their ids and then, in a Joint, by their parts.
func (s *Snapshot) CompareBeads(a, b Doc) int { return cmp.Or(s.CompareIDs(a, b), cmp.Compare(a, b)) }

// Shape returns a version's shape.
func (s *Snapshot) Shape(doc Doc) Shape {
	seg, row := s.rows.at(doc)
	return seg.shape(row)
}

// Card returns a version's card. Its times are in UTC.
func (s *Snapshot) Card(doc Doc) *bead.Card {
	seg, row := s.rows.at(doc)
	return seg.card(row)
}

// Cards is Card for many versions, which share their memory.
func (s *Snapshot) Cards(docs []Doc) []*bead.Card {
	size := 0
	for _, doc := range docs {
		seg, row := s.rows.at(doc)
		size += seg.cardSize(row)
	}
	var texts strings.Builder
	texts.Grow(size)
	values := make([]bead.Card, len(docs))
	cards := make([]*bead.Card, len(docs))
	for i, doc := range docs {
		seg, row := s.rows.at(doc)
		cards[i] = &values[i]
		seg.readCard(row, cards[i], &texts)
	}
	return cards
}

// Line returns a copy of the version's line as it was read.
func (s *Snapshot) Line(doc Doc) []byte {
	seg, row := s.rows.at(doc)
	return seg.line(row, nil)
}

// Digest returns the version's bead.Digest, or the origin that AddRecord was given.
func (s *Snapshot) Digest(doc Doc) uint64 { return s.number(colDigest, doc) }

// TextDigest returns the version's record.Record.Digest.
func (s *Snapshot) TextDigest(doc Doc) uint64 { return s.number(colTextDigest, doc) }

func (s *Snapshot) number(column section, doc Doc) uint64 {
	seg, row := s.rows.at(doc)
	return seg.number(column, row)
}

// Created returns when the bead was created, or the zero time.
func (s *Snapshot) Created(doc Doc) time.Time { return s.instant(colCreated, doc) }

// Updated returns when the bead was last updated, else created, or the zero time.
func (s *Snapshot) Updated(doc Doc) time.Time {
	return cmp.Or(s.instant(colUpdated, doc), s.instant(colCreated, doc))
}

// Closed returns when the bead was closed, or the zero time.
func (s *Snapshot) Closed(doc Doc) time.Time { return s.instant(colClosed, doc) }

func (s *Snapshot) instant(column section, doc Doc) time.Time {
	seg, row := s.rows.at(doc)
	return seg.instant(column, row)
}
