package alike

import (
	"cmp"
	"math"
	"slices"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/order"
	"bd-explore/internal/record"
)

// candidate is a version with a guess at its Score, which is good only for comparing.
type candidate struct {
	doc   snapshot.Doc
	guess float32
}

// candidates returns those of among that have a word of the subject's in one of fields, and
// their order. The words are taken heaviest first, while their holders fit a budget.
func (s *Subject) candidates(among *snapshot.Set, fields record.Fields, budget int) (found []candidate, compare func(a, b candidate) int) {
	// The index does not have the length of a bead's vectors, so these stand in.
	const usualTitle, leastWords = 8, 10
	m := s.measure
	if m.guesses == nil {
		m.guesses = make([]float32, m.snap.Span())
	}
	for _, w := range s.words {
		if w.holders == 0 || w.holders > budget {
			continue
		}
		budget -= w.holders
		for _, p := range m.snap.Postings(w.text, fields) {
			if !p.Shape.IsBead() || !among.Test(uint(p.Doc)) {
				continue
			}
			if m.guesses[p.Doc] == 0 {
				found = append(found, candidate{doc: p.Doc})
			}
			squared := float64(p.Count) / float64(p.Shape.Words()+leastWords)
			if p.Fields.Has(record.FieldTitle) {
				squared += titleWeight * titleWeight / usualTitle
			}
			m.guesses[p.Doc] += float32(w.weight * w.rarity * math.Sqrt(squared))
		}
	}
	for i, c := range found {
		found[i].guess = m.guesses[c.doc] * float32(timeOdds(s.Created, m.snap.Created(c.doc)))
		m.guesses[c.doc] = 0
	}
	return found, func(a, b candidate) int {
		if a.guess != b.guess {
			return cmp.Compare(b.guess, a.guess)
		}
		return cmp.Or(m.snap.CompareBeads(a.doc, b.doc), cmp.Compare(m.snap.Digest(a.doc), m.snap.Digest(b.doc)))
	}
}

// Nearest returns the versions in among that are most like the subject, the likeliest
// first. If there are enough, they have as many different texts as least.
func (s *Subject) Nearest(among *snapshot.Set, least int) (matches []Match) {
	// Reading more texts, or following more postings, finds no more duplicates.
	const alwaysRead, budget = 30, 4 * mostHolders
	// Copies of a text cost no reading, but a program may have filed one by the thousand.
	const mostCopies = 1000
	snap := s.measure.snap
	candidates, compare := s.candidates(among, compared, budget)
	if len(candidates) == 0 {
		candidates = s.contemporaries(among)
	}
	wanted := max(least, alwaysRead)
	texts := map[uint64]bool{}
	unmet := among.Clone()
	beads := 0
	for c := range order.Lazily(candidates, compare) {
		if len(texts) == wanted || beads-len(texts) == mostCopies {
			break
		}
		if !unmet.Test(uint(c.doc)) {
			continue
		}
		beads++
		texts[snap.TextDigest(c.doc)] = true
		// A bead's versions come together: the guess favours the shortest, which is seldom the one to show.
		for _, doc := range snap.Versions(snap.ID(c.doc)) {
			if unmet.Test(uint(doc)) && snap.CompareBeads(doc, c.doc) == 0 && snap.Shape(doc).IsBead() {
				unmet.Clear(uint(doc))
				matches = append(matches, s.match(doc))
			}
		}
	}
	slices.SortFunc(matches, s.likelierFirst)
	return matches
}

// contemporaries returns the beads in among as candidates that have only their dates to tell them apart.
func (s *Subject) contemporaries(among *snapshot.Set) (found []candidate) {
	snap := s.measure.snap
	snapshot.Each(among, func(doc snapshot.Doc) {
		if snap.Shape(doc).IsBead() {
			found = append(found, candidate{doc, float32(timeOdds(s.Created, snap.Created(doc)))})
		}
	})
	return found
}

func (s *Subject) likelierFirst(a, b Match) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), s.measure.snap.CompareBeads(a.Doc, b.Doc))
}

// Finder returns what finds the subject's words in a record, so that passages can
// be chosen, and the weight of each bit of a match's Words.
func (s *Subject) Finder() (find func(*record.Record) []record.Match, weights []float64) {
	const mostWords = 64
	bits := map[string]uint64{}
	for _, w := range s.words {
		// A word that only the subject has would waste a bit.
		isShared := w.holders > 1 || w.holders == 1 && s.ID == ""
		if isShared && len(weights) < mostWords {
			bits[w.text] = 1 << len(weights)
			weights = append(weights, w.rarity)
		}
	}
	return func(r *record.Record) (matches []record.Match) {
		for i, text := range r.Texts {
			analysis.Scan(text.Body, func(t analysis.Token) {
				if bit := bits[analysis.Term(text.Body[t.Start:t.End], t.Kind)]; bit != 0 {
					matches = append(matches, record.Match{Text: i, Start: t.Start, End: t.End, Pos: t.Pos, Words: bit})
				}
			})
		}
		return matches
	}, weights
}
