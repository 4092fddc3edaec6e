package snapshot

import (
	"io/fs"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"
)

const (
	// maxSmallSegments is how many small segments may trail the others. Each one
	// costs a query some tens of microseconds.
	maxSmallSegments = 6
	// recentSnapshots is how many snapshots stay although no one asks to keep them.
	recentSnapshots = 8
	// slack is the waste, in versions, that is never worth a compaction.
	slack = 16
)

// Untidy reports whether enough has been added since the last Tidy to call it again.
func (ix *Index) Untidy() bool {
	return ix.unsaved == nil && (ix.segments.fragmented() || ix.segments.count()-ix.tidied > ix.tidied/4+4*slack)
}

func (l segmentList) fragmented() bool { return len(l)-l.smallTail() > maxSmallSegments }

// smallTail returns the index of the first of the trailing small segments.
func (l segmentList) smallTail() int {
	i := len(l)
	for i > 0 && len(l[i-1].data) < largeSegment/4 {
		i--
	}
	return i
}

// Tidy bounds the index. It keeps the snapshots in hot, which questions are
// about to use, those in cold, which it pins, and the most recent others; drops the versions
// that only the rest held, once they are worth it; and merges small segments.
// It flushes first. Docs and snapshots obtained before are void afterwards.
func (w *Writer) Tidy(hot, cold []string) error {
	ix := w.ix
	w.Flush()
	if ix.unsaved != nil || ix.published.current == "" {
		return nil
	}
	w.reset()
	manifests := w.retained(slices.Concat(hot, cold))
	hotDocs := docsOfManifests(manifests, slices.Values(hot))
	keptDocs := docsOfManifests(manifests, maps.Keys(manifests))
	if ix.segments.worthCompacting(hotDocs, keptDocs) {
		ix.unsaved = w.compact(manifests, hotDocs, keptDocs.Without(hotDocs))
	} else {
		ix.unsaved = w.mergeTail()
	}
	clear(ix.snapshots)
	if ix.unsaved == nil {
		w.sweep(manifests)
		w.Pin(docsOfManifests(manifests, slices.Values(cold)))
	}
	return ix.unsaved
}

func docsOfManifests(manifests map[string]*manifest, keys iter.Seq[string]) Docs {
	var sets []Docs
	for key := range keys {
		if m := manifests[key]; m != nil {
			sets = append(sets, m.docs)
		}
	}
	return Union(sets...)
}

// worthCompacting reports whether a fifth of the index is not to be kept, or
// half of what a question reads past is not hot.
func (l segmentList) worthCompacting(hot, kept Docs) bool {
	readPast := 0
	for _, seg := range l {
		if hot.touches(seg) {
			readPast += int(seg.count)
		}
	}
	return int(l.count())-kept.Len() > kept.Len()/4+slack || readPast-hot.Len() > hot.Len()+slack
}

// retained reads the manifests of the given keys and of the most recent others.
func (w *Writer) retained(keys []string) map[string]*manifest {
	manifests := map[string]*manifest{}
	add := func(key string) {
		if m := w.ix.readManifest(key); m != nil {
			manifests[key] = m
		}
	}
	for _, key := range keys {
		if manifests[key] == nil {
			add(key)
		}
	}
	var others []fs.FileInfo
	entries, _ := os.ReadDir(w.ix.path(w.ix.name, manifestsName))
	for _, entry := range entries {
		key, isManifest := strings.CutSuffix(entry.Name(), manifestSuffix)
		if !isManifest || manifests[key] != nil {
			continue
		}
		if info, err := entry.Info(); err == nil {
			others = append(others, info)
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range others[:min(len(others), recentSnapshots)] {
		add(strings.TrimSuffix(info.Name(), manifestSuffix))
	}
	return manifests
}

// rebuild gives saver new segments that hold the given versions of from, numbered
// from base, with erasedLine for those in erased. It analyses their lines again, so
// that there is one way of writing a segment.
func rebuild(saver *appender, base Doc, from []*segment, docs, erased Docs) ([]*segment, error) {
	rows := cursor{segments: from}
	size := 0
	for doc := range docs.All() {
		seg, row := rows.at(doc)
		size += must(s2.DecodedLen(seg.value(colLines, row)))
	}
	p := newPipeline(saver, base, int64(size))
	defer p.close()
	// Few segments matter more here than haste.
	p.batchSize = max(p.batchSize, min(size+1, maxBuilding/maxWorkers))
	var line []byte
	for doc := range docs.All() {
		if erased.Contains(doc) {
			p.add([]byte(erasedLine))
			continue
		}
		seg, row := rows.at(doc)
		line = seg.line(row, line)
		p.add(line)
	}
	return p.finish()
}

// mergeTail merges the trailing small segments, which leaves all numbers as they are.
func (w *Writer) mergeTail() error {
	ix := w.ix
	if ix.segments.fragmented() {
		start := ix.segments.smallTail()
		tail := ix.segments[start:]
		saver := &appender{directory: ix.files, replaced: tail}
		built, err := rebuild(saver, tail[0].base, tail, docsBetween(tail[0].base, ix.segments.count()), Docs{})
		if err != nil {
			return err
		}
		ix.segments = slices.Concat(ix.segments[:start], built)
	}
	ix.tidied = ix.segments.count()
	return ix.publish()
}

// compact starts a generation that holds the given groups of versions, each in
// segments of its own, and the given manifests, which it numbers anew. If that fails the old one stays.
func (w *Writer) compact(manifests map[string]*manifest, groups ...Docs) error {
	ix := w.ix
	old := ix.generation
	ix.startGeneration(newGenerationName())
	err := w.fill(old, manifests, groups)
	if err != nil {
		ix.removeGenerationsBut(old.name)
		ix.generation = old
	}
	return err
}

// fill is the work of compact on the new generation.
func (w *Writer) fill(old generation, manifests map[string]*manifest, groups []Docs) error {
	ix := w.ix
	renumbered := make([]Doc, old.segments.count())
	for _, group := range groups {
		next := ix.segments.count()
		for doc := range group.All() {
			renumbered[doc] = next
			next++
		}
		built, err := rebuild(w.saver(), ix.segments.count(), old.segments, group, Docs{})
		if err != nil {
			return err
		}
		ix.segments = append(ix.segments, built...)
	}
	ix.tidied = ix.segments.count()
	for key, before := range manifests {
		docs := make([]Doc, 0, before.docs.Len())
		for doc := range before.docs.All() {
			docs = append(docs, renumbered[doc])
		}
		slices.Sort(docs)
		m := ix.segments.manifest(DocsOf(docs...), before.warnings)
		m.unreadable = before.unreadable
		if err := ix.writeManifest(key, m); err != nil {
			return err
		}
		manifests[key] = m
	}
	return ix.publish()
}
