// Package alike measures how likely two beads are to be about the same work.
//
// The measure starts from the TF-IDF cosine of their texts, by the snapshot's own
// statistics. Then time, links and type each multiply the odds. So two copies of
// one text stay at 1, while a cosine of 0.5 falls to 0.25 for beads filed a year apart.
//
//	wording.go  the words of a bead, and their weights
//	nearest.go  finds the beads that are worth measuring
//	repeat.go   tells a duplicate from a bead that only reads like one
//	titles.go   finds the word that matters
package alike

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// The weights of the measure. docs/contributing/ranking.md says how they were chosen and checked.
const (
	// titleWeight is the length of a title's vector, where that of the rest is 1.
	titleWeight = 0.8
	// A fault is met by several people at about the same time. The odds fall towards
	// longAgoOdds, and are halfway there for beads that were filed halfwayDays apart.
	longAgoOdds = 1.0 / 6
	halfwayDays = 90
	// Whoever made one bead the other's parent or blocker knew both, and kept both.
	plannedOdds = 0.5
	// Whoever linked them as duplicates has said what the measure guesses.
	markedOdds = 10
	// Two people may well file one thing as a bug and as a task.
	otherTypeOdds = 0.8
	// closeText is the cosine under which a bead is on another subject.
	closeText = 0.2
)

// Match is a bead, and how like it is to another.
type Match struct {
	Doc  snapshot.Doc
	Card *bead.Card
	// Score is the measure, from 0 to 1.
	Score float64

	// text is the cosine, and the next three multiply its odds.
	text, time, link, kind float64
	subject                *Subject
	words                  []word
}

// match measures a version against the subject.
func (s *Subject) match(doc snapshot.Doc) Match {
	card := s.measure.snap.Card(doc)
	match := Match{Doc: doc, Card: card, subject: s, words: s.measure.wordsOf(doc), link: 1, kind: 1}
	match.text = cosine(s.weights, match.words)
	match.time = timeOdds(s.Created, card.Created)
	switch links := linksBetween(&s.Card, card); {
	case slices.ContainsFunc(links, bead.Edge.Retires):
		match.link = markedOdds
	case slices.ContainsFunc(links, bead.Edge.IsParent), slices.ContainsFunc(links, bead.Edge.IsBlocker):
		match.link = plannedOdds
	}
	if s.Type != "" && s.Type != card.Type {
		match.kind = otherTypeOdds
	}
	match.Score = withOdds(match.text, match.time*match.link*match.kind)
	return match
}

// Similarity is a Score as it is shown, in steps of 0.01.
func Similarity(score float64) float64 { return math.Round(100*score) / 100 }

// IsClose reports whether the two beads seem to be on one subject, whenever they were filed.
func (m *Match) IsClose() bool { return m.text >= closeText || m.link == markedOdds }

// Why splits Score into terms that add up to it.
func (m *Match) Why() (why []answer.Reason) {
	const leastShown = 0.005
	others := m.text
	for _, w := range m.words {
		if part := m.subject.weights[w.term] * w.weight; part >= leastShown {
			why = append(why, answer.Reason{What: fmt.Sprintf("%q (rarity %.1f)", w.written, w.rarity), Score: part})
			others -= part
		}
	}
	slices.SortStableFunc(why, func(a, b answer.Reason) int { return cmp.Compare(b.Score, a.Score) })
	dated := withOdds(m.text, m.time)
	linked := withOdds(dated, m.link)
	why = append(why,
		answer.Reason{What: "other words", Score: others},
		answer.Reason{What: "filed at another time", Score: dated - m.text},
		answer.Reason{What: "the link between them", Score: linked - dated},
		answer.Reason{What: "another type", Score: m.Score - linked},
	)
	return slices.DeleteFunc(why, func(r answer.Reason) bool { return math.Abs(r.Score) < leastShown })
}

// withOdds returns the chance whose odds are factor times those of another.
func withOdds(chance, factor float64) float64 {
	against := 1 - chance
	return chance * factor / (chance*factor + against)
}

func timeOdds(a, b time.Time) float64 {
	if a.IsZero() || b.IsZero() {
		return 1
	}
	days := a.Sub(b).Abs().Hours() / 24
	return longAgoOdds + (1-longAgoOdds)/(1+days/halfwayDays)
}

// linksBetween returns the edges from either bead to the other.
func linksBetween(a, b *bead.Card) []bead.Edge {
	return slices.DeleteFunc(slices.Concat(a.Edges, b.Edges), func(e bead.Edge) bool { return e.To != a.ID && e.To != b.ID })
}
