package link

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// word is what the snapshot knows of a term.
type word struct {
	docs   *snapshot.Set // nil if there are none
	weight float64
}

// shareInBead returns the share of terms that a version has, of those that any has.
func (g *guesser) shareInBead(terms []string, doc snapshot.Doc) float64 {
	var all, had float64
	for _, term := range terms {
		w := g.word(term)
		if w.docs == nil {
			continue
		}
		all += w.weight
		if w.docs.Test(uint(doc)) {
			had += w.weight
		}
	}
	return ratio(had, all)
}

// shareOfTitle returns the share of a version's title whose terms pass has. It
// returns 0 as soon as that is sure to be less than needed, since each word is a look-up.
func (g *guesser) shareOfTitle(c *closing, has func(term string) bool, needed float64) float64 {
	if c.title == nil {
		c.title = g.termsOf(g.snap.Card(c.doc).Title)
	}
	var all, had float64
	for _, term := range c.title {
		if has(term) {
			had += g.word(term).weight
		}
	}
	for _, term := range c.title {
		if had == 0 || had < needed*all {
			return 0
		}
		all += g.word(term).weight
	}
	return ratio(had, all)
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

func (g *guesser) word(term string) word {
	w, known := g.words[term]
	if known {
		return w
	}
	postings := g.snap.Postings(term, record.ProseFields)
	w.weight = math.Log(1 + float64(g.snap.Size())/float64(1+len(postings)))
	if len(postings) > 0 {
		w.docs = g.snap.NewSet()
	}
	for _, p := range postings {
		w.docs.Set(uint(p.Doc))
	}
	g.words[term] = w
	return w
}

// inMessage returns a test of whether a commit's message has a term.
func (g *guesser) inMessage(row commits.Row) func(term string) bool {
	if g.messages[row] == nil {
		g.messages[row] = g.termsOf(g.index.Message(row))
	}
	terms := g.messages[row]
	return func(term string) bool {
		_, found := slices.BinarySearch(terms, term)
		return found
	}
}

// termsOf returns the terms of a text's words, in order and each once.
func (g *guesser) termsOf(text string) (terms []string) {
	analysis.Scan(text, func(t analysis.Token) {
		if !t.IsWord() && t.Kind != analysis.Part {
			return
		}
		token := text[t.Start:t.End]
		if g.terms[token] == "" {
			g.terms[token] = analysis.Term(token, t.Kind)
		}
		terms = append(terms, g.terms[token])
	})
	slices.Sort(terms)
	return slices.Compact(terms)
}

// mayHave returns a test that each of a text's terms passes, and few others.
func mayHave(text string) func(term string) bool {
	isForeign := strings.ContainsFunc(text, func(r rune) bool {
		return r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number)
	})
	text = strings.ToLower(text)
	return func(term string) bool { return isForeign || strings.Contains(text, analysis.Root(term)) }
}
