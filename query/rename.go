package query

import (
	"context"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/internal/plain"
	"bd-explore/internal/record"
	"bd-explore/query/history"
	"bd-explore/query/mention"
	"bd-explore/query/syntax"
)

// Only the history knows of renames. What is here indexes it if need be, so a
// plain question must not come this way.

// ever returns all that the store has ever held, or nil if it has no history.
func (v *view) ever(ctx context.Context) *indexer.Past {
	if !v.askedEver {
		v.askedEver = true
		v.everHeld, _ = v.x.Past(ctx) // where there is none to read, nothing was renamed
	}
	return v.everHeld
}

func (v *view) names(ctx context.Context) timeline.Names {
	if ever := v.ever(ctx); ever != nil {
		return ever.Names
	}
	return timeline.Names{}
}

// formerIDs returns the other ids of the view's bead with this id, oldest first.
// In a view of the past they include those that it was given later.
func (v *view) formerIDs(ctx context.Context, id string) []string {
	names := v.names(ctx)
	current := names.Current(id)
	if doc, ok := v.find(id); ok {
		current = names.Of(v.snap, doc)
	}
	ids := append(names.Former(current), current)
	return slices.DeleteFunc(ids, func(other string) bool { return other == id })
}

// currentID returns the id that the view has for the bead that was once called
// old. That is old itself unless the bead was renamed.
func (v *view) currentID(ctx context.Context, old string) string {
	if doc, ok := v.find(old); ok && v.past == nil && !v.snap.Shape(doc).Tombstone() {
		return old
	}
	names := v.names(ctx)
	current := names.Current(old)
	if v.past != nil {
		return current
	}
	for _, doc := range names.Versions(v.snap, current) {
		if !v.snap.Shape(doc).Tombstone() {
			return v.snap.ID(doc)
		}
	}
	return old
}

// noteRename has the answer say that the bead which was asked for has another id in the view.
func (v *view) noteRename(ctx context.Context, asked, here string) {
	state := *v.state
	state.Warnings = slices.Clone(state.Warnings)
	if v.names(ctx).Current(asked) == here {
		state.Warn(renamedTo(asked, here))
		v.askedAs[here] = asked
	} else {
		state.Warn(plain.Line(asked + " was renamed; in this commit it is " + here))
	}
	v.state = &state
}

func renamedTo(old, current string) string { return plain.Line(old + " was renamed to " + current) }

// renamedSince returns the id that the present has given to a bead of the view's commit, or "".
func (v *view) renamedSince(id string) string {
	d, changed := v.changeSince(id)
	if !changed || d.New != snapshot.None || v.state.Present == nil {
		return ""
	}
	if v.renaming == nil {
		v.renaming = new(history.PairRenames(v.snap, v.state.Present.Snapshot, v.state.Uncommitted, nil))
	}
	return v.renaming.NewID(id)
}

// consultedNames returns the renames if this request has had reason to read the history.
func (v *view) consultedNames() timeline.Names {
	if v.everHeld == nil {
		return timeline.Names{}
	}
	return v.everHeld.Names
}

// withCurrentID returns a question that is only a former id as one for the id in the view.
func (v *view) withCurrentID(ctx context.Context, q syntax.Question) syntax.Question {
	if !slices.Equal(mention.Hyphenated(q.Plain), []string{q.Plain}) || v.past == nil && !v.mayBeFormerID(q.Plain) {
		return q
	}
	if here := v.currentID(ctx, q.Plain); here != q.Plain {
		v.noteRename(ctx, q.Plain, here)
		q.Plain = here
		q.Text = here
	}
	return q
}

// mayBeFormerID reports whether a hyphenated word is no id of the view, but
// starts as one does and has a digit, or ends as one does.
func (v *view) mayBeFormerID(word string) (may bool) {
	if _, exists := v.find(word); exists {
		return false
	}
	prefix := bead.Prefix(word)
	if strings.ContainsAny(word, "0123456789") {
		snapshot.Each(v.snap.Containing(prefix), func(doc snapshot.Doc) { may = may || bead.Prefix(v.snap.ID(doc)) == prefix })
	}
	ending := bead.Ending(word)
	return may || slices.ContainsFunc(v.snap.Postings(firstTerm(ending), record.FieldID.Set()), func(p snapshot.Posting) bool {
		return bead.Ending(v.snap.ID(p.Doc)) == ending
	})
}

// mayHaveFormerMentions reports whether b seems to mention a former id, or to be
// mentioned under a former prefix. bd leaves most of those as they were written.
func (v *view) mayHaveFormerMentions(b *bead.Bead) bool {
	hasWord := func(b *bead.Bead, test func(word string) bool) bool {
		return b.Record().AnyText(record.ProseFields, func(text string) bool { return slices.ContainsFunc(mention.Hyphenated(text), test) })
	}
	if hasWord(b, v.mayBeFormerID) {
		return true
	}
	ending := bead.Ending(b.ID)
	others := v.snap.NewSet()
	for _, p := range v.snap.Postings(firstTerm(ending), record.ProseFields) {
		others.Set(uint(p.Doc))
	}
	return v.snap.Where(others, func(other *bead.Bead) bool {
		return hasWord(other, func(word string) bool { return word != b.ID && bead.Ending(word) == ending })
	}).Any()
}

// firstTerm returns the term of the first word in the ending of an id: the a1 of a1.2.
func firstTerm(ending string) string {
	word, _, _ := strings.Cut(ending, ".")
	return analysis.Term(word, analysis.Word)
}
