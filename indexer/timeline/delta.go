package timeline

import (
	"encoding/binary"
	"iter"
	"slices"

	"bd-explore/indexer/snapshot"
)

// Delta is the versions that one commit adds or removes. A question passes over
// thousands of them, so they are read where they lie: as runs of consecutive
// Docs, each the gap before it and then its length.
type Delta []byte

func deltaOf(docs snapshot.Docs) (d Delta) {
	var start, end, written snapshot.Doc
	flush := func() {
		if end > start {
			d = binary.AppendUvarint(d, uint64(start-written))
			d = binary.AppendUvarint(d, uint64(end-start))
			written = end
		}
	}
	for doc := range docs.All() {
		if doc != end {
			flush()
			start = doc
		}
		end = doc + 1
	}
	flush()
	return d
}

// runs yields the first Doc of each run and the one after its last.
func (d Delta) runs(yield func(start, end snapshot.Doc) bool) {
	var end snapshot.Doc
	for len(d) > 0 {
		gap, n := binary.Uvarint(d)
		length, m := binary.Uvarint(d[n:])
		d = d[n+m:]
		start := end + snapshot.Doc(gap)
		end = start + snapshot.Doc(length)
		if !yield(start, end) {
			return
		}
	}
}

// All yields the versions in ascending order.
func (d Delta) All() iter.Seq[snapshot.Doc] {
	return func(yield func(snapshot.Doc) bool) {
		for start, end := range d.runs {
			for doc := start; doc < end; doc++ {
				if !yield(doc) {
					return
				}
			}
		}
	}
}

// Among returns those of docs, which ascend, that d has.
func (d Delta) Among(docs []snapshot.Doc) (found []snapshot.Doc) {
	for start, end := range d.runs {
		for len(docs) > 0 && docs[0] < end {
			if docs[0] >= start {
				found = append(found, docs[0])
			}
			docs = docs[1:]
		}
		if len(docs) == 0 {
			break
		}
	}
	return found
}

// Docs returns the versions as a set.
func (d Delta) Docs() snapshot.Docs { return snapshot.DocsOf(slices.Collect(d.All())...) }
