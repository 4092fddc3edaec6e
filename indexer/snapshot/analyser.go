package snapshot

import (
	"strings"

	seg "github.com/blugelabs/bluge_segment_api"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/bead"
)

// analyser turns beads into the documents that ice builds a segment from.
type analyser struct {
	// byToken spares stemming a word twice, and byText numbers the terms.
	byToken, byText map[string]int32
	terms           []term
	// entries holds the terms of all documents, and ends where each document's end.
	entries []entry
	ends    []int
}

type term struct {
	text []byte
	// entry is one more than the index of the term's latest entry.
	entry int
}

type entry struct {
	term   int32
	fields bead.Fields
	count  uint8
}

// maxVocabulary bounds what an analyser remembers between segments.
const maxVocabulary = 150_000

func (a *analyser) reset() {
	if a.byToken == nil || len(a.byToken) > maxVocabulary {
		a.byToken, a.byText, a.terms = map[string]int32{}, map[string]int32{}, nil
	}
	for i := range a.terms {
		a.terms[i].entry = 0
	}
	a.entries, a.ends = a.entries[:0], a.ends[:0]
}

// add puts b's terms into the current document.
func (a *analyser) add(b *bead.Bead) Shape {
	words := 0
	for t := range b.Texts() {
		analysis.Scan(t.Body, func(token analysis.Token) {
			switch {
			case !token.IsWord():
			case bead.BodyFields.Has(t.Field):
				words++
			case t.Field == bead.FieldID && (token.Pos == 0 || b.IsMemory()):
				return // the prefix of an id would match every bead
			}
			a.note(a.ofToken(t.Body[token.Start:token.End], token.Kind), t.Field.Set())
		})
	}
	a.note(a.ofText(analysis.IDTerm(b.ID)), bead.FieldID.Set())
	for _, e := range b.Edges {
		a.note(a.ofText(analysis.IDTerm(e.To)), edgeTarget)
	}
	facets(b, func(term string) { a.note(a.ofText(term), 0) })
	return newShape(b, words)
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
		a.byText[text] = id
		a.terms = append(a.terms, term{text: []byte(text)})
	}
	return id
}

// note records one occurrence of a term in the current document.
func (a *analyser) note(id int32, field bead.Fields) {
	t := &a.terms[id]
	if t.entry == 0 || len(a.ends) > 0 && t.entry <= a.ends[len(a.ends)-1] {
		a.entries = append(a.entries, entry{term: id})
		t.entry = len(a.entries)
	}
	e := &a.entries[t.entry-1]
	e.fields |= field
	if field&bead.BodyFields != 0 && e.count < maxCount {
		e.count++
	}
}

func (a *analyser) endDocument() { a.ends = append(a.ends, len(a.entries)) }

func (a *analyser) documents() []seg.Document {
	documents, list := make([]document, len(a.ends)), make([]seg.Document, len(a.ends))
	start := 0
	for i, end := range a.ends {
		documents[i] = document{terms: a.terms, entries: a.entries[start:end]}
		list[i], start = &documents[i], end
	}
	return list
}

// document shows analysed terms to ice. It is the document, its one field, and
// a cursor over that field's terms, so that it allocates nothing.
type document struct {
	terms   []term
	entries []entry
	at      entry
}

func (d *document) Analyze()                       {}
func (d *document) EachField(visit seg.VisitField) { visit(d) }

func (d *document) Name() string         { return termsField }
func (d *document) Length() int          { return len(d.entries) }
func (d *document) Value() []byte        { return nil }
func (d *document) Index() bool          { return true }
func (d *document) Store() bool          { return false }
func (d *document) IndexDocValues() bool { return false }
func (d *document) EachTerm(visit seg.VisitTerm) {
	for _, d.at = range d.entries {
		visit(d)
	}
}

func (d *document) Term() []byte                   { return d.terms[d.at.term].text }
func (d *document) Frequency() int                 { return frequency(d.at.fields, d.at.count) }
func (d *document) EachLocation(seg.VisitLocation) {}
