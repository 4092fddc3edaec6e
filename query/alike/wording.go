package alike

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

const (
	// compared holds the fields that say what is to be done. What happened later,
	// in notes and comments, does not make beads duplicates.
	compared record.Fields = 1<<record.FieldTitle | 1<<record.FieldDescription | 1<<record.FieldDesign | 1<<record.FieldAcceptance
	// comparedText is how much of each is read, in bytes. What follows is as a rule a log.
	comparedText = 4 << 10
	// usualTitle is a number of words.
	usualTitle = 8
	// mostHolders is where counting stops: a word that so many beads have is as common as any.
	mostHolders = 2000
)

// Measure compares the beads of a snapshot. It remembers what it has read, and serves one goroutine.
type Measure struct {
	snap   *snapshot.Snapshot
	terms  map[string]*term
	tokens map[token]*spelling
	// texts holds the vectors that have been read, by the digest of their text.
	texts map[uint64][]word
	// overlaps is room for candidates to add up in, by Doc. It is all zeros between uses, and met lists what is not.
	overlaps []overlap
	met      []snapshot.Doc
	// holders is room for newTerm.
	holders []snapshot.Posting
}

// New returns the Measure of a snapshot.
func New(snap *snapshot.Snapshot) *Measure {
	return &Measure{snap: snap, terms: map[string]*term{}, tokens: map[token]*spelling{}, texts: map[uint64][]word{}}
}

type token struct {
	written string
	kind    analysis.Kind
}

// spelling is what a token comes to.
type spelling struct {
	// text is that of its term.
	folded, text string
	// term is nil for a filler, which in a small store could pass for a rare word.
	term *term
}

// term is a term of the index.
type term struct {
	// written is how it was spelled when it was first met.
	text, written string
	// holders counts the beads that have it.
	holders int
	rarity  float64
	// inTitles lists those of them that have it in their title, unless they were too many to count.
	inTitles []snapshot.Posting
	// place is where vector last put the term's sum.
	place int
}

// word is a term in one bead.
type word struct {
	*term
	weight float64
}

// Subject is the bead that others are compared with. It need not be in the snapshot.
type Subject struct {
	*bead.Bead
	measure *Measure
	// words has the heaviest first.
	words   []word
	weights map[*term]float64
}

// Subject prepares b for comparing.
func (m *Measure) Subject(b *bead.Bead) *Subject { return m.subject(b, m.read(b.Record())) }

func (m *Measure) subject(b *bead.Bead, words []word) *Subject {
	s := &Subject{Bead: b, measure: m, words: words, weights: make(map[*term]float64, len(words))}
	slices.SortStableFunc(s.words, func(a, b word) int { return cmp.Compare(b.weight, a.weight) })
	for _, w := range s.words {
		s.weights[w.term] = w.weight
	}
	return s
}

func (m *Measure) wordsOf(doc snapshot.Doc) []word {
	digest := m.snap.TextDigest(doc)
	if m.texts[digest] == nil {
		m.texts[digest] = m.read(m.snap.Record(doc))
	}
	return m.texts[digest]
}

// read returns a record's vector. The title is weighed apart from the rest, so that a long description does not drown it.
func (m *Measure) read(r *record.Record) []word {
	var words []word
	for _, t := range r.Texts {
		if compared.Has(t.Field) && t.Field != record.FieldTitle {
			words = m.appendWords(words, t.Body)
		}
	}
	words = vector(words, func(w word) float64 { return w.rarity * (1 + math.Log(w.weight)) })
	for _, w := range m.readTitle(r.Title) {
		words = append(words, word{w.term, titleWeight * w.weight})
	}
	return vector(words, func(w word) float64 { return w.weight })
}

func (m *Measure) readTitle(title string) []word {
	return vector(m.appendWords(make([]word, 0, usualTitle), title), func(w word) float64 { return w.rarity })
}

// appendWords appends a word of weight 1 for each token of text that is no filler.
func (m *Measure) appendWords(words []word, text string) []word {
	text = text[:min(len(text), comparedText)]
	analysis.Scan(text, func(t analysis.Token) {
		if term := m.spell(text[t.Start:t.End], t.Kind).term; term != nil {
			words = append(words, word{term, 1})
		}
	})
	return words
}

func (m *Measure) spell(written string, kind analysis.Kind) *spelling {
	if s := m.tokens[token{written, kind}]; s != nil {
		return s
	}
	written = strings.Clone(written) // side by side, the keys are quicker to compare
	s := &spelling{folded: analysis.Fold(written), text: analysis.Term(written, kind)}
	if !isFiller(s.folded) {
		if m.terms[s.text] == nil {
			m.terms[s.text] = m.newTerm(s.text, written)
		}
		s.term = m.terms[s.text]
	}
	m.tokens[token{written, kind}] = s
	return s
}

func (m *Measure) newTerm(text, written string) *term {
	m.holders = m.snap.Holders(m.holders[:0], text, compared, mostHolders)
	beads := min(m.snap.Size(), mostHolders) + 1
	t := &term{text: text, written: strings.ToLower(written), holders: len(m.holders)}
	t.rarity = math.Log(1 + float64(beads)/float64(max(t.holders, 1)))
	if t.holders < mostHolders {
		t.inTitles = slices.Clone(slices.DeleteFunc(m.holders, func(p snapshot.Posting) bool { return !p.Fields.Has(record.FieldTitle) }))
	}
	return t
}

// vector adds up the words of each term, weighs the sums, and scales them to length 1. It overwrites words.
func vector(words []word, weigh func(word) float64) []word {
	sums := words[:0]
	for _, w := range words {
		if w.place < len(sums) && sums[w.place].term == w.term {
			sums[w.place].weight += w.weight
		} else {
			w.place = len(sums)
			sums = append(sums, w)
		}
	}
	squares := 0.0
	for i := range sums {
		sums[i].weight = weigh(sums[i])
		squares += sums[i].weight * sums[i].weight
	}
	for i := range sums {
		sums[i].weight /= math.Sqrt(squares)
	}
	return sums
}

func cosine(weights map[*term]float64, words []word) (sum float64) {
	for _, w := range words {
		sum += weights[w.term] * w.weight
	}
	// Rounded, so that it is exactly 1 for two copies, and the same from either side.
	return math.Round(sum*1e9) / 1e9
}
