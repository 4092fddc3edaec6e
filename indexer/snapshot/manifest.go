package snapshot

import (
	"path/filepath"

	"bd-explore/internal/wire"
)

// manifest lists the segments of a generation. They number the versions from
// zero without a gap.
type manifest struct {
	generation string
	segments   []*segment
	// tidied is the number of versions after the first build or the last Tidy.
	tidied Doc
}

// count is the number of versions.
func (m *manifest) count() Doc { return countVersions(m.segments) }

func countVersions(segments []*segment) Doc {
	if len(segments) == 0 {
		return 0
	}
	return segments[len(segments)-1].end()
}

func (m *manifest) encode() []byte {
	var w wire.Writer
	w.Text(m.generation)
	w.Uint(uint64(m.tidied))
	w.Int(len(m.segments))
	for _, s := range m.segments {
		w.Text(filepath.Base(s.path))
		w.Uint(uint64(s.count))
		w.Int(s.size)
		w.Uint(uint64(s.sum))
		w.Text(s.stamp)
		w.Uint(s.weight)
	}
	return w
}

// decodeManifest reads the manifest of the index in dir. If data is none, the
// result is an empty new generation.
func decodeManifest(dir string, data []byte) manifest {
	r := wire.NewReader(data)
	m := manifest{generation: r.Text(), tidied: Doc(r.Uint())}
	for range r.Len() {
		m.segments = append(m.segments, &segment{
			path: filepath.Join(dir, m.generation, r.Text()),
			base: m.count(), count: Doc(r.Uint()), size: r.Int(), sum: uint32(r.Uint()), stamp: r.Text(), weight: r.Uint(),
		})
	}
	if r.Err() != nil {
		return manifest{generation: newGeneration()}
	}
	return m
}
