package dolt

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"bd-explore/internal/checked"
	"bd-explore/internal/wire"
)

// run says where the chunks of one stretch of the journal are. Its table has
// the stretch as its header, and the place of each chunk under the prefix of its address.
type run struct {
	stretch
	table *checked.Table
}

// stretch is a part of the journal.
type stretch struct {
	Start, End int64
	// Last is the root record that ends the stretch. It holds a hash of the whole
	// database and a time, so another journal will not have it at the same place.
	Last [rootRecordSize]byte
}

// place is the prefix of a chunk's address, and the offset and length of its record.
type place struct {
	prefix         uint64
	offset, length int64
}

// errBadRun means that a saved run is damaged, or does not describe this journal.
var errBadRun = errors.New("the cached offsets do not fit the journal")

func prefixKey(prefix uint64) string { return string(binary.BigEndian.AppendUint64(nil, prefix)) }

// newRun gives a run and the content of its file. It sorts places.
func newRun(s stretch, places []place) (*run, []byte) {
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.prefix, b.prefix) })
	var w checked.TableWriter
	var value wire.Writer
	for _, p := range places {
		value = value[:0]
		value.Uint(uint64(p.offset))
		value.Uint(uint64(p.length))
		w.Add(prefixKey(p.prefix), value)
	}
	var header wire.Writer
	header.Uint(uint64(s.Start))
	header.Uint(uint64(s.End))
	header.Bytes(s.Last[:])
	table, content := w.Finish(header)
	return &run{s, table}, content
}

func openRun(path string) (*run, error) {
	table, err := checked.OpenTable(path)
	if err != nil {
		return nil, err
	}
	header := wire.NewReader(table.Header)
	s := stretch{Start: int64(header.Uint()), End: int64(header.Uint())}
	copy(s.Last[:], header.Bytes())
	return &run{s, table}, nil
}

// withPrefix gives the places of the chunks with this prefix: as a rule, one or none.
func (r *run) withPrefix(prefix uint64) ([]place, error) { return r.under(prefixKey(prefix)) }

// places gives those of all the run's chunks.
func (r *run) places() ([]place, error) { return r.under("") }

func (r *run) under(key string) ([]place, error) {
	entries, err := r.table.Under(key)
	if err != nil {
		return nil, errBadRun
	}
	places := make([]place, len(entries))
	for i, e := range entries {
		value := wire.NewReader(e.Value)
		places[i] = place{binary.BigEndian.Uint64([]byte(e.Key)), int64(value.Uint()), int64(value.Uint())}
	}
	return places, nil
}
