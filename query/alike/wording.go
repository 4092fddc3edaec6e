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
	// mostHolders is where counting stops: a word that so many beads have is as common as any.
	mostHolders = 2000
)

// Measure compares the beads of a snapshot. It remembers what it has read, and serves one goroutine.
type Measure struct {
	snap   *snapshot.Snapshot
	terms  map[string]*term
	tokens map[token]*term
	// texts holds the vectors that have been read, by the digest of their text.
	texts map[uint64][]word
	// guesses is room for candidates to add up in, by Doc. It is all zeros between uses.
	guesses []float32
}

// New returns the Measure of a snapshot.
func New(snap *snapshot.Snapshot) *Measure {
	return &Measure{snap: snap, terms: map[string]*term{}, tokens: map[token]*term{}, texts: map[uint64][]word{}}
}

type token struct {
	written string
	kind    analysis.Kind
}

// term is a term of the index.
type term struct {
	// written is how it was spelled when it was first met.
	text, written string
	// holders counts the beads that have it.
	holders int
	rarity  float64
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
func (m *Measure) Subject(b *bead.Bead) *Subject {
	s := &Subject{Bead: b, measure: m, words: m.read(b.Record()), weights: map[*term]float64{}}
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
	return vector(m.appendWords(nil, title), func(w word) float64 { return w.rarity })
}

// appendWords appends a word of weight 1 for each token of text that is no filler.
func (m *Measure) appendWords(words []word, text string) []word {
	text = text[:min(len(text), comparedText)]
	analysis.Scan(text, func(t analysis.Token) {
		if term := m.term(text[t.Start:t.End], t.Kind); term != nil {
			words = append(words, word{term, 1})
		}
	})
	return words
}

// term returns the term of a token, or nil for a filler. In a small store one could pass for a rare word.
func (m *Measure) term(written string, kind analysis.Kind) *term {
	if t, known := m.tokens[token{written, kind}]; known {
		return t
	}
	var t *term
	if text := analysis.Term(written, kind); !isFiller(analysis.Fold(written)) {
		if m.terms[text] == nil {
			holders := m.snap.Holders(text, compared, mostHolders)
			beads := min(m.snap.Size(), mostHolders) + 1
			m.terms[text] = &term{text, strings.ToLower(written), holders, math.Log(1 + float64(beads)/float64(max(holders, 1)))}
		}
		t = m.terms[text]
	}
	m.tokens[token{written, kind}] = t
	return t
}

// vector adds up the words of each term, weighs the sums, and scales them to length 1.
func vector(words []word, weigh func(word) float64) (sums []word) {
	places := make(map[*term]int, len(words))
	for _, w := range words {
		if place, seen := places[w.term]; seen {
			sums[place].weight += w.weight
		} else {
			places[w.term] = len(sums)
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
