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

// interpretLike finds the concepts of r.Like, and the records with its title.
// What happened later, in notes and comments, does not make beads duplicates.
func (r *ranker) interpretLike() {
	v := r.vocabulary
	if r.Like.ID == "" {
		v.guesses = maxGuesses // it was typed just now
	}
	for _, t := range r.Like.Texts {
		switch t.Field {
		case record.FieldTitle:
			v.addText(t.Body, likeTitleEmphasis, nil)
		case record.FieldDescription, record.FieldDesign, record.FieldAcceptance:
			v.addText(t.Body[:min(len(t.Body), likeText)], 1, nil)
		}
	}
	// A word that only the record itself has can find nothing else.
	for _, c := range v.concepts {
		if len(c.postings) == 1 && r.snap.ID(c.postings[0].Doc) == r.Like.ID {
			c.postings = nil
		}
	}
	v.weigh(likeConcepts)

	r.named = map[snapshot.Doc]Naming{}
	for _, doc := range r.snap.Titled(r.Like.Title) {
		if !r.snap.Shape(doc).Tombstone() {
			r.named[doc] = SimilarTitle
		}
	}
}
