package source

import (
	"bytes"
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestASideHashIsThatOfAllThatWasWritten(t *testing.T) {
	t.Parallel()
	for _, size := range []int{0, 1, 1 << 20, 5<<20 + 7} {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it cannot fail
		side := newSideHash(sha256.New())
		for piece := range slices.Chunk(data, 60_000) {
			_, _ = side.Write(piece) // nor can this
		}
		if want := sha256.Sum256(data); !bytes.Equal(side.sum(), want[:]) {
			t.Errorf("%d bytes have another hash", size)
		}
	}
}
