package query

import (
	"context"
	"slices"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/plain"
	"bd-explore/query/history"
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
		v.renaming = new(history.PairRenames(v.snap, v.state.Present.Snapshot, v.state.Uncommitted))
	}
	return v.renaming.NewID(id)
}
