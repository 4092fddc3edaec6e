package rank

import (
	"cmp"
	"math/bits"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/passage"
)

// scorer computes BM25F from the snapshot's own statistics. Bluge's scoring is
// not used: its idf is nearly flat, and its statistics count every version in
// the index, so that an answer would depend on what else had been indexed.
type scorer struct {
	concepts []*concept
	// The reciprocals of the average lengths, times the dilutions.
	perBodyWord, perTitleWord float64
	// asked is the weight of the whole question.
	asked float64
}

func newScorer(snap *snapshot.Snapshot, concepts []*concept) *scorer {
	title, body := snap.Words()
	beads := float64(snap.Size())
	s := &scorer{
		concepts:     concepts,
		perBodyWord:  bodyDilution * beads / float64(max(body, 1)),
		perTitleWord: titleDilution * beads / float64(max(title, 1)),
	}
	for _, c := range concepts {
		if !c.extra {
			s.asked += c.weight()
		}
	}
	return s
}

// gain is what one occurrence list adds to a score, per unit of weight.
func (s *scorer) gain(p snapshot.Posting) float64 {
	const headline = 1<<bead.FieldTitle | 1<<bead.FieldID
	tf := 0.0
	if p.Fields&^headline != 0 {
		tf = float64(p.Count) / (1 - bodyDilution + s.perBodyWord*float64(p.Shape.BodyWords()))
	}
	if p.Fields&headline != 0 {
		tf += titleWeight / (1 - titleDilution + s.perTitleWord*float64(p.Shape.TitleWords()))
	}
	return tf * (saturation + 1) / (tf + saturation)
}

// candidate is a version that has some of a question's words.
type candidate struct {
	doc snapshot.Doc
	// covered is the weight of the words that it has.
	score, covered float32
	pin            Pin
	closed         bool
}

// candidates scores the versions in docs from the postings alone.
func (s *scorer) candidates(snap *snapshot.Snapshot, docs *snapshot.Set) []candidate {
	// A version's place in the list is the number of members of docs before it.
	words := docs.Words()
	before, list := make([]int32, len(words)), make([]candidate, 0, docs.Count())
	for i, word := range words {
		before[i] = int32(len(list))
		for ; word != 0; word &= word - 1 {
			list = append(list, candidate{doc: snapshot.Doc(64*i + bits.TrailingZeros64(word))})
		}
	}
	for _, c := range s.concepts {
		weight, covers := c.weight(), float32(0)
		if !c.extra {
			covers = float32(weight)
		}
		for _, p := range c.postings {
			if i, bit := p.Doc/64, uint64(1)<<(p.Doc%64); int(i) < len(words) && words[i]&bit != 0 {
				to := &list[int(before[i])+bits.OnesCount64(words[i]&(bit-1))]
				to.score += float32(weight * s.gain(p))
				to.covered += covers
				to.closed = p.Shape.Closed()
			}
		}
	}
	for i := range list {
		list[i].score *= float32(s.factor(list[i]))
	}
	return list
}

// share is the part of the question that a candidate has.
func (s *scorer) share(c candidate) float64 {
	if s.asked == 0 {
		return 1
	}
	return float64(c.covered) / s.asked
}

func (s *scorer) factor(c candidate) float64 {
	factor := 1 + coverageWeight*s.share(c)
	if c.closed {
		factor *= closedFactor
	}
	return factor
}

func (c *concept) posting(doc snapshot.Doc) (snapshot.Posting, bool) {
	i, found := slices.BinarySearchFunc(c.postings, doc, func(p snapshot.Posting, doc snapshot.Doc) int { return cmp.Compare(p.Doc, doc) })
	if !found {
		return snapshot.Posting{}, false
	}
	return c.postings[i], true
}

// window returns the most weight that lies within windowWords words of one text.
func (s *scorer) window(matches []passage.Match) (best float64) {
	var counts [maxConcepts]int
	inside, from := 0.0, 0
	move := func(m passage.Match, by int) {
		for set := m.Words; set != 0; set &= set - 1 {
			i := bits.TrailingZeros64(set)
			if counts[i] += by; counts[i] == (by+1)/2 {
				inside += float64(by) * s.concepts[i].weight()
			}
		}
	}
	for _, m := range matches {
		for ; matches[from].Text != m.Text || float64(m.Pos-matches[from].Pos) >= windowWords; from++ {
			move(matches[from], -1)
		}
		move(m, +1)
		best = max(best, inside)
	}
	return best
}

// pairs returns the weight of the question's pairs that also stand together in a text.
func (s *scorer) pairs(pairs [][2]int, matches []passage.Match) (weight float64) {
	// follows[i] holds the concepts that come shortly after concept i.
	var follows [maxConcepts]uint64
	for i, first := range matches {
		for _, second := range matches[i+1:] {
			if second.Text != first.Text || float64(second.Pos-first.Pos) > pairGap+1 {
				break
			}
			for set := first.Words; set != 0 && second.Start >= first.End; set &= set - 1 {
				follows[bits.TrailingZeros64(set)] |= second.Words
			}
		}
	}
	for _, pair := range pairs {
		if follows[pair[0]]&(1<<pair[1]) != 0 {
			weight += min(s.concepts[pair[0]].weight(), s.concepts[pair[1]].weight())
		}
	}
	return weight
}
