package wire

import (
	"errors"
	"math"
	"reflect"
	"testing"
	"time"
)

// sample is a record with one value of each kind.
type sample struct {
	Uint  uint64
	Int   int
	Bool  bool
	Text  string
	Texts []string
	Bytes string
	Time  string
}

const timeLayout = time.RFC3339Nano

func (s sample) encode(t *testing.T) []byte {
	at, err := time.Parse(timeLayout, s.Time)
	if err != nil {
		t.Fatal(err)
	}
	var w Writer
	w.Uint(s.Uint)
	w.Int(s.Int)
	w.Bool(s.Bool)
	w.Text(s.Text)
	w.Texts(s.Texts)
	w.Bytes([]byte(s.Bytes))
	w.Time(at)
	return w
}

func decode(data []byte) (sample, error) {
	r := NewReader(data)
	s := sample{r.Uint(), r.Int(), r.Bool(), r.Text(), r.Texts(), string(r.Bytes()), r.Time().Format(timeLayout)}
	return s, r.Err()
}

func samples() []sample {
	return []sample{
		{Time: "0001-01-01T00:00:00Z"},
		{math.MaxUint64, math.MinInt, true, "海\x00象", []string{"", "a"}, "\xff\x00", "2026-01-02T03:04:05.000000006+05:45"},
		{128, math.MaxInt, false, "", []string{""}, "", "1969-12-31T23:59:59.5-08:00"},
		{1, -1, true, "x", nil, "y", "9999-12-31T23:59:59Z"},
	}
}

func TestOnlyAWholeRecordIsReadBack(t *testing.T) {
	for _, want := range samples() {
		data := want.encode(t)
		if got, err := decode(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
		for n := range data {
			if _, err := decode(data[:n]); !errors.Is(err, ErrMalformed) {
				t.Errorf("%d of the %d bytes of %+v: %v", n, len(data), want, err)
			}
		}
		if _, err := decode(append(data, 0)); !errors.Is(err, ErrMalformed) {
			t.Errorf("a byte after %+v: %v", want, err)
		}
	}
}

func TestALengthCannotExceedTheRecord(t *testing.T) {
	for _, n := range []int{-1, 3, math.MaxInt} {
		var w Writer
		w.Int(n)
		r := NewReader(append(w, 2, 2))
		if got, next := r.Len(), r.Int(); got != 0 || next != 0 || r.Err() == nil {
			t.Errorf("length %d: read %d, then %d, with error %v", n, got, next, r.Err())
		}
	}
}

func TestAppendingToBytesLeavesTheRecordAlone(t *testing.T) {
	var w Writer
	w.Text("one")
	w.Text("two")
	r := NewReader(w)
	if first, second := append(r.Bytes(), "!!!"...), r.Text(); string(first) != "one!!!" || second != "two" {
		t.Errorf("got %q and %q", first, second)
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte("\x01\x02\x01\x02a\x02\x02b\x02c\x01\x02\x04\x78"))
	f.Add([]byte("\x00\x00\x00\x00\xfe\xff\xff\xff\x0f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := decode(data)
		if size := len(got.Text) + len(got.Texts) + len(got.Bytes); size > len(data) {
			t.Fatalf("%d bytes gave %d", len(data), size)
		}
		if _, odd := time.Parse(timeLayout, got.Time); err != nil || odd != nil {
			return
		}
		again, err := decode(got.encode(t))
		got.Time = again.Time
		if err != nil || !reflect.DeepEqual(again, got) { // the zero instant keeps no zone
			t.Fatalf("%+v came back as %+v, %v", got, again, err)
		}
	})
}
