package snapshot

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	seg "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
)

// iceDocument shows the frequencies of some terms to ice.New, as a document and its one field.
type iceDocument map[string]uint32

func (d iceDocument) Analyze()                       {}
func (d iceDocument) EachField(visit seg.VisitField) { visit(d) }
func (d iceDocument) Name() string                   { return termsField }
func (d iceDocument) Length() int                    { return len(d) }
func (d iceDocument) Value() []byte                  { return nil }
func (d iceDocument) Index() bool                    { return true }
func (d iceDocument) Store() bool                    { return false }
func (d iceDocument) IndexDocValues() bool           { return false }
func (d iceDocument) EachTerm(visit seg.VisitTerm) {
	for text, frequency := range d {
		visit(iceTerm{text, frequency})
	}
}

type iceTerm struct {
	text      string
	frequency uint32
}

func (t iceTerm) Term() []byte                   { return []byte(t.text) }
func (t iceTerm) Frequency() int                 { return int(t.frequency) }
func (t iceTerm) EachLocation(seg.VisitLocation) {}

// readBack lists every posting of a segment, as ice reads it.
func readBack(s seg.Segment) (postings []string) {
	dictionary := must(s.Dictionary(termsField))
	terms := dictionary.Iterator(nil, nil, nil)
	for term := must(terms.Next()); term != nil; term = must(terms.Next()) {
		it := must(must(dictionary.PostingsList([]byte(term.Term()), nil, nil)).Iterator(true, true, false, nil))
		for p := must(it.Next()); p != nil; p = must(it.Next()) {
			postings = append(postings, fmt.Sprint(term.Term(), " ", p.Number(), " ", frequency(fromFrequency(p.(*ice.Posting)))))
		}
	}
	return postings
}

func TestOurSegmentsReadLikeThoseOfIce(t *testing.T) {
	t.Parallel()
	// The larger sizes give common terms several chunks, and bitmaps of each kind.
	for _, size := range []int{1, 2, 300, 1024, 2049, 9000} {
		random := rand.New(rand.NewPCG(uint64(size), 1))
		documents := make([]seg.Document, size)
		rows := map[string][]uint32{}
		frequencies := map[string][]uint32{}
		for row := range documents {
			d := iceDocument{"everywhere": 0, fmt.Sprint("only-", row): uint32(2 + random.IntN(1<<14-2))}
			for range 5 {
				d[fmt.Sprint("w", int(random.ExpFloat64()*random.ExpFloat64()*10))] = uint32(2 + random.IntN(1<<14-2))
			}
			for term, f := range d {
				rows[term] = append(rows[term], uint32(row))
				frequencies[term] = append(frequencies[term], f)
			}
			documents[row] = d
		}
		theirs, _, err := ice.New(documents, func(string, int) float32 { return 0 })
		must(0, err)

		var w iceWriter
		out := bytes.NewBufferString("what comes before")
		must(0, w.begin(out, size, len(rows)))
		for _, term := range slices.Sorted(maps.Keys(rows)) {
			must(0, w.add([]byte(term), rows[term], frequencies[term]))
		}
		must(0, w.end(func(int) []byte { return nil }))
		ours := must(ice.Load(seg.NewDataBytes(out.Bytes())))

		if got, want := readBack(ours), readBack(theirs); ours.Count() != theirs.Count() || !slices.Equal(got, want) {
			t.Errorf("%d rows: got %d rows and %d postings, which differ from the %d of ice.New", size, ours.Count(), len(got), len(want))
		}
	}
}
