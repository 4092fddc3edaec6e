package alike

import (
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/mention"
)

const (
	// leastScore makes a pair worth reporting, if the cosine of their titles is leastTitle.
	// Beads that were planned together often share most of a description.
	leastScore = 0.45
	leastTitle = 0.55
	// leastLone is the share of a title that one word must be, if another has only that in common with it.
	// In a large store, every rare word is in some unrelated titles.
	leastLone = 0.75
	// leastReworded takes the place of leastScore if each title says something that the other does not.
	leastReworded = 0.6
	// leastShared is how many words two beads must share, unless they have the same title.
	// "Test bead" is half of a great many titles.
	leastShared = 4
)

// Duplicate returns the bead in among that a version is likely a duplicate of. It keeps to pairs that are
// worth someone's attention, and would rather miss one. Its cost does not grow with the store.
func (m *Measure) Duplicate(doc snapshot.Doc, among *snapshot.Set) (Match, bool) {
	own := carded{doc, m.snap.Card(doc)}
	if !mayRepeat(own.Card) {
		return Match{}, false
	}
	near := m.titledLike(own.Card, among)
	if isRoutine(own.Card, near) {
		return Match{}, false
	}
	var s *Subject // most beads are told from the others by their titles, and their prose is not read
	var repeated []Match
	for _, other := range near {
		least, isApart := m.scoreNeeded(own, other)
		if isApart {
			continue
		}
		if s == nil {
			s = m.Subject(m.snap.Bead(doc))
		}
		match := s.match(other.doc)
		sharesEnough := match.sharedWords() >= leastShared || haveOneTitle(own.Card, other.Card)
		if match.Score >= least && sharesEnough && !knowEachOther(s.Bead, m.snap.Bead(other.doc)) {
			repeated = append(repeated, match)
		}
	}
	if repeated == nil {
		return Match{}, false
	}
	return slices.MinFunc(repeated, s.likelierFirst), true
}

// carded is a version with its card.
type carded struct {
	doc snapshot.Doc
	*bead.Card
}

// titledLike returns a few other beads in among whose titles are near enough to c's.
// One with its id is c itself, or another store's copy of it.
func (m *Measure) titledLike(c *bead.Card, among *snapshot.Set) (near []carded) {
	const mostMet, mostKept = 24, 6
	// mostLone bounds the titles that are read for having one word in common.
	const mostLone = 6
	title := m.subject(&bead.Bead{Card: *c}, m.readTitle(c.Title))
	inTitles := func(t *term) ([]snapshot.Posting, bool) { return t.inTitles, t.holders < mostHolders }
	mayBeNear := func(o overlap) bool { return o.share >= leastLone || o.words > 1 && o.share >= leastTitle*leastTitle }
	met, lone := 0, 0
	for guessed := range m.inOrder(title.candidates(among, inTitles, mayBeNear)) {
		if met == mostMet || len(near) == mostKept {
			break
		}
		met++
		if guessed.words == 1 {
			lone++
			if lone > mostLone {
				continue
			}
		}
		other := m.snap.Card(guessed.doc)
		isOther := other.ID != c.ID && mayRepeat(other) && !m.snap.Shape(guessed.doc).Unexported()
		if isOther && cosine(title.weights, m.readTitle(other.Title)) >= leastTitle {
			near = append(near, carded{guessed.doc, other})
		}
	}
	return near
}

// isRoutine reports whether work with c's title has been finished more than once, as for each release.
func isRoutine(c *bead.Card, near []carded) bool {
	finished := 0
	for _, other := range near {
		if !other.Live() && haveOneTitle(c, other.Card) {
			finished++
		}
	}
	return finished > 1
}

func haveOneTitle(a, b *bead.Card) bool {
	return analysis.TitleKey(a.Title) == analysis.TitleKey(b.Title)
}

// scoreNeeded returns the least score with which x repeats another bead, unless the two are alike for some other reason, or
// differ in the word that matters. Those rules are about where words stand, and know only the ones that hold English together.
func (m *Measure) scoreNeeded(x, y carded) (least float64, isApart bool) {
	switch {
	case isWithin(x.Card, y.Card) || isWithin(y.Card, x.Card):
		return 0, true
	case haveOneTitle(x.Card, y.Card):
		return leastScore, haveOtherParents(x.Card, y.Card) // the same step of two plans
	}
	a, b := m.sideBySide(x.Title, y.Title)
	// A fault is often told as what does not happen: "Retry uploads", "Uploads are not retried".
	isDescribed := func(v carded) bool { return m.snap.Shape(v.doc).Fields().Has(record.FieldDescription) }
	isRetold := isDescribed(x) && isDescribed(y) && !slices.Equal(a.shared, b.shared)
	switch {
	case a.negates() != b.negates() && !isRetold:
		return 0, true
	case fillOneSlot(a, b), tradePlaces(a, b), haveOtherNumbers(a, b), a.isAbout(), b.isAbout():
		return 0, true
	case a.saysMore() && b.saysMore():
		return leastReworded, false
	}
	return leastScore, false
}

func (m *Match) sharedWords() (shared int) {
	for _, w := range m.words {
		if m.subject.weights[w.term] > 0 {
			shared++
		}
	}
	return shared
}

// mayRepeat reports whether a bead is work, and no other stands for it yet.
func mayRepeat(c *bead.Card) bool {
	return c.IsWork() && !slices.ContainsFunc(c.Edges, bead.Edge.Retires)
}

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
