package snapshot

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"sort"
)

// segmentList is segments in the order of their numbers.
type segmentList []*segment

// inOrder sorts segments by their numbers. Bluge lists one that was built again last.
func inOrder(segments segmentList) segmentList {
	slices.SortFunc(segments, func(a, b *segment) int { return cmp.Compare(a.base, b.base) })
	for i, s := range segments {
		if s.base != segments[:i].count() {
			panic(damage{errors.New("the segments do not follow one another")})
		}
	}
	return segments
}

// count is the number of versions, if the segments number them from zero without a gap.
func (l segmentList) count() Doc {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1].end()
}

// search returns the number of the line with a hash.
func (l segmentList) search(hash uint64) (doc Doc, found bool) {
	needle := binary.LittleEndian.AppendUint64(nil, hash)
	for _, seg := range l {
		for offset := range occurrences(seg.checked().sections[colHash], needle) {
			if offset%len(needle) == 0 {
				return seg.base + Doc(offset/len(needle)), true
			}
		}
	}
	return None, false
}

// byHash returns the number of each line, by its hash.
func (l segmentList) byHash() map[uint64]Doc {
	known := make(map[uint64]Doc, l.count())
	for _, seg := range l {
		for row := range seg.checked().count {
			known[seg.number(colHash, int(row))] = seg.base + row
		}
	}
	return known
}

// cursor finds versions among segments. It is quickest for Docs that follow one
// another, and serves one goroutine.
type cursor struct {
	segments segmentList
	last     *segment
}

// at returns the segment that holds doc, and doc's row in it.
func (c *cursor) at(doc Doc) (*segment, int) {
	if c.last == nil || doc-c.last.base >= c.last.count {
		i := sort.Search(len(c.segments), func(i int) bool { return c.segments[i].end() > doc })
		c.last = c.segments[i].checked()
	}
	return c.last, int(doc - c.last.base)
}
