package corpus

import (
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/internal/record"
	"bd-explore/query/mention"
)

// RenamedTo says that a bead has another id.
func RenamedTo(old, current string) string { return plain.Line(old + " was renamed to " + current) }

// noteRename has the answer say that the bead which was asked for has another id in what is read.
func (st *Store) noteRename(asked, here string) {
	if st.Names().Current(asked) != here {
		st.Warn(plain.Line(asked + " was renamed; in this commit it is " + here))
		return
	}
	st.Warn(RenamedTo(asked, here))
	st.askedAs[here] = asked
}

// AskedAs returns the former id by which the request has named a bead, or "".
func (st *Store) AskedAs(id string) string { return st.askedAs[id] }

// FollowRename returns the id of the bead that was once called word. For any other word it
// returns word, as a rule without reading the history.
func (c *Corpus) FollowRename(word string) string {
	if !slices.Equal(mention.Hyphenated(word), []string{word}) {
		return word
	}
	for _, b := range c.likeliest(word) {
		if b.renames().IsEmpty() && !mayBeFormerID(b.Snapshot, word) {
			continue
		}
		if here := b.CurrentID(word); here != word {
			b.Store.noteRename(word, here)
			return here
		}
	}
	return word
}

// mayBeFormerID reports whether a hyphenated word is no id in snap, but
// starts as one does and has a digit, or ends as one does.
func mayBeFormerID(snap *snapshot.Snapshot, word string) (may bool) {
	if len(snap.Versions(word)) > 0 {
		return false
	}
	prefix := bead.Prefix(word)
	if strings.ContainsAny(word, "0123456789") {
		snapshot.Each(snap.Containing(prefix), func(doc snapshot.Doc) { may = may || bead.Prefix(snap.ID(doc)) == prefix })
	}
	ending := bead.Ending(word)
	return may || slices.ContainsFunc(snap.Postings(firstTerm(ending), record.FieldID.Set()), func(p snapshot.Posting) bool {
		return bead.Ending(snap.ID(p.Doc)) == ending
	})
}

// mayHaveFormerMentions reports whether r seems to mention a former id, or to be
// mentioned under a former prefix. bd leaves most of those as they were written.
func mayHaveFormerMentions(snap *snapshot.Snapshot, r *record.Record) bool {
	hasWord := func(r *record.Record, test func(word string) bool) bool {
		return r.AnyText(record.ProseFields, func(text string) bool { return slices.ContainsFunc(mention.Hyphenated(text), test) })
	}
	if hasWord(r, func(word string) bool { return mayBeFormerID(snap, word) }) {
		return true
	}
	ending := bead.Ending(r.ID)
	others := snap.NewSet()
	for _, p := range snap.Postings(firstTerm(ending), record.ProseFields) {
		others.Set(uint(p.Doc))
	}
	return snap.Where(others, func(other *record.Record) bool {
		return hasWord(other, func(word string) bool { return word != r.ID && bead.Ending(word) == ending })
	}).Any()
}

// firstTerm returns the term of the first word in the ending of an id: the a1 of a1.2.
func firstTerm(ending string) string {
	word, _, _ := strings.Cut(ending, ".")
	return analysis.Term(word, analysis.Word)
}
