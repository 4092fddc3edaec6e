package snapshot

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

// analyser turns records into postings.
type analyser struct {
	// byToken spares stemming a word twice, and byText numbers the terms.
	byToken, byText map[string]int32
	terms           []term
	// entries holds the terms of all documents, and ends where each document's end.
	entries []entry
	ends    []int
	// rows and frequencies hold the entries once they are sorted by term.
	rows        []uint32
	frequencies []uint32
}

type term struct {
	text string
	// rows counts its entries, and entry is one more than the index of the latest.
	rows, entry int32
}

type entry struct {
	term   int32
	fields record.Fields
	count  uint8
}

// maxVocabulary bounds what an analyser remembers between segments.
const maxVocabulary = 150_000

// reset prepares for a segment of size bytes of lines.
func (a *analyser) reset(size int) {
	if a.byToken == nil || len(a.byToken) > maxVocabulary {
		// A vocabulary grows as about the square root of its text.
		words := int(16 * math.Sqrt(float64(size)))
		a.byToken = make(map[string]int32, words)
		a.byText = make(map[string]int32, words)
		a.terms = make([]term, 0, words)
	}
	for i := range a.terms {
		a.terms[i] = term{text: a.terms[i].text}
	}
	a.entries = slices.Grow(a.entries[:0], size/10)
	a.ends = a.ends[:0]
}

// add puts a record's terms into the current document, and returns how many words its body has.
func (a *analyser) add(r *record.Record) (words int) {
	for _, t := range r.Texts {
		analysis.Scan(t.Body, func(token analysis.Token) {
			switch {
			case !token.IsWord():
			case countedFields.Has(t.Field):
				words++
			case t.Field == record.FieldID && (token.Pos == 0 || r.Kind == record.Memory):
				return // the prefix of an id would match every record, and the rest of a memory's is its title
			}
			a.note(a.ofToken(t.Body[token.Start:token.End], token.Kind), t.Field.Set())
		})
		if t.Field == record.FieldID { // which for a section is that of its whole document
			a.note(a.ofText(identityTerm(analysis.IDTerm(t.Body))), 0)
		}
	}
	a.note(a.ofText(analysis.IDTerm(r.ID)), record.FieldID.Set())
	a.note(a.ofText(identityTerm(analysis.IDTerm(r.ID))), 0)
	return words
}

// addCard puts into the current document what a bead has beyond its record.
func (a *analyser) addCard(b *bead.Bead) {
	for _, e := range b.Edges {
		a.note(a.ofText(analysis.IDTerm(e.To)), edgeTarget)
	}
	facets(b, func(term string) { a.note(a.ofText(term), 0) })
}

func (a *analyser) ofToken(token string, kind analysis.Kind) int32 {
	if kind == analysis.Ref { // the only kind that is spelled like another
		return a.ofText(analysis.Term(token, kind))
	}
	id, ok := a.byToken[token]
	if !ok {
		token = strings.Clone(token)
		id = a.ofText(analysis.Term(token, kind))
		a.byToken[token] = id
	}
	return id
}

func (a *analyser) ofText(text string) int32 {
	id, ok := a.byText[text]
	if !ok {
		id = int32(len(a.terms))
		text = strings.Clone(text)
		a.byText[text] = id
		a.terms = append(a.terms, term{text: text})
	}
	return id
}

// note records one occurrence of a term in the current document.
func (a *analyser) note(id int32, field record.Fields) {
	t := &a.terms[id]
	if t.entry == 0 || len(a.ends) > 0 && int(t.entry) <= a.ends[len(a.ends)-1] {
		a.entries = append(a.entries, entry{term: id})
		t.rows++
		t.entry = int32(len(a.entries))
	}
	e := &a.entries[t.entry-1]
	e.fields |= field
	if field&countedFields != 0 && e.count < maxCount {
		e.count++
	}
}

func (a *analyser) endDocument() { a.ends = append(a.ends, len(a.entries)) }

// invert calls visit with each term that a document has, in order, and with
// those documents and its frequency in each.
func (a *analyser) invert(visit func(term []byte, rows []uint32, frequencies []uint32) error) error {
	type sortable struct {
		start uint64 // of the text, which settles most comparisons
		id    int32
	}
	var used []sortable
	for id, t := range a.terms {
		if t.rows > 0 {
			var start [8]byte
			copy(start[:], t.text)
			used = append(used, sortable{binary.BigEndian.Uint64(start[:]), int32(id)})
		}
	}
	slices.SortFunc(used, func(x, y sortable) int {
		if x.start != y.start {
			return cmp.Compare(x.start, y.start)
		}
		return strings.Compare(a.terms[x.id].text, a.terms[y.id].text)
	})

	// A counting sort: next is where each term's next posting goes.
	next := make([]int32, len(a.terms))
	total := int32(0)
	for _, u := range used {
		next[u.id] = total
		total += a.terms[u.id].rows
	}
	a.rows = slices.Grow(a.rows[:0], int(total))[:total]
	a.frequencies = slices.Grow(a.frequencies[:0], int(total))[:total]
	start := 0
	for row, end := range a.ends {
		for _, e := range a.entries[start:end] {
			a.rows[next[e.term]] = uint32(row)
			a.frequencies[next[e.term]] = frequency(e.fields, e.count)
			next[e.term]++
		}
		start = end
	}
	var text []byte
	for _, u := range used {
		t := &a.terms[u.id]
		end := next[u.id]
		text = append(text[:0], t.text...)
		if err := visit(text, a.rows[end-t.rows:end], a.frequencies[end-t.rows:end]); err != nil {
			return err
		}
	}
	return nil
}
