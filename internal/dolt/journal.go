package dolt

import (
	"encoding/binary"
	"errors"
	"io"
)

// journal is the file to which Dolt appends chunks and roots. Its last root is
// the present.
//
// It has no index that we can rely on, and can reach hundreds of megabytes.
// So runs (see run.go) remember where the chunks of its beginning are, and
// only what follows them is scanned.
type journal struct {
	file     File
	cacheDir string

	runs []*run               // Cover the journal from its start, without gaps.
	tail *run                 // Covers the rest, up to the last root.
	last [rootRecordSize]byte // The last root record, or zeros.
	torn bool                 // Whether the file ends in something other than a record.
}

var errNoJournal = damaged("the journal is missing")

func errUnreadableFrom(offset int64) error {
	return damaged("the journal is unreadable from byte %d", offset)
}

func openJournal(file File, cacheDir string) (*journal, error) {
	j := &journal{file: file, cacheDir: cacheDir}
	j.loadRuns()
	if err := j.scanTail(); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

func (j *journal) close() error {
	j.dropRuns(0)
	return j.file.Close()
}

// root gives the last root, or zero if there is none yet.
func (j *journal) root() Hash {
	r, _ := parseRecord(j.last[:])
	return r.address
}

func (j *journal) chunk(address Hash) ([]byte, error) {
	chunk, err := j.find(address)
	if !errors.Is(err, errBadRun) {
		return chunk, err
	}
	if err := j.rescan(); err != nil {
		return nil, err
	}
	return j.find(address)
}

func (j *journal) find(address Hash) ([]byte, error) {
	chunk, err := j.findIn(j.tail, address)
	for i := len(j.runs) - 1; i >= 0 && errors.Is(err, ErrNotFound); i-- {
		chunk, err = j.findIn(j.runs[i], address)
	}
	return chunk, err
}

func (j *journal) findIn(r *run, address Hash) ([]byte, error) {
	places, err := r.withPrefix(address.prefix())
	if err != nil {
		return nil, err
	}
	for _, p := range places {
		found, err := j.recordAt(p)
		if err != nil && r != j.tail {
			return nil, errBadRun // A scan will tell which of the two files is at fault.
		}
		if err != nil {
			return nil, err
		}
		if found.address == address {
			return decodeSnappy(found.payload)
		}
	}
	return nil, ErrNotFound
}

func (j *journal) recordAt(p place) (record, error) {
	data, err := readSpan(j.file, p.offset, p.length)
	if err != nil {
		return record{}, err
	}
	found, err := parseRecord(data)
	if err == nil && found.address.prefix() != p.prefix {
		return record{}, damaged("the journal changed at byte %d", p.offset)
	}
	return found, err
}

// rescan does without the runs that were found in the cache.
func (j *journal) rescan() error {
	fresh := journal{file: j.file, cacheDir: j.cacheDir}
	if err := fresh.scanTail(); err != nil {
		return err
	}
	j.dropRuns(0)
	*j = fresh
	return nil
}

// scanTail reads the records that no run covers.
func (j *journal) scanTail() error {
	start := int64(0)
	if len(j.runs) > 0 {
		newest := j.runs[len(j.runs)-1]
		start = newest.End
		j.last = newest.Last
	}

	var places []place
	rooted := 0 // How many of them are before the last root. Nothing refers to the rest yet.
	end := start
	records := newScanner(j.file, start)
	for {
		offset := records.offset
		data, err := records.next()
		if err != nil {
			return err
		}
		found, err := parseRecord(data)
		if errors.Is(err, errChecksum) {
			j.torn = offset < j.file.Size()
			if err := j.checkTorn(offset); err != nil {
				return err
			}
			break
		}
		if err != nil {
			return err
		}
		if found.kind == kindChunk {
			places = append(places, place{found.address.prefix(), offset, int64(len(data))})
			continue
		}
		copy(j.last[:], data)
		rooted = len(places)
		end = records.offset
	}
	j.setTail(stretch{start, end, j.last}, places[:rooted])
	return nil
}

// checkTorn makes sure that the bytes from offset on are a write that is under
// way or was cut short. Such a write never got as far as its root record.
func (j *journal) checkTorn(offset int64) error {
	window := make([]byte, min(j.file.Size()-offset, scanBufferSize))
	for at := offset; at < j.file.Size(); at += scanBufferSize - rootRecordSize {
		n, err := j.file.ReadAt(window[:min(j.file.Size()-at, scanBufferSize)], at)
		if err != nil && !errors.Is(err, io.EOF) { // Dolt may have cut the torn part off by now.
			return err
		}
		if holdsRootRecord(window[:n]) || at == offset && looksLikeRootRecord(window[:n]) {
			return errUnreadableFrom(offset)
		}
	}
	return nil
}

const scanBufferSize = 32 << 10

// scanner cuts a journal into records.
type scanner struct {
	file   File
	offset int64  // Of the next record.
	unread []byte // The file from offset on, as far as it is in buffer.
	buffer []byte
}

func newScanner(file File, offset int64) *scanner {
	return &scanner{file: file, offset: offset, buffer: make([]byte, min(file.Size()-offset, scanBufferSize))}
}

// next gives a record that is valid until the next call, or nil if no whole one follows.
func (s *scanner) next() ([]byte, error) {
	if ok, err := s.fill(lengthSize); !ok {
		return nil, err
	}
	length := int64(binary.BigEndian.Uint32(s.unread))
	if ok, err := s.fill(length); !ok {
		return nil, err
	}
	data := s.unread[:length]
	s.unread = s.unread[length:]
	s.offset += length
	return data, nil
}

// fill reports whether it could make unread at least n bytes long.
func (s *scanner) fill(n int64) (bool, error) {
	if n <= int64(len(s.unread)) {
		return true, nil
	}
	left := s.file.Size() - s.offset
	if n > min(left, maxChunkSize) {
		return false, nil
	}
	if n > int64(len(s.buffer)) {
		s.buffer = make([]byte, n)
	}
	read, err := s.file.ReadAt(s.buffer[:min(left, int64(len(s.buffer)))], s.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	s.unread = s.buffer[:read]
	return n <= int64(read), nil
}
