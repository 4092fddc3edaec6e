// Package checked keeps the files of the cache. Each is private to its owner,
// appears in one step and carries checksums, so that a reader gets what was
// written or learns that the file is damaged.
//
// A small file is read whole: see [Write] and [Read]. A large one is a [Table],
// of which a look-up reads and checks one block.
//
// Writing does not wait for the disk unless asked to, since whatever a crash
// damages fails its checksum and is made again.
package checked

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"bd-explore/internal/disk"
)

// TempPattern matches the names of files that are being written, or that a crash left.
const TempPattern = "writing-*.tmp"

// Seal appends the checksum of data to it. Bluge ends its files in the same way.
func Seal(data []byte) []byte {
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Unseal returns what Seal was given, or nil if sealed is damaged or has no content.
func Unseal(sealed []byte) []byte {
	end := len(sealed) - crc32.Size
	if end <= 0 || binary.BigEndian.Uint32(sealed[end:]) != crc32.ChecksumIEEE(sealed[:end]) {
		return nil
	}
	return sealed[:end]
}

// Read returns what Write put at path, or nil if that is missing or damaged.
func Read(path string) []byte {
	sealed, err := disk.ReadFile(path)
	if err != nil {
		return nil
	}
	return Unseal(sealed)
}

// Write replaces the file at path with data, which is not empty, and its checksum.
func Write(path string, data []byte) error { return Replace(path, Seal(data), false) }

// Replace gives path a content that has its checksums already, and creates the
// directory if need be. With sync, the content is on the disk before it has that name.
func Replace(path string, content []byte, sync bool) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, TempPattern)
	if err != nil {
		return err
	}
	err = writeInPieces(f, content)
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

// writeInPieces writes a file a little at a time. Linux caches a file in pieces as
// large as its writes, and maps a whole piece when a byte is read. After one large
// write, a question would have all of an index counted as its memory.
func writeInPieces(f *os.File, content []byte) error {
	for piece := range slices.Chunk(content, 64<<10) {
		if _, err := f.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
