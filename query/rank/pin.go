package rank

import (
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// Pin is a reason for a bead to come before all that have a lesser one,
// whatever their scores.
type Pin uint8

// The pins.
const (
	Unpinned Pin = iota
	// CitedID is an id among other words, or the end of one alone.
	CitedID
	// SimilarTitle is the title in another case or spacing.
	SimilarTitle
	ExactTitle
	ExactID
)

// pins finds the beads that a question names. It also returns the terms of the
// ids in it.
func pins(snap *snapshot.Snapshot, question string) (pinned map[snapshot.Doc]Pin, ids []string) {
	pinned = map[snapshot.Doc]Pin{}
	pin := func(doc snapshot.Doc, reason Pin) { pinned[doc] = max(pinned[doc], reason) }
	if question == "" {
		return pinned, nil
	}
	for _, doc := range snap.Versions(question) {
		pin(doc, ExactID)
	}
	for _, doc := range snap.Titled(question) {
		if snap.Shape(doc).Tombstone() {
			continue
		}
		if pin(doc, SimilarTitle); strings.TrimSpace(snap.Card(doc).Title) == question {
			pin(doc, ExactTitle)
		}
	}
	for _, c := range Cited(snap, question) {
		pin(c, CitedID)
		ids = append(ids, analysis.IDTerm(snap.ID(c)))
	}
	for _, doc := range bySuffix(snap, question) {
		pin(doc, CitedID)
	}
	return pinned, ids
}

// bySuffix finds the bead whose id, after a hyphen, is the whole question. A
// suffix without a digit must not be a word of any text, as in vc-test.
func bySuffix(snap *snapshot.Snapshot, question string) []snapshot.Doc {
	if strings.ContainsAny(question, " \t\n") {
		return nil
	}
	first, _, _ := strings.Cut(question, ".")
	term := analysis.Term(first, analysis.Word)
	docs := slices.DeleteFunc(snap.Named(term), func(doc snapshot.Doc) bool {
		return snap.Shape(doc).Tombstone() || !strings.HasSuffix(snap.ID(doc), "-"+question)
	})
	if len(docs) > 0 && !strings.ContainsAny(question, "0123456789") && len(snap.Postings(term, bead.ProseFields)) > 0 {
		return nil
	}
	return docs
}
