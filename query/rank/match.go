package rank

import (
	"strings"
	"unicode/utf8"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

// matcher finds a question's concepts in the text of a bead. It serves one goroutine.
type matcher struct {
	corpus
	// byTerm gives the concepts of each term, as bits by their index.
	byTerm map[string]uint64
	// starts holds, for each ASCII letter or sign, how the words of the terms that
	// begin with it must begin. Few words pass, and only those are stemmed.
	starts *[utf8.RuneSelf][]string
	halves map[string]bool
	// seen remembers the concepts of the tokens that passed.
	seen map[string]uint64
}

func newMatcher(concepts []*concept, within corpus) *matcher {
	m := &matcher{corpus: within, byTerm: map[string]uint64{}, starts: new([utf8.RuneSelf][]string), halves: map[string]bool{}}
	starts := func(start string) {
		if c := start[0]; c < utf8.RuneSelf && (len(m.starts[c]) == 0 || !strings.HasPrefix(start, m.starts[c][len(m.starts[c])-1])) {
			m.starts[c] = append(m.starts[c], start)
		}
	}
	for i, c := range concepts {
		for _, term := range c.terms {
			m.byTerm[term] |= 1 << i
			if term != "" {
				starts(term[:max(1, len(term)-2)]) // see analysis.Stem
			}
		}
		for _, half := range c.halves {
			m.halves[half] = true
		}
	}
	return m
}

// fork returns a matcher for another goroutine.
func (m *matcher) fork() *matcher {
	c := *m
	c.seen = make(map[string]uint64, 64)
	return &c
}

// find returns the matches in b, in the order of b.Texts.
func (m *matcher) find(b *bead.Bead) (matches []record.Match) {
	fields := m.fields(b.IsMemory())
	for index, t := range b.Record().Texts {
		if !fields.Has(t.Field) {
			continue
		}
		add := func(start int, token analysis.Token, surface string) {
			if concepts := m.conceptsOf(surface, token.Kind); concepts != 0 {
				matches = append(matches, record.Match{Text: index, Start: start, End: token.End, Pos: token.Pos, Words: concepts})
			}
		}
		ascii := analysis.IsASCII(t.Body)
		var previous analysis.Token
		analysis.Scan(t.Body, func(token analysis.Token) {
			surface := t.Body[token.Start:token.End]
			if token.Kind == analysis.Ref || m.mayMatch(surface) || !ascii && !analysis.IsASCII(surface) {
				add(token.Start, token, surface)
			}
			if len(m.halves) > 0 && token.Kind == analysis.Word {
				if head := strings.ToLower(t.Body[previous.Start:previous.End]); m.halves[head] {
					add(previous.Start, token, head+surface)
				}
				previous = token
			}
		})
	}
	return matches
}

func (m *matcher) mayMatch(surface string) bool {
	c := surface[0]
	if c-'A' < 26 {
		c += 'a' - 'A'
	}
	for _, start := range m.starts[c%utf8.RuneSelf] {
		// The last letter settles most, whatever its case.
		if n := len(start); len(surface) >= n && surface[n-1]|0x20 == start[n-1]|0x20 && strings.EqualFold(surface[:n], start) {
			return true
		}
	}
	return false
}

func (m *matcher) conceptsOf(surface string, kind analysis.Kind) uint64 {
	if kind == analysis.Ref {
		return m.byTerm[analysis.Term(surface, kind)]
	}
	concepts, ok := m.seen[surface]
	if !ok {
		concepts = m.byTerm[analysis.Term(surface, kind)]
		m.seen[surface] = concepts
	}
	return concepts
}
