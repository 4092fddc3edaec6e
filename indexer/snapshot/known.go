package snapshot

import (
	"encoding/binary"
	"maps"
)

// knownLines finds the number of a line by its hash.
type knownLines struct {
	// byHash holds the lines that were added, and those of all segments once
	// complete is set.
	byHash   map[uint64]Doc
	complete bool
	scans    int
}

// maxScans is how many searches of the hash columns cost about as much as
// putting them into a map.
const maxScans = 24

func (k *knownLines) find(segments []*segment, hash uint64) (Doc, bool) {
	if k.scans == maxScans {
		k.load(segments)
	}
	doc, found := k.byHash[hash]
	if found || k.complete {
		return doc, found
	}
	k.scans++
	needle := binary.LittleEndian.AppendUint64(nil, hash)
	for _, seg := range segments {
		for offset := range occurrences(seg.checked().sections[colHash], needle) {
			if offset%8 == 0 {
				return seg.base + Doc(offset/8), true
			}
		}
	}
	return 0, false
}

// load puts every line of the segments into the map.
func (k *knownLines) load(segments []*segment) {
	if k.complete {
		return
	}
	added := k.byHash
	k.byHash = make(map[uint64]Doc, countVersions(segments))
	maps.Copy(k.byHash, added)
	for _, seg := range segments {
		for row := range seg.checked().count {
			k.byHash[seg.number(colHash, int(row))] = seg.base + row
		}
	}
	k.complete = true
}

func (k *knownLines) add(hash uint64, doc Doc) {
	if k.byHash == nil {
		k.byHash = map[uint64]Doc{}
	}
	k.byHash[hash] = doc
}
