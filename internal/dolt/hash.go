package dolt

import (
	"crypto/sha512"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"sync"
)

const (
	hashSize   = 20
	prefixSize = 8
)

// Hash is the address of a chunk: the start of its SHA-512.
type Hash [hashSize]byte

var hashEncoding = sync.OnceValue(func() *base32.Encoding {
	return base32.NewEncoding("0123456789abcdefghijklmnopqrstuv").WithPadding(base32.NoPadding)
})

// ParseHash reads the 32 characters that [Hash.String] gives.
func ParseHash(text string) (Hash, error) {
	raw, err := hashEncoding().DecodeString(text)
	if err != nil || len(raw) != hashSize || Hash(raw).String() != text {
		return Hash{}, fmt.Errorf("%q is not a Dolt hash", text)
	}
	return Hash(raw), nil
}

// String gives the hash as Dolt prints it.
func (h Hash) String() string { return hashEncoding().EncodeToString(h[:]) }

// IsZero reports whether h is the address of nothing.
func (h Hash) IsZero() bool { return h == Hash{} }

// prefix is the part of an address by which indexes are sorted.
func (h Hash) prefix() uint64 { return binary.BigEndian.Uint64(h[:]) }

func hashOf(chunk []byte) Hash {
	sum := sha512.Sum512(chunk)
	return Hash(sum[:hashSize])
}
