package rank

import (
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
	"bd-explore/query/mention"
)

// Naming is how directly a question names a bead. A bead comes before all that
// are named less directly, whatever their scores.
type Naming uint8

// The namings, least direct first.
const (
	Unnamed Naming = iota
	// CitedID is an id among other words, or the end of one alone.
	CitedID
	// SimilarTitle is the title in another case or spacing.
	SimilarTitle
	ExactTitle
	ExactID
)

// field is the field by which the bead is named.
func (n Naming) field() record.Field {
	if n == SimilarTitle || n == ExactTitle {
		return record.FieldTitle
	}
	return record.FieldID
}

// namedIn finds the beads that a question names. It also returns the terms of
// the ids in it.
func namedIn(snap *snapshot.Snapshot, question string) (named map[snapshot.Doc]Naming, ids []string) {
	named = map[snapshot.Doc]Naming{}
	name := func(doc snapshot.Doc, n Naming) { named[doc] = max(named[doc], n) }
	if question == "" {
		return named, nil
	}
	for _, doc := range snap.Versions(question) {
		name(doc, ExactID)
	}
	for _, doc := range snap.Titled(question) {
		if snap.Shape(doc).Tombstone() {
			continue
		}
		name(doc, SimilarTitle)
		if strings.TrimSpace(snap.Card(doc).Title) == question {
			name(doc, ExactTitle)
		}
	}
	for _, doc := range mention.Cited(snap, question) {
		name(doc, CitedID)
		ids = append(ids, analysis.IDTerm(snap.ID(doc)))
	}
	for _, doc := range bySuffix(snap, question) {
		name(doc, CitedID)
	}
	if len(named) == 0 && looksLikeID(snap, question) {
		ids = append(ids, analysis.IDTerm(question))
	}
	return named, ids
}

// looksLikeID reports whether question is one word with the prefix of the store's
// ids and a digit. If no bead has that id, beads with the prefix are no answer.
func looksLikeID(snap *snapshot.Snapshot, question string) bool {
	prefix, rest, _ := strings.Cut(question, "-")
	if strings.ContainsAny(question, " \t\n") || !strings.ContainsAny(rest, "0123456789") {
		return false
	}
	found := false
	snapshot.Each(snap.Containing(prefix+"-"), func(doc snapshot.Doc) { found = found || strings.HasPrefix(snap.ID(doc), prefix+"-") })
	return found
}

// bySuffix finds the bead whose id, after a hyphen, is the whole question. A
// suffix without a digit must not be a word of any text, as in vc-test.
func bySuffix(snap *snapshot.Snapshot, question string) []snapshot.Doc {
	if strings.ContainsAny(question, " \t\n") {
		return nil
	}
	first, _, _ := strings.Cut(question, ".")
	term := analysis.Term(first, analysis.Word)
	var docs []snapshot.Doc
	for _, p := range snap.Postings(term, record.FieldID.Set()) {
		if !p.Shape.Tombstone() && strings.HasSuffix(snap.ID(p.Doc), "-"+question) {
			docs = append(docs, p.Doc)
		}
	}
	if len(docs) > 0 && !strings.ContainsAny(question, "0123456789") && len(snap.Postings(term, record.ProseFields)) > 0 {
		return nil
	}
	return docs
}
