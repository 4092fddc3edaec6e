package snapshot

import (
	"path/filepath"

	"bd-explore/internal/record"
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

func (r *manifest) sets() [4]*Docs {
	return [...]*Docs{&r.docs, &r.tombstones, &r.memories, &r.unexported}
}

func (r *manifest) encode() []byte {
	var w wire.Writer
	for _, set := range r.sets() {
		w.Bytes(set.Encode())
	}
	w.Int(r.words)
	w.Texts(r.warnings)
	w.Text(r.unreadable)
	return w
}

func decodeManifest(data []byte) (*manifest, error) {
	in := wire.NewReader(data)
	r := &manifest{}
	for _, set := range r.sets() {
		docs, err := decodeDocs(in.Bytes())
		if err != nil {
			return nil, err
		}
		*set = docs
	}
	r.words = in.Int()
	r.warnings = in.Texts()
	r.unreadable = in.Text()
	return r, in.Err()
}

// newManifest makes the manifest of the given versions.
func (ix *Index) newManifest(docs Docs) *manifest {
	var tombstones, memories, unexported []Doc
	words := 0
	rows := cursor{segments: ix.segments}
	for doc := range docs.All() {
		seg, row := rows.at(doc)
		shape := seg.shape(row)
		if shape.Kind() == record.Memory {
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
	}
}

func manifestName(key string) string { return filepath.Join(manifestsName, key+manifestSuffix) }

// readManifest returns the manifest of key, or nil.
func (ix *Index) readManifest(key string) *manifest {
	r, err := decodeManifest(ix.readNumbered(manifestName(key)))
	if err != nil {
		return nil
	}
	return r
}

func (ix *Index) writeManifest(key string, r *manifest) error {
	return ix.writeNumbered(manifestName(key), r.docs.span(), r.encode())
}
