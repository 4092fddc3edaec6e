package rank

import (
	"strings"
	"unicode/utf8"

	"bd-explore/indexer/analysis"
	"bd-explore/internal/record"
)

// matcher finds a question's concepts in the text of a record. It serves one goroutine.
type matcher struct {
	places Places
	// byTerm gives the concepts of each term, as bits by their index.
	byTerm map[string]uint64
	halves map[string]bool
	// initials holds the first byte of each term.
	initials string
	// seen remembers the concepts of the tokens that have been met.
	seen map[string]uint64
}

func newMatcher(concepts []*concept, places Places) *matcher {
	m := &matcher{places: places, byTerm: map[string]uint64{}, halves: map[string]bool{}, seen: map[string]uint64{}}
	for i, c := range concepts {
		for _, term := range c.terms {
			m.byTerm[term] |= 1 << i
			m.initials += term[:min(len(term), 1)]
		}
		for _, half := range c.halves {
			m.halves[half] = true
		}
	}
	return m
}

// find returns the matches in r, in the order of its texts.
func (m *matcher) find(r *record.Record) (matches []record.Match) {
	fields := m.places[r.Kind]
	for index, t := range r.Texts {
		if !fields.Has(t.Field) {
			continue
		}
		add := func(start int, token analysis.Token, surface string) {
			if concepts := m.conceptsOf(surface, token.Kind); concepts != 0 {
				matches = append(matches, record.Match{Text: index, Start: start, End: token.End, Pos: token.Pos, Words: concepts})
			}
		}
		var previous analysis.Token
		analysis.Scan(t.Body, func(token analysis.Token) {
			surface := t.Body[token.Start:token.End]
			add(token.Start, token, surface)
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

func (m *matcher) conceptsOf(surface string, kind analysis.Kind) uint64 {
	if kind == analysis.Ref {
		return m.byTerm[analysis.Term(surface, kind)]
	}
	const lowerCase = 0x20 // digits, dots and dashes have this bit too
	if surface[0] < utf8.RuneSelf && strings.IndexByte(m.initials, surface[0]|lowerCase) < 0 {
		return 0 // a term starts as its word does, which spares stemming most words
	}
	concepts, ok := m.seen[surface]
	if !ok {
		concepts = m.byTerm[analysis.Term(surface, kind)]
		m.seen[surface] = concepts
	}
	return concepts
}
