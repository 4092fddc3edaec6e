package snapshot

import (
	"path/filepath"

	"github.com/bits-and-blooms/bitset"

	"bd-explore/internal/wire"
)

// manifest is a snapshot as it is stored.
type manifest struct {
	docs Docs
	// These are subsets of docs.
	tombstones, memories, unexported Docs
	// words counts those in all versions but the tombstones.
	words    int
	warnings []string
	// unreadable says why an export that has lines has no bead.
	unreadable string
}

// Warnings lists what was wrong with lines of the export.
func (m *manifest) Warnings() []string { return m.warnings }

// Unreadable says why no line of the export is a bead, or is "".
func (m *manifest) Unreadable() string { return m.unreadable }

// Docs returns all versions, tombstones included.
func (m *manifest) Docs() Docs { return m.docs }

// Memories returns the versions that are memories.
func (m *manifest) Memories() Docs { return m.memories }

// Unexported returns the versions that a plain bd export leaves out.
func (m *manifest) Unexported() Docs { return m.unexported }

// Size counts the records, without tombstones.
func (m *manifest) Size() int { return m.docs.Len() - m.tombstones.Len() }

// Words sums the Shape.Words of the versions that are not tombstones.
func (m *manifest) Words() int { return m.words }

// Span is more than any Doc of the snapshot.
func (m *manifest) Span() int { return int(m.docs.span()) }

// NewSet returns an empty set with room for the snapshot's versions.
func (m *manifest) NewSet() *Set { return bitset.New(uint(m.docs.span())) }

// Tombstones returns a new set of the versions that are tombstones.
func (m *manifest) Tombstones() *Set { return m.tombstones.dense() }

func (m *manifest) sets() [4]*Docs {
	return [...]*Docs{&m.docs, &m.tombstones, &m.memories, &m.unexported}
}

func (m *manifest) encode() []byte {
	var w wire.Writer
	for _, set := range m.sets() {
		w.Bytes(set.Encode())
	}
	w.Int(m.words)
	w.Texts(m.warnings)
	w.Text(m.unreadable)
	return w
}

func decodeManifest(data []byte) (*manifest, error) {
	in := wire.NewReader(data)
	m := &manifest{}
	for _, set := range m.sets() {
		docs, err := decodeDocs(in.Bytes())
		if err != nil {
			return nil, err
		}
		*set = docs
	}
	m.words = in.Int()
	m.warnings = in.Texts()
	m.unreadable = in.Text()
	return m, in.Err()
}

// manifest makes that of the given versions.
func (l segmentList) manifest(docs Docs, warnings []string) *manifest {
	var tombstones, memories, unexported []Doc
	words := 0
	rows := cursor{segments: l}
	for doc := range docs.All() {
		seg, row := rows.at(doc)
		shape := seg.shape(row)
		if shape.Memory() {
			memories = append(memories, doc)
		}
		if shape.Unexported() {
			unexported = append(unexported, doc)
		}
		if shape.Tombstone() {
			tombstones = append(tombstones, doc)
		} else {
			words += shape.Words()
		}
	}
	return &manifest{
		docs:       docs,
		tombstones: DocsOf(tombstones...),
		memories:   DocsOf(memories...),
		unexported: DocsOf(unexported...),
		words:      words,
		warnings:   warnings,
	}
}

func manifestName(key string) string { return filepath.Join(manifestsName, key+manifestSuffix) }

// readManifest returns the manifest of key, or nil.
func (ix *Index) readManifest(key string) *manifest {
	m, err := decodeManifest(ix.readNumbered(manifestName(key)))
	if err != nil {
		return nil
	}
	return m
}

func (ix *Index) writeManifest(key string, m *manifest) error {
	return ix.writeNumbered(manifestName(key), m.docs.span(), m.encode())
}
