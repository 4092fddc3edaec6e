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

	"bd-explore/internal/disk"
)

// The names of files and directories, which doc.go describes.
const (
	currentName      = "current"
	lockName         = "lock"
	manifestsName    = "snapshots"
	generationPrefix = "gen-"
	turnSuffix       = ".turn"
	noteSuffix       = ".note"
	docNoteSuffix    = ".docnote"
	manifestSuffix   = ".snap"
	// tempPattern matches the names of files that are being written.
	tempPattern = "writing-*.tmp"
)

func randomName() string { return strings.ToLower(rand.Text()[:12]) }

// appendChecksum ends data as Bluge ends its files, and as we end ours.
func appendChecksum(data []byte) []byte {
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// intact reports whether file has content, and ends with the checksum of that.
func intact(file []byte) bool {
	end := len(file) - crc32.Size
	return end > 0 && binary.BigEndian.Uint32(file[end:]) == crc32.ChecksumIEEE(file[:end])
}

// readChecked returns what writeChecked put at path, or nil if that is missing or damaged.
func readChecked(path string) []byte {
	file, err := disk.ReadFile(path)
	if err != nil || !intact(file) {
		return nil
	}
	return file[:len(file)-crc32.Size]
}

// writeChecked replaces the file at path with data, which is not empty, and its checksum.
func writeChecked(path string, data []byte) error { return replace(path, appendChecksum(data), false) }

// replace gives path the content data in one step, readable by the owner alone.
func replace(path string, data []byte, sync bool) error {
	f, err := createTemp(filepath.Dir(path))
	if err != nil {
		return err
	}
	err = writeInPieces(f, data)
	if err == nil && sync {
		err = f.Sync()
	}
	err = errors.Join(err, f.Close())
	if err == nil {
		err = disk.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

func createTemp(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, tempPattern)
	if errors.Is(err, os.ErrNotExist) && os.MkdirAll(dir, 0o700) == nil {
		return os.CreateTemp(dir, tempPattern)
	}
	return f, err
}

// writeInPieces writes a large file a little at a time. Linux caches a file in
// pieces as large as its writes, and maps a whole piece when a byte is read. That
// is quickest for a small index, but a question would have all of a large one
// counted as its memory.
func writeInPieces(f *os.File, data []byte) error {
	size := 64 << 10
	if len(data) < 2<<20 {
		size = len(data) + 1
	}
	for piece := range slices.Chunk(data, size) {
		if _, err := f.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
