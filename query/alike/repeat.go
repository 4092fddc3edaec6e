package alike

import (
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/order"
	"bd-explore/internal/record"
	"bd-explore/query/mention"
)

const (
	// leastScore makes a pair worth reporting, if the cosine of their titles is leastTitle.
	// Beads that were planned together often share most of a description.
	leastScore = 0.45
	leastTitle = 0.55
	// leastReworded takes the place of leastScore if each title says something that the other does not.
	leastReworded = 0.6
	// leastShared is how many words two beads must share, unless they have the same title.
	// "Test bead" is half of a great many titles.
	leastShared = 4
)

// Duplicate returns the bead in among that b is likely a duplicate of. It keeps to pairs that are
// worth someone's attention, and would rather miss one. Its cost does not grow with the store.
//
// b may have been filed just now, and need not be in the snapshot. A bead with its id is
// b itself, or another store's copy of it.
func (m *Measure) Duplicate(b *bead.Bead, among *snapshot.Set) (Match, bool) {
	docs := m.titledLike(&b.Card, among)
	if len(docs) == 0 || !mayRepeat(&b.Card) {
		return Match{}, false
	}
	s := m.Subject(b)
	var matches []Match
	for _, doc := range docs {
		matches = append(matches, s.match(doc))
	}
	slices.SortFunc(matches, s.likelierFirst)
	i := slices.IndexFunc(matches, s.repeats)
	if i < 0 || s.isRoutine(matches) {
		return Match{}, false
	}
	return matches[i], true
}

// titledLike returns a few other beads in among whose titles are near enough to c's. It reads no prose.
func (m *Measure) titledLike(c *bead.Card, among *snapshot.Set) (docs []snapshot.Doc) {
	const mostMet, mostKept = 24, 6
	// With this budget, no word is followed whose holders were not counted to the end.
	const budget = mostHolders - 1
	title := m.Subject(&bead.Bead{Card: *c})
	met := 0
	for near := range order.Lazily(title.candidates(among, record.FieldTitle.Set(), budget)) {
		other := m.snap.Card(near.doc)
		isOther := other.ID != c.ID && mayRepeat(other) && !m.snap.Shape(near.doc).Unexported()
		if isOther && cosine(title.weights, m.readTitle(other.Title)) >= leastTitle {
			docs = append(docs, near.doc)
		}
		met++
		if met == mostMet || len(docs) == mostKept {
			break
		}
	}
	return docs
}

// isRoutine reports whether work with the subject's title has been finished more than once, as for each release.
func (s *Subject) isRoutine(matches []Match) bool {
	finished := 0
	for _, m := range matches {
		if !m.Card.Live() && analysis.TitleKey(m.Card.Title) == analysis.TitleKey(s.Title) {
			finished++
		}
	}
	return finished > 1
}

// repeats reports whether a match is close enough, and is not alike for some other reason.
func (s *Subject) repeats(m Match) bool {
	if m.Score < leastScore {
		return false
	}
	other := s.measure.snap.Bead(m.Doc)
	if knowEachOther(s.Bead, other) || isWithin(&s.Card, m.Card) || isWithin(m.Card, &s.Card) {
		return false
	}
	if analysis.TitleKey(s.Title) == analysis.TitleKey(other.Title) {
		return !haveOtherParents(&s.Card, &other.Card) // the same step of two plans
	}
	shared := 0
	for _, w := range m.words {
		if s.weights[w.term] > 0 {
			shared++
		}
	}
	return shared >= leastShared && titlesAgree(s.Bead, other, m.Score)
}

// titlesAgree is false if two beads with that score differ in the word that matters. The
// rules are about where words stand, and know only those that hold English together.
func titlesAgree(x, y *bead.Bead, score float64) bool {
	a := titleBeside(x.Title, y.Title)
	b := titleBeside(y.Title, x.Title)
	// A fault is often told as what does not happen: "Retry uploads", "Uploads are not retried".
	isRetold := x.Description != "" && y.Description != "" && !slices.Equal(a.shared, b.shared)
	switch {
	case a.negates() != b.negates() && !isRetold:
		return false
	case fillOneSlot(a, b), tradePlaces(a, b), haveOtherNumbers(a, b), a.isAbout(), b.isAbout():
		return false
	case a.saysMore() && b.saysMore():
		return score >= leastReworded
	}
	return true
}

// IsWork is false for the records that bd's own machinery files, many alike.
func IsWork(c *bead.Card) bool {
	// The steps of a workflow are made anew for each run.
	isStep := strings.Contains(c.ID, "-mol-") || strings.Contains(c.ID, "-wisp-")
	return !isStep && !slices.Contains([]string{"event", "gate", "molecule", "merge-request", "convoy"}, c.Type)
}

// mayRepeat reports whether a bead is work, and no other stands for it yet.
func mayRepeat(c *bead.Card) bool { return IsWork(c) && !slices.ContainsFunc(c.Edges, retires) }

// knowEachOther reports whether one bead is linked to the other, or names it.
func knowEachOther(a, b *bead.Bead) bool {
	names := func(from, to *bead.Bead) bool {
		return from.Record().AnyText(record.ProseFields, func(text string) bool { return strings.Contains(text, to.ID) && mention.Cites(text, to.ID) })
	}
	return len(linksBetween(&a.Card, &b.Card)) > 0 || names(a, b) || names(b, a)
}

// isWithin reports whether two types make one bead a part of another, or a fault in what another builds or has built.
func isWithin(part, whole *bead.Card) bool {
	isFault := part.Type == "bug" && (whole.Type == "feature" || !whole.Live())
	return part.Type != "" && part.Type != whole.Type && (isFault || whole.Type == bead.Epic)
}

func haveOtherParents(a, b *bead.Card) bool {
	isShared := func(e bead.Edge) bool { return e.IsParent() && slices.Contains(b.Edges, e) }
	return slices.ContainsFunc(a.Edges, bead.Edge.IsParent) && slices.ContainsFunc(b.Edges, bead.Edge.IsParent) &&
		!slices.ContainsFunc(a.Edges, isShared)
}
