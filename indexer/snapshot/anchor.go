package snapshot

import (
	"bytes"
	"encoding/binary"
)

// A file that holds Docs starts with an anchor: how many versions there were
// when it was written, and a hash of them all. That tells a reader whether its
// own numbering, which may be older or may have gone on in memory, is the file's.
const anchorSize = 4 + 8

// bind puts the anchor for the first count versions before data.
func (ix *Index) bind(count Doc, data []byte) []byte {
	bound := binary.LittleEndian.AppendUint32(make([]byte, 0, anchorSize+len(data)+4), count)
	return append(binary.LittleEndian.AppendUint64(bound, ix.numbering(count)), data...)
}

// unbind returns the data after an anchor, or nil if the anchor does not hold.
func (ix *Index) unbind(bound []byte) []byte {
	if len(bound) < anchorSize {
		return nil
	}
	count := binary.LittleEndian.Uint32(bound)
	if count > ix.saved {
		ix.refresh()
	}
	if count > ix.saved || binary.LittleEndian.Uint64(bound[4:]) != ix.numbering(count) {
		return nil
	}
	return bound[anchorSize:]
}

// numbering identifies the first count versions and their order. It is a sum,
// so merging segments leaves it as it is.
func (ix *Index) numbering(count Doc) (sum uint64) {
	for _, seg := range ix.segments {
		if seg.end() <= count {
			sum += seg.weight
		} else if seg.base < count {
			sum += weigh(seg.open().data, seg.base, count-seg.base)
		}
	}
	return sum
}

// weigh sums the hashes of the first rows, which start a segment's file,
// each times an odd number for its Doc.
func weigh(file []byte, base, rows Doc) (sum uint64) {
	for row := range rows {
		sum += binary.LittleEndian.Uint64(file[8*row:]) * (2*uint64(base+row) + 1)
	}
	return sum
}

// refresh takes in what other processes have published, unless this one has
// numbered versions of its own.
func (ix *Index) refresh() {
	current := ix.readManifest()
	if ix.unsaved != nil || bytes.Equal(current, ix.published) {
		return
	}
	m := decodeManifest(ix.dir, current)
	if (m.generation != ix.generation || m.count() < ix.saved) && ix.saved > 0 {
		panic("the index was replaced") // and with it every Doc handed out
	}
	ix.retired = append(ix.retired, ix.segments...)
	ix.manifest, ix.published, ix.saved = m, current, m.count()
}
