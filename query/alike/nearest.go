package alike

import (
	"cmp"
	"iter"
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
	// words counts those that it is known to share.
	words int32
}

// overlap is what the words that a version shares with a subject add up to.
type overlap struct {
	// share sums the squares of their weights in the subject. The cosine is at most its root.
	guess, share float32
	words        int32
}

// candidates returns those of among that share words with the subject, if their overlap is enough. follow is
// given the words, heaviest first. One that it will not follow to its holders counts in every version's share.
func (s *Subject) candidates(among *snapshot.Set, follow func(*term) ([]snapshot.Posting, bool), isEnough func(overlap) bool) (found []candidate) {
	// The index does not have the length of a bead's vectors, so this and usualTitle stand in.
	const leastWords = 10
	m := s.measure
	if m.overlaps == nil {
		m.overlaps = make([]overlap, m.snap.Span())
	}
	m.met = m.met[:0]
	var untold float32
	for _, w := range s.words {
		share := float32(w.weight * w.weight)
		holders, isFollowed := follow(w.term)
		if !isFollowed {
			untold += share
		}
		for _, p := range holders {
			if !p.Shape.IsBead() || !among.Test(uint(p.Doc)) {
				continue
			}
			o := &m.overlaps[p.Doc]
			if o.words == 0 {
				m.met = append(m.met, p.Doc)
			}
			squared := float64(p.Count) / float64(p.Shape.Words()+leastWords)
			if p.Fields.Has(record.FieldTitle) {
				squared += titleWeight * titleWeight / usualTitle
			}
			o.guess += float32(w.weight * w.rarity * math.Sqrt(squared))
			o.share += share
			o.words++
		}
	}
	for _, doc := range m.met {
		o := m.overlaps[doc]
		m.overlaps[doc] = overlap{}
		o.share += untold
		if isEnough(o) {
			found = append(found, candidate{doc, o.guess * float32(timeOdds(s.Created, m.snap.Created(doc))), o.words})
		}
	}
	return found
}

// inOrder yields candidates, the best guess first.
func (m *Measure) inOrder(candidates []candidate) iter.Seq[candidate] {
	return order.Lazily(candidates, func(a, b candidate) int {
		if a.guess != b.guess {
			return cmp.Compare(b.guess, a.guess)
		}
		return m.snap.CompareBeads(a.doc, b.doc)
	})
}

// Nearest returns the versions in among that are most like the subject, the likeliest
// first. If there are enough, they have as many different texts as least.
// identity gives the versions of one bead one number. Another store may use its id for another.
func (s *Subject) Nearest(among *snapshot.Set, least int, identity func(snapshot.Doc) int) (matches []Match) {
	// Reading more texts, or following more postings, finds no more duplicates.
	const alwaysRead = 30
	budget := 4 * mostHolders
	// Copies of a text cost no reading, but a program may have filed one by the thousand.
	const mostCopies = 1000
	snap := s.measure.snap
	withinBudget := func(t *term) ([]snapshot.Posting, bool) {
		if t.holders == 0 || t.holders > budget {
			return nil, false
		}
		budget -= t.holders
		return snap.Postings(t.text, compared), true
	}
	candidates := s.candidates(among, withinBudget, func(overlap) bool { return true })
	if len(candidates) == 0 {
		candidates = s.contemporaries(among)
	}
	wanted := max(least, alwaysRead)
	texts := map[uint64]bool{}
	unmet := among.Clone()
	beads := 0
	for c := range s.measure.inOrder(candidates) {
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
			if unmet.Test(uint(doc)) && identity(doc) == identity(c.doc) && snap.Shape(doc).IsBead() {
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
			found = append(found, candidate{doc: doc, guess: float32(timeOdds(s.Created, snap.Created(doc)))})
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
