package snapshot

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	manifestName  = "manifest"
	lockName      = "lock"
	turnSuffix    = ".turn"
	noteSuffix    = ".note"
	docNoteSuffix = ".docnote"
	recordSuffix  = ".snap"
	segmentSuffix = ".seg"
	// tempPattern matches the names of files that are being written.
	tempPattern = "writing-*.tmp"
)

const generationPrefix = "gen-"

func newGeneration() string { return generationPrefix + randomName() }

func checksum(data []byte) uint32 {
	return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
}

func randomName() string { return strings.ToLower(rand.Text()[:12]) }

// readChecked returns what writeChecked put at path, or nil if that is missing or damaged.
func readChecked(path string) []byte {
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end < 1 || binary.LittleEndian.Uint32(data[end:]) != checksum(data[:end]) {
		return nil
	}
	return data[:end]
}

// writeChecked replaces the file at path with data, which is not empty, and its checksum.
func writeChecked(path string, data []byte) error {
	return replace(path, binary.LittleEndian.AppendUint32(data, checksum(data)), false)
}

// pieceSize is how much of a file of that size to write at a time. Linux caches
// a file in pieces as large as its writes, and maps a whole piece when a byte is
// read. That is quickest for a small index, but a question would have all of a
// large one counted as its memory.
func pieceSize(size int) int {
	if size < 2<<20 {
		return size + 1
	}
	return 64 << 10
}

// replace gives path the content data in one step, readable by the owner alone.
func replace(path string, data []byte, sync bool) error {
	temp := filepath.Join(filepath.Dir(path), strings.Replace(tempPattern, "*", randomName(), 1))
	create := func() (*os.File, error) { return os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) }
	f, err := create()
	if errors.Is(err, os.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		f, err = create()
	}
	if err != nil {
		return err
	}
	for piece := range slices.Chunk(data, pieceSize(len(data))) {
		if _, err = f.Write(piece); err != nil {
			break
		}
	}
	if err == nil && sync {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}
