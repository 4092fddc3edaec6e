package rank

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

const (
	// likeConcepts is how many of a bead's words stand for it: the most telling.
	likeConcepts = 32
	// likeText is how much of each field is looked at, in bytes.
	likeText = 4 << 10
	// A title says what a bead is about more surely than its description.
	likeTitleEmphasis = 2
	// leastLikeness is the share of those words that makes a bead a likely duplicate.
	leastLikeness = 0.25
)

// interpretLike finds the concepts of r.Like, and returns the beads with its title.
// What happened later, in notes and comments, does not make beads duplicates.
func (r *ranker) interpretLike() map[snapshot.Doc]Naming {
	v := r.vocabulary
	b := r.Like
	v.sparing = r.beadFields == record.AllFields
	if b.ID == "" {
		v.guesses = maxGuesses // it was typed just now
	}
	v.addText(b.Title, likeTitleEmphasis, nil)
	for _, text := range [...]string{b.Description, b.Design, b.Acceptance} {
		v.addText(text[:min(len(text), likeText)], 1, nil)
	}
	// A word that only the bead itself has can find nothing else.
	for _, c := range v.concepts {
		if len(c.postings) == 1 && r.snap.ID(c.postings[0].Doc) == b.ID {
			c.postings = nil
		}
	}
	v.weigh(likeConcepts)
	named := map[snapshot.Doc]Naming{}
	for _, doc := range r.snap.Titled(b.Title) {
		if !r.snap.Shape(doc).Tombstone() {
			named[doc] = SimilarTitle
		}
	}
	return named
}
