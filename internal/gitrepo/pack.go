package gitrepo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"bd-explore/internal/disk"
)

// The layout of a version 2 pack index. After the fan-out table come a column
// each of sorted hashes, checksums and offsets, then the offsets over 2 GiB.
const (
	indexMagic  = "\xfftOc\x00\x00\x00\x02"
	indexHeader = len(indexMagic) + 256*4
	hashSize    = len(plumbing.ZeroHash)
)

// A pack is an open pack file. Its index is searched on disk, so one object
// costs a few reads however large the repository. It is not safe for concurrent use.
type pack struct {
	stem        string // the path without .idx or .pack
	index, data *os.File
	header      [indexHeader]byte
	scanner     *packfile.Scanner
}

func openPack(stem string) (_ *pack, err error) {
	p := &pack{stem: stem}
	if p.index, err = disk.Open(stem + ".idx"); err != nil {
		return nil, err
	}
	if p.data, err = disk.Open(stem + ".pack"); err != nil {
		return nil, errors.Join(err, p.index.Close())
	}
	_, err = p.index.ReadAt(p.header[:], 0)
	if err != nil || !bytes.HasPrefix(p.header[:], []byte(indexMagic)) {
		return nil, errors.Join(errDeclined, err, p.close())
	}
	p.scanner = p.newScanner()
	return p, nil
}

func (p *pack) newScanner() *packfile.Scanner {
	return packfile.NewScanner(io.NewSectionReader(p.data, 0, math.MaxInt64))
}

func (p *pack) close() error { return errors.Join(p.index.Close(), p.data.Close()) }

// below returns how many of the pack's hashes start with a byte less than b.
func (p *pack) below(b int) int64 {
	if b == 0 {
		return 0
	}
	return int64(binary.BigEndian.Uint32(p.header[len(indexMagic)+4*(b-1):]))
}

// find returns the offset of an object in the pack, or errNoObject.
func (p *pack) find(hash plumbing.Hash) (int64, error) {
	var entry plumbing.Hash
	for low, high := p.below(int(hash[0])), p.below(int(hash[0])+1); low < high; {
		row := (low + high) / 2
		if _, err := p.index.ReadAt(entry[:], int64(indexHeader)+row*int64(hashSize)); err != nil {
			return 0, fmt.Errorf("%s: %w", p.index.Name(), err)
		}
		switch order := bytes.Compare(entry[:], hash[:]); {
		case order < 0:
			low = row + 1
		case order > 0:
			high = row
		default:
			return p.offset(row)
		}
	}
	return 0, errNoObject
}

func (p *pack) offset(row int64) (int64, error) {
	const large = 1 << 31
	var word [8]byte
	count := p.below(256)
	column := int64(indexHeader) + count*int64(hashSize+4)
	_, err := p.index.ReadAt(word[:4], column+4*row)
	offset := int64(binary.BigEndian.Uint32(word[:]))
	if err == nil && offset >= large {
		_, err = p.index.ReadAt(word[:], column+4*count+8*(offset-large))
		offset = int64(binary.BigEndian.Uint64(word[:]) & math.MaxInt64)
	}
	return offset, err
}

// open returns the object at offset, or errDeclined if it or a base of it is too large.
func (p *pack) open(offset int64, tooLarge func(size int64) bool, bases *baseCache) (*object, error) {
	const streamed = 8 << 20
	header, err := p.scanner.SeekObjectHeader(offset)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.data.Name(), err)
	}
	if !header.Type.IsDelta() && streamed < header.Length && !tooLarge(header.Length) {
		own := p.newScanner() // the caller reads after the lock is released
		if _, err := own.SeekObjectHeader(offset); err != nil {
			return nil, err
		}
		content, err := own.ReadObject()
		return &object{content, header.Type, header.Length}, err
	}
	whole, err := p.inflate(header, tooLarge, bases)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.data.Name(), err)
	}
	return &object{io.NopCloser(bytes.NewReader(whole.data)), whole.kind, int64(len(whole.data))}, nil
}

// inflate reads the object whose header was just scanned. It follows a chain
// of deltas down to a whole or cached object, then applies them on the way back.
func (p *pack) inflate(header *packfile.ObjectHeader, tooLarge func(size int64) bool, bases *baseCache) (inflated, error) {
	const deepest = 4095 // git's own bound; a longer chain is a cycle
	type delta struct {
		offset int64
		data   []byte
	}
	var chain []delta
	base, cached := bases.get(p, header.Offset)
	for !cached {
		if tooLarge(header.Length) || len(chain) > deepest {
			return inflated{}, errDeclined
		}
		var content bytes.Buffer
		if _, _, err := p.scanner.NextObject(&content); err != nil {
			return inflated{}, err
		}
		if !header.Type.IsDelta() {
			base = inflated{header.Type, content.Bytes()}
			bases.put(p, header.Offset, base)
			break
		}
		chain = append(chain, delta{header.Offset, content.Bytes()})
		next := header.OffsetReference
		var err error
		if header.Type == plumbing.REFDeltaObject {
			if next, err = p.find(header.Reference); err != nil {
				return inflated{}, errDeclined
			}
		}
		base, cached = bases.get(p, next)
		if !cached {
			if header, err = p.scanner.SeekObjectHeader(next); err != nil {
				return inflated{}, err
			}
		}
	}
	for _, d := range slices.Backward(chain) {
		data, err := packfile.PatchDelta(base.data, d.data)
		if err != nil {
			return inflated{}, err
		}
		base.data = data
		bases.put(p, d.offset, base)
	}
	return base, nil
}

// inflated is an object held whole in memory.
type inflated struct {
	kind plumbing.ObjectType
	data []byte
}

// baseCache keeps recent objects, since neighbours in history are stored as
// deltas of one another. When it is full it starts again.
type baseCache struct {
	objects map[packOffset]inflated
	size    int
}

type packOffset struct {
	pack   *pack
	offset int64
}

func (c *baseCache) get(p *pack, offset int64) (inflated, bool) {
	o, ok := c.objects[packOffset{p, offset}]
	return o, ok
}

func (c *baseCache) put(p *pack, offset int64, o inflated) {
	const capacity = 64 << 20
	if c.objects == nil || c.size > capacity {
		*c = baseCache{objects: map[packOffset]inflated{}}
	}
	c.objects[packOffset{p, offset}] = o
	c.size += cap(o.data)
}
