package snapshot

import (
	"encoding/binary"

	"bd-explore/internal/checked"
)

// A file that holds Docs starts with its numbering: how many versions it
// presupposes, and a hash of them all. That tells a reader whether its own
// numbering, which may be older or may have gone on in memory, is the file's.
const numberingSize = 4 + 8

// writeNumbered writes a file of the generation that holds Docs below count.
func (ix *Index) writeNumbered(name string, count Doc, data []byte) error {
	file := make([]byte, 0, numberingSize+len(data)+4)
	file = binary.LittleEndian.AppendUint32(file, count)
	file = binary.LittleEndian.AppendUint64(file, ix.segments.numbering(count))
	return checked.Write(ix.path(ix.name, name), append(file, data...))
}

// readNumbered returns what writeNumbered wrote, or nil if that is missing,
// damaged or of another numbering.
func (ix *Index) readNumbered(name string) []byte {
	file := ix.read(ix.name, name)
	if len(file) < numberingSize {
		return nil
	}
	count := binary.LittleEndian.Uint32(file)
	if count > ix.saved {
		ix.refresh()
	}
	if count > ix.saved || binary.LittleEndian.Uint64(file[4:]) != ix.segments.numbering(count) {
		return nil
	}
	return file[numberingSize:]
}

// numbering identifies the first count versions and their order. It is a sum,
// so merging segments leaves it as it is.
func (l segmentList) numbering(count Doc) (sum uint64) {
	for _, seg := range l {
		if seg.end() <= count {
			sum += seg.weight
		} else if seg.base < count {
			sum += weigh(seg.checked().sections[colHash], seg.base, count-seg.base)
		}
	}
	return sum
}

// weigh sums the first rows of a column of hashes, each times an odd number for its Doc.
func weigh(hashes []byte, base, rows Doc) (sum uint64) {
	for row := range rows {
		sum += binary.LittleEndian.Uint64(hashes[8*row:]) * (2*uint64(base+row) + 1)
	}
	return sum
}
