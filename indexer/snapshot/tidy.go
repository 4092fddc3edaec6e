package snapshot

import (
	"cmp"
	"errors"
	"io/fs"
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
	return ix.unsaved == nil && (ix.fragmented() || ix.count()-ix.tidied > ix.tidied/4+4*slack)
}

func (ix *Index) fragmented() bool { return len(ix.segments)-ix.smallTail() > maxSmallSegments }

// smallTail returns the index of the first of the trailing small segments.
func (ix *Index) smallTail() int {
	i := len(ix.segments)
	for i > 0 && ix.segments[i-1].size < largeSegment/4 {
		i--
	}
	return i
}

// Tidy bounds the index. It keeps the snapshots in hot, which questions are
// about to use, those in cold, and the most recent others; drops the versions
// that only the rest held, once they are worth it; and merges small segments.
// Docs and snapshots obtained before are void afterwards.
func (w *Writer) Tidy(hot, cold []string) error {
	ix := w.ix
	if ix.unsaved != nil || ix.published == nil {
		return nil
	}
	records := ix.retained(slices.Concat(hot, cold))
	union := func(keys []string) Docs {
		var sets []Docs
		for _, key := range keys {
			if r := records[key]; r != nil {
				sets = append(sets, r.docs)
			}
		}
		return Union(sets...)
	}
	first, kept := union(hot), union(slices.Collect(maps.Keys(records)))

	// A question reads past every version in the segments that it has to open.
	scanned := 0
	for _, seg := range ix.segments {
		if first.touches(seg) {
			scanned += int(seg.count)
		}
	}
	wasteful := func(all int, used Docs, share int) bool {
		n := used.Len()
		return all-n > n/share+slack
	}
	var err error
	if wasteful(int(ix.count()), kept, 4) || wasteful(scanned, first, 1) {
		err = ix.compact(records, first, kept.Without(first))
	} else {
		err = ix.mergeTail()
	}
	if err != nil {
		ix.unsaved = err
		return err
	}
	ix.sweep(records)
	clear(ix.snapshots)
	return nil
}

// retained reads the records of the given keys and of the most recent others.
func (ix *Index) retained(keys []string) map[string]*record {
	records := map[string]*record{}
	add := func(key string) {
		if r := ix.record(key); r != nil {
			records[key] = r
		}
	}
	for _, key := range keys {
		if records[key] == nil {
			add(key)
		}
	}
	var others []fs.FileInfo
	entries, _ := os.ReadDir(ix.path(ix.generation))
	for _, entry := range entries {
		if key, ok := strings.CutSuffix(entry.Name(), recordSuffix); ok && records[key] == nil {
			if info, err := entry.Info(); err == nil {
				others = append(others, info)
			}
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range others[:min(len(others), recentSnapshots)] {
		add(strings.TrimSuffix(info.Name(), recordSuffix))
	}
	return records
}

// rebuild makes new segments in dir of the given versions, numbered from base.
// It analyses their lines again, so that there is one way of writing a segment.
func (ix *Index) rebuild(dir string, base Doc, docs []Doc) ([]*segment, error) {
	rows, line := cursor{segments: ix.segments}, []byte(nil)
	var size int64
	for _, doc := range docs {
		seg, row := rows.at(doc)
		size += int64(must(s2.DecodedLen(seg.value(colLines, row))))
	}
	var p pool
	p.start(dir, base, size)
	p.batchSize = max(p.batchSize, min(int(size)+1, maxBuilding/maxWorkers)) // few segments matter more here than haste
	defer p.close()
	for _, doc := range docs {
		seg, row := rows.at(doc)
		line = seg.line(row, line)
		p.add(line)
	}
	built, err := p.finish()
	return built, cmp.Or(err, p.unsaved)
}

// mergeTail merges the trailing small segments, which leaves all numbers as they are.
func (ix *Index) mergeTail() error {
	changed := ix.tidied != ix.count()
	ix.tidied = ix.count()
	if from := ix.smallTail(); ix.fragmented() {
		base := ix.segments[from].base
		var docs []Doc
		for doc := base; doc < ix.count(); doc++ {
			docs = append(docs, doc)
		}
		built, err := ix.rebuild(ix.path(ix.generation), base, docs)
		if err != nil {
			return err
		}
		ix.retired = append(ix.retired, ix.segments[from:]...)
		ix.segments, changed = slices.Concat(ix.segments[:from], built), true
	}
	// A cache that was copied or restored has new stamps. Opening checks the content.
	for _, seg := range ix.segments {
		if seg.size >= largeSegment && !seg.sealed() {
			seg.close()
			seg.stamp, changed = seg.open().currentStamp(), true
		}
	}
	if !changed {
		return nil
	}
	return ix.publish()
}

// compact starts a generation that holds the given groups of versions, each in
// segments of its own, and the given records.
func (ix *Index) compact(records map[string]*record, groups ...Docs) error {
	next, renumbered := manifest{generation: newGeneration()}, make([]Doc, ix.count())
	for _, group := range groups {
		docs := slices.Collect(group.All())
		for i, doc := range docs {
			renumbered[doc] = next.count() + Doc(i)
		}
		built, err := ix.rebuild(ix.path(next.generation), next.count(), docs)
		if err != nil {
			return errors.Join(err, os.RemoveAll(ix.path(next.generation)))
		}
		next.segments = append(next.segments, built...)
	}
	next.tidied = next.count()
	ix.retired, ix.manifest = append(ix.retired, ix.segments...), next
	ix.lastRecord = nil
	for key, old := range records {
		docs := slices.Collect(old.docs.All())
		for i := range docs {
			docs[i] = renumbered[docs[i]]
		}
		slices.Sort(docs)
		r := ix.newRecord(DocsOf(docs...))
		r.warnings, r.unreadable = old.warnings, old.unreadable
		if err := ix.writeRecord(key, r); err != nil {
			return err
		}
	}
	return ix.publish()
}
