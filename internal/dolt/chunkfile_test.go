package dolt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func numberedChunks(from, to int) (chunks [][]byte) {
	for i := from; i < to; i++ {
		chunks = append(chunks, fmt.Appendf(nil, "chunk %d of many, %s", i, strings.Repeat(hashOf([]byte{byte(i)}).String(), 1+i%5)))
	}
	return chunks
}

func TestEveryChunkOfAFileIsFound(t *testing.T) {
	chunks := numberedChunks(0, 5000)
	for name, file := range map[string]*chunkFile{
		"table file": {file: fileOf(buildTableFile(chunks...))},
		"archive 1":  {file: fileOf(buildArchive(1, chunks...)), isArchive: true},
		"archive 2":  {file: fileOf(buildArchive(2, chunks...)), isArchive: true},
		"archive 3":  {file: fileOf(buildArchive(3, chunks...)), isArchive: true},
	} {
		for _, chunk := range chunks {
			if got, err := file.chunk(hashOf(chunk)); !bytes.Equal(got, chunk) {
				t.Fatalf("%s: %q: %v", name, got, err)
			}
		}
		samePrefix := hashOf(chunks[0])
		samePrefix[hashSize-1]++
		if _, err := file.chunk(samePrefix); !errors.Is(err, ErrNotFound) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestALaterArchiveIsRefused(t *testing.T) {
	if _, err := openArchive(fileOf(buildArchive(4, numberedChunks(0, 100)...))); !errors.Is(err, ErrUnsupported) {
		t.Error(err)
	}
}

func TestAChunkMustMatchItsAddress(t *testing.T) {
	file := bytes.Replace(buildTableFile([]byte("right")), snappyRecord([]byte("right")), snappyRecord([]byte("wrong")), 1)
	db := newChunkStore()
	db.files = []*chunkFile{{file: fileOf(file)}}
	if _, err := db.chunk(hashOf([]byte("right"))); !errors.Is(err, ErrDamaged) {
		t.Error(err)
	}
}

func TestAClaimedLengthIsNotAllocated(t *testing.T) {
	_, err := decodeSnappy(withChecksum(binary.AppendUvarint(nil, 1<<20)))
	if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "claims") {
		t.Error(err)
	}
}

func TestOpenOpensOnlyTheFilesItNeeds(t *testing.T) {
	root := buildMessage("STRT", fields{})
	other := []byte("other")
	first := Hash{1}.String()
	second := Hash{2}.String()
	manifest := fmt.Sprintf("5:__DOLT__:%[1]s:%[2]s:%[1]s:%[3]s:1:%[4]s:1", Hash{}, hashOf(root), first, second)
	files := memoryFiles{opened: map[string]int{}, content: map[string][]byte{
		manifestName: []byte(manifest),
		first:        buildTableFile(root),
		second:       buildTableFile(other),
	}}
	db := must(Open(files))
	if files.opened[second] != 0 || !db.Has(hashOf(other)) || files.opened[second] != 1 {
		t.Errorf("opened %v", files.opened)
	}

	delete(files.content, first)
	if _, err := Open(files); !errors.Is(err, ErrDamaged) {
		t.Error(err)
	}
}
