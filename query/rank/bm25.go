package rank

import (
	"cmp"
	"math"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// scorer computes BM25F from the snapshot's own statistics. Bluge's scoring is
// not used: its idf is nearly flat, and its statistics count every version in
// the index, so that an answer would depend on what else had been indexed.
type scorer struct {
	concepts []*concept
	// perBodyWord is bodyDilution over the average length of a body.
	perBodyWord float64
	// asked is the weight of the whole question.
	asked float64
}

func newScorer(snap *snapshot.Snapshot, concepts []*concept) *scorer {
	s := &scorer{concepts: concepts, perBodyWord: bodyDilution * float64(snap.Size()) / float64(max(snap.Words(), 1))}
	for _, c := range concepts {
		if !c.extra {
			s.asked += c.weight()
		}
	}
	return s
}

// rarity is the inverse document frequency of a word that n of the records have.
func rarity(n, records int) float64 { return math.Log(1 + (float64(records-n)+0.5)/(float64(n)+0.5)) }

// Rarest returns the weight of a word that only one record has. It is the unit in
// which scores from stores of different sizes can be compared.
func Rarest(snap *snapshot.Snapshot) float64 { return rarity(1, snap.Size()) }

// gain is what one occurrence list adds to a score, per unit of weight.
func (s *scorer) gain(p snapshot.Posting) float64 {
	tf := 0.0
	if p.Fields&record.BodyFields != 0 {
		tf = float64(p.Count) / (1 - bodyDilution + s.perBodyWord*float64(p.Shape.Words()))
	}
	if p.Fields&^record.BodyFields != 0 {
		tf += titleWeight
	}
	if p.Fields&record.DataFields != 0 {
		tf += dataWeight
	}
	return tf * (saturation + 1) / (tf + saturation)
}

// candidate is a version that has some of a question's words.
type candidate struct {
	doc   snapshot.Doc
	score float32
	// covered is the weight of the words that it has.
	covered     float32
	occurrences uint16
	naming      Naming
	closed      bool
	// isWriting is set for a commit message or a section of a document.
	isWriting bool
	// chatter is set for a wisp or a message that has been set back.
	chatter bool
}

// candidates scores the versions in docs from the postings alone.
func (s *scorer) candidates(snap *snapshot.Snapshot, docs *snapshot.Set, named map[snapshot.Doc]Naming) []candidate {
	list := make([]candidate, 0, docs.Count())
	places := make([]int32, snap.Span())
	snapshot.Each(docs, func(doc snapshot.Doc) {
		places[doc] = int32(len(list))
		shape := snap.Shape(doc)
		list = append(list, candidate{doc: doc, closed: shape.Closed(), isWriting: !shape.Kind().InStore()})
	})
	for doc, naming := range named {
		if docs.Test(uint(doc)) {
			list[places[doc]].naming = naming
		}
	}
	for _, c := range s.concepts {
		weight := c.weight()
		for _, p := range c.postings {
			if !docs.Test(uint(p.Doc)) {
				continue
			}
			to := &list[places[p.Doc]]
			to.score += float32(weight * s.gain(p))
			to.occurrences += uint16(p.Count)
			if !c.extra {
				to.covered += float32(weight)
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
	if c.chatter {
		factor *= chatterFactor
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
