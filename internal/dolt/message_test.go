package dolt

import (
	"bytes"
	"errors"
	"slices"
	"testing"
)

func TestUnknownMessagesAreRefused(t *testing.T) {
	for name, chunk := range map[string][]byte{
		"identifier":      buildMessage("RTV2", fields{}),
		"extra field":     buildMessage("RTVL", fields{5: uint8(1)}),
		"feature version": buildMessage("RTVL", fields{0: int64(featureVersion + 1)}),
		"inner message":   buildMessage("RTVL", fields{1: buildMessage("ADRM", fields{6: uint8(1)})}),
	} {
		if _, err := storeOf(chunk).tablesOf(hashOf(chunk)); !errors.Is(err, ErrUnsupported) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLongValues(t *testing.T) {
	leaf := buildMessage("BLOB", fields{0: []byte("in a blob")})
	address := hashOf(leaf)
	db := storeOf(leaf)
	for _, c := range []struct {
		encoding encoding
		cell     []byte
		want     string
	}{
		{encodingTextAdaptive, []byte("\x00inline"), "inline"},
		{encodingTextAdaptive, []byte("\x00as long as a hash!!"), "as long as a hash!!"},
		{encodingTextAdaptive, append([]byte{9}, address[:]...), "in a blob"},
		{encodingTextAddress, address[:], "in a blob"},
		{encodingTextAddress, make([]byte, hashSize), ""},
		// Rows that were not rewritten when their column's encoding changed.
		{encodingTextAdaptive, address[:], "in a blob"},
		{encodingTextAddress, []byte("\x00inline"), "inline"},
	} {
		if got, err := db.decode(c.encoding, c.cell); string(got.Bytes) != c.want || err != nil {
			t.Errorf("%q in encoding %d is %q: %v", c.cell, c.encoding, got.Bytes, err)
		}
	}
	for _, cell := range [][]byte{[]byte("short"), bytes.Repeat([]byte{1}, hashSize)} {
		if _, err := db.decode(encodingTextAdaptive, cell); !errors.Is(err, ErrDamaged) {
			t.Errorf("%q: %v", cell, err)
		}
	}
}

// tower gives a leaf under nodes that each have the one below as all their children. The top is last.
func tower(leaf []byte, parent func(level uint8, children []byte) []byte) [][]byte {
	chunks := [][]byte{leaf}
	for level := range uint8(maxLevel) {
		child := hashOf(chunks[level])
		chunks = append(chunks, parent(level+1, slices.Repeat(child[:], 10)))
	}
	return chunks
}

func TestAFewChunksCannotPoseAsEndlessData(t *testing.T) {
	for _, payload := range [][]byte{nil, make([]byte, 1<<20)} {
		chunks := tower(buildMessage("BLOB", fields{0: payload}), func(level uint8, children []byte) []byte {
			return buildMessage("BLOB", fields{1: children, 4: level})
		})
		if _, err := storeOf(chunks...).blob(hashOf(chunks[maxLevel])); err == nil {
			t.Errorf("read a value of 10^16 times %d bytes", len(payload))
		}
	}

	nullKeys := make([]byte, 20)
	offsets := []uint16{0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20}
	chunks := tower(buildMessage("TUPM", fields{0: nullKeys, 1: offsets, 3: nullKeys, 4: offsets}), func(level uint8, children []byte) []byte {
		return buildMessage("TUPM", fields{0: nullKeys, 1: offsets, 7: children, 10: level})
	})
	db := storeOf(chunks...)
	top := must(db.node(hashOf(chunks[maxLevel])))
	scanErr := db.eachEntry(top, func(*cursor) error { return nil })
	seekErr := db.seek(top, keyOrder{encodingString}, [][]byte{nil}, func(_, _ []byte) error { return nil })
	if !errors.Is(scanErr, ErrDamaged) || !errors.Is(seekErr, ErrDamaged) {
		t.Error(scanErr, seekErr)
	}
}
