package dolt

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
)

// run says where the chunks of one stretch of the journal are. It is a hash
// table, so that a look-up in a saved run reads and checks one small bucket:
//
//	header     runHeader
//	directory  for each bucket, where it ends among the entries, and its checksum
//	checksum   of the header and the directory
//	entries    by bucket, which the first bits of an address choose
type run struct {
	runHeader
	directory []byte
	entries   []byte // All of them, unless the run is in a file.

	file    File
	buckets map[int][]byte // Those that were read from file.
}

type runHeader struct {
	Start, End int64
	// Last is the root record that ends the stretch. It holds a hash of the whole
	// database and a time, so another journal will not have it at the same place.
	Last [rootRecordSize]byte
	// Bits is the base 2 logarithm of the number of buckets.
	Bits uint8
}

const (
	runMagic         = "journal offsets 1\n"
	runHeaderSize    = len(runMagic) + 8 + 8 + rootRecordSize + 1
	bucketHeaderSize = 8
	entriesPerBucket = 64
	maxBucketBits    = 16
)

// errBadRun means that a saved run is damaged, or does not describe this journal.
var errBadRun = errors.New("the cached offsets do not fit the journal")

// entry is the prefix of a chunk's address, and the offset and length of its record.
type entry []byte

const entrySize = prefixSize + 8 + 4

func appendEntry(entries []byte, prefix uint64, offset int64, length int) []byte {
	entries = binary.BigEndian.AppendUint64(entries, prefix)
	entries = binary.BigEndian.AppendUint64(entries, uint64(offset))
	return binary.BigEndian.AppendUint32(entries, uint32(length))
}

func (e entry) prefix() uint64 { return binary.BigEndian.Uint64(e) }
func (e entry) offset() int64  { return int64(binary.BigEndian.Uint64(e[prefixSize:])) }
func (e entry) length() int64  { return int64(binary.BigEndian.Uint32(e[prefixSize+8:])) }

func newRun(start, end int64, last [rootRecordSize]byte, entries []byte) *run {
	r := &run{runHeader: runHeader{Start: start, End: end, Last: last}}
	r.Bits = uint8(min(bits.Len(uint(len(entries)/entrySize/entriesPerBucket)), maxBucketBits))

	// A counting sort: next[b] is where the next entry of bucket b goes.
	next := make([]int, 1<<r.Bits+1)
	for e := range slices.Chunk(entries, entrySize) {
		next[r.bucketOf(entry(e).prefix())+1] += entrySize
	}
	for b := 1; b < len(next); b++ {
		next[b] += next[b-1]
	}
	r.entries = make([]byte, len(entries))
	for e := range slices.Chunk(entries, entrySize) {
		b := r.bucketOf(entry(e).prefix())
		next[b] += copy(r.entries[next[b]:], e)
	}

	bucketStart := 0
	for _, bucketEnd := range next[:1<<r.Bits] {
		r.directory = binary.BigEndian.AppendUint32(r.directory, uint32(bucketEnd/entrySize))
		r.directory = binary.BigEndian.AppendUint32(r.directory, checksum(r.entries[bucketStart:bucketEnd]))
		bucketStart = bucketEnd
	}
	return r
}

// encodeHead gives all that comes before the entries in the run's file.
func (r *run) encodeHead() []byte {
	head := []byte(runMagic)
	head = binary.BigEndian.AppendUint64(head, uint64(r.Start))
	head = binary.BigEndian.AppendUint64(head, uint64(r.End))
	head = append(head, r.Last[:]...)
	head = append(head, r.Bits)
	head = append(head, r.directory...)
	return binary.BigEndian.AppendUint32(head, checksum(head))
}

func openRun(file File) (*run, error) {
	header, err := readSpan(file, 0, int64(runHeaderSize))
	if err != nil || string(header[:len(runMagic)]) != runMagic {
		return nil, errBadRun
	}
	header = header[len(runMagic):]
	r := &run{file: file, buckets: map[int][]byte{}}
	r.Start = int64(binary.BigEndian.Uint64(header))
	r.End = int64(binary.BigEndian.Uint64(header[8:]))
	r.Last = [rootRecordSize]byte(header[16:])
	r.Bits = header[16+rootRecordSize]
	if r.Bits > maxBucketBits {
		return nil, errBadRun
	}
	head, err := readSpan(file, 0, r.headSize())
	if err != nil {
		return nil, errBadRun
	}
	head, ok := cutChecksum(head)
	if !ok {
		return nil, errBadRun
	}
	r.directory = head[runHeaderSize:]
	return r, nil
}

func (r *run) headSize() int64 {
	return int64(runHeaderSize + bucketHeaderSize<<r.Bits + checksumSize)
}

func (r *run) bucketOf(prefix uint64) int { return int(prefix >> (64 - r.Bits)) }

// bucketStart gives the number of bytes in the buckets before b.
func (r *run) bucketStart(b int) int64 {
	if b == 0 {
		return 0
	}
	return int64(binary.BigEndian.Uint32(r.directory[(b-1)*bucketHeaderSize:])) * entrySize
}

func (r *run) bucket(b int) ([]byte, error) {
	start := r.bucketStart(b)
	end := r.bucketStart(b + 1)
	if r.file == nil {
		return r.entries[start:end], nil
	}
	if entries, ok := r.buckets[b]; ok {
		return entries, nil
	}
	entries, err := readSpan(r.file, r.headSize()+start, end-start)
	if err != nil || checksum(entries) != binary.BigEndian.Uint32(r.directory[b*bucketHeaderSize+4:]) {
		return nil, errBadRun
	}
	r.buckets[b] = entries
	return entries, nil
}

// withPrefix gives the entries with this prefix: as a rule, one or none.
func (r *run) withPrefix(prefix uint64) ([]byte, error) {
	entries, err := r.bucket(r.bucketOf(prefix))
	var found []byte
	for ; len(entries) >= entrySize; entries = entries[entrySize:] {
		if entry(entries).prefix() == prefix {
			found = append(found, entries[:entrySize]...)
		}
	}
	return found, err
}

// appendEntries appends all the run's entries.
func (r *run) appendEntries(entries []byte) ([]byte, error) {
	for b := range 1 << r.Bits {
		bucket, err := r.bucket(b)
		if err != nil {
			return nil, err
		}
		entries = append(entries, bucket...)
	}
	return entries, nil
}
