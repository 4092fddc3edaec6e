package snapshot

import (
	"slices"

	"github.com/RoaringBitmap/roaring"
	"github.com/bits-and-blooms/bitset"
)

// Joint is snapshots of several indexes, read as one. It has the statistics that
// one index of all their versions would have, so whatever ranks or sorts a
// Snapshot does that across stores too.
//
// Nothing is copied but the sets. Each part's numbers are moved up by an offset,
// past those of the parts before it:
//
//	part 0: 0 1 2      part 1: 0 1      joint: 0 1 2 64 65
//
// An id may be in several parts.
type Joint struct {
	*Snapshot
	// offsets holds that of each part, and then the end of the last. They are whole words of a Set.
	offsets []Doc
}

const wordBits = 64

// Join returns parts as one snapshot, which is valid for as long as they all are.
// No two of them are of one index.
func Join(parts ...*Snapshot) *Joint {
	if len(parts) == 1 {
		return &Joint{Snapshot: parts[0], offsets: []Doc{0, None}}
	}
	// Checking the segments is most of the work.
	Share(len(parts), len(parts)-1, func(i int) { parts[i].ready() })
	j := &Joint{Snapshot: &Snapshot{manifest: &manifest{}}, offsets: []Doc{0}}
	for i, part := range parts {
		end := j.offsets[i]
		for _, seg := range part.segments {
			moved := seg.movedBy(j.offsets[i])
			j.segments = append(j.segments, moved)
			end = moved.end()
		}
		j.offsets = append(j.offsets, (end+wordBits-1)/wordBits*wordBits)
		j.words += part.words
	}
	for n, set := range j.sets() {
		joined := j.JoinSets(func(i int) *Set { return parts[i].sets()[n].dense() })
		*set = docsIn(roaring.FromDense(joined.Words(), true))
	}
	j.rows = cursor{segments: j.segments}
	j.present = j.docs.dense()
	return j
}

// movedBy returns a segment with the same rows under higher numbers.
func (s *segment) movedBy(offset Doc) *segment {
	moved := *s
	moved.base += offset
	moved.list = nil
	moved.iterator = nil
	return &moved
}

// DocOf returns the number that a version of a part has in j.
func (j *Joint) DocOf(part int, own Doc) Doc { return j.offsets[part] + own }

// PartOf is the inverse of DocOf.
func (j *Joint) PartOf(doc Doc) (part int, own Doc) {
	next, _ := slices.BinarySearch(j.offsets, doc+1)
	return next - 1, doc - j.offsets[next-1]
}

// JoinSets returns the versions that setOf gives for each part. It may return one of those sets.
func (j *Joint) JoinSets(setOf func(part int) *Set) *Set {
	parts := len(j.offsets) - 1
	if parts == 1 {
		return setOf(0)
	}
	words := make([]uint64, j.offsets[parts]/wordBits)
	for part := range parts {
		copy(j.wordsOf(part, words), setOf(part).Words())
	}
	return bitset.From(words)
}

// SetOf returns those of docs that a part has, under its own numbers. It shares docs' memory.
func (j *Joint) SetOf(part int, docs *Set) *Set { return bitset.From(j.wordsOf(part, docs.Words())) }

func (j *Joint) wordsOf(part int, words []uint64) []uint64 {
	start := min(int(j.offsets[part]/wordBits), len(words))
	end := min(int(j.offsets[part+1]/wordBits), len(words))
	return words[start:end:end]
}
