package dolt

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/klauspost/compress/snappy"
)

const (
	// maxChunkSize bounds what a length field can make us allocate. Dolt aims at chunks of 4 KB.
	maxChunkSize = 32 << 20
	// maxSnappyRatio is the most that snappy can shrink anything: 64 bytes to 3.
	maxSnappyRatio = 22
	checksumSize   = 4
)

func checksum(data []byte) uint32 {
	return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
}

// cutChecksum removes the CRC-32C that ends data, and reports whether it is right.
func cutChecksum(data []byte) ([]byte, bool) {
	end := len(data) - checksumSize
	if end < 0 {
		return nil, false
	}
	return data[:end], checksum(data[:end]) == binary.BigEndian.Uint32(data[end:])
}

// decodeSnappy unpacks a snappy block that is followed by its checksum.
func decodeSnappy(record []byte) ([]byte, error) {
	block, ok := cutChecksum(record)
	if !ok {
		return nil, damaged("a chunk fails its checksum")
	}
	size, err := snappy.DecodedLen(block)
	if err != nil || size > min(maxChunkSize, maxSnappyRatio*len(block)) {
		return nil, damaged("a chunk of %d bytes claims to hold %d", len(block), size)
	}
	chunk, err := snappy.Decode(nil, block)
	if err != nil {
		return nil, damaged("a chunk does not unpack: %v", err)
	}
	return chunk, nil
}
