// Package setback finds the work that a history took back without anyone meaning to.
//
// There are two signs. No edit puts an earlier version of a bead back, with its old
// updated_at, so a commit that does carries a stale export.
// And a merge that lacks what one side did since the fork has dropped it:
//
//	fork: open ── closed ──┐
//	         └─── open ─── merge: open
//
// A migration rewrites times but changes no bead.Fact, and so loses nothing.
package setback

import (
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
)

// Setback is a commit that put one version of a bead in the place of a better one.
type Setback struct {
	ID string
	// Commit has no ID if the setback is only in the working file.
	Commit  timeline.Point
	Subject string
	IsMerge bool
	// MayBeRevert is set if the commit undid all of one other and nothing else, or is yet to
	// be made. A stale export may do that, but so does git revert, whatever subject it is given.
	MayBeRevert bool

	// Lost is the version that was replaced, and Left the one that replaced it, or None.
	Lost, Left snapshot.Doc
	// base is the version from which both went on, or None.
	base snapshot.Doc
	// backwards is set if Left is older than Lost.
	backwards bool
	// witnesses are the versions that came after the commit, or from the other side
	// of it. What one of them has was not lost here, or not for good.
	witnesses []snapshot.Doc
}

// Loss is the work of a Setback that is still missing.
type Loss struct {
	// Bead is the version that had the work.
	Bead *bead.Bead
	// Whole is set if the bead itself is missing. Nothing else is then.
	Whole    bool
	Close    bool
	Texts    []record.Field
	Comments int
	Edges    []bead.Edge
}

// IsEmpty reports whether nothing is missing.
func (l *Loss) IsEmpty() bool {
	return !l.Whole && !l.Close && len(l.Texts)+l.Comments+len(l.Edges) == 0
}

// Loss returns what is missing from now, a version of the bead or snapshot.None.
// versions is any snapshot of the index.
func (s *Setback) Loss(versions *snapshot.Snapshot, now snapshot.Doc) Loss {
	if !exists(s.Left) && (exists(now) || len(s.witnesses) > 0) {
		return Loss{}
	}
	beads := map[snapshot.Doc]*bead.Bead{snapshot.None: {}}
	read := func(doc snapshot.Doc) *bead.Bead {
		if beads[doc] == nil {
			beads[doc] = versions.Bead(doc)
		}
		return beads[doc]
	}
	lost := read(s.Lost)
	loss := Loss{Bead: lost}
	if !exists(s.Left) {
		// Stores drop their closed beads in any case, and the history keeps them.
		loss.Whole = lost.Live() && !lost.Unexported()
		return loss
	}
	if !exists(now) || versions.Shape(now).Tombstone() {
		return loss
	}
	base := read(s.base)
	left := read(s.Left)
	present := read(now)
	noneHas := func(has func(*bead.Bead) bool) bool {
		witnessHas := func(doc snapshot.Doc) bool { return has(read(doc)) }
		return !has(base) && !has(left) && !has(present) && !slices.ContainsFunc(s.witnesses, witnessHas)
	}

	// A newer version with a value of its own is a choice between two edits. One
	// that is newer and otherwise as at the fork has been changed there and back.
	changedBack := versions.Updated(s.Left).After(versions.Updated(s.Lost)) && left.Digest() == base.Digest()
	dropped := func(value func(*bead.Bead) string) bool {
		return s.backwards || value(left) == value(base) && !changedBack
	}
	isClosed := func(b *bead.Bead) bool { return b.Status == bead.Closed }
	loss.Close = isClosed(lost) && noneHas(isClosed) && dropped(func(b *bead.Bead) string { return b.Status })
	if !present.Live() {
		return loss // the rest has ceased to matter
	}

	for _, field := range [...]record.Field{record.FieldTitle, record.FieldDescription, record.FieldDesign, record.FieldAcceptance, record.FieldNotes} {
		text := func(b *bead.Bead) string { return strings.TrimSpace(textOf(b, field)) }
		hasText := func(b *bead.Bead) bool { return text(b) == text(lost) }
		editedSince := text(present) != text(left)
		if text(lost) != "" && !lost.Compacted && !present.Compacted && !editedSince && noneHas(hasText) && dropped(text) {
			loss.Texts = append(loss.Texts, field)
		}
	}
	for _, comment := range lost.Comments {
		if !present.Compacted && noneHas(func(b *bead.Bead) bool { return hasComment(b, comment) }) {
			loss.Comments++
		}
	}
	for _, edge := range lost.Edges {
		if noneHas(func(b *bead.Bead) bool { return b.PointsAt(edge.To) }) {
			loss.Edges = append(loss.Edges, edge)
		}
	}
	return loss
}

// textOf returns a field that holds one text.
func textOf(b *bead.Bead, field record.Field) string {
	for _, t := range b.Record().Texts {
		if t.Field == field {
			return t.Body
		}
	}
	return ""
}

func hasComment(b *bead.Bead, comment bead.Comment) bool {
	return slices.ContainsFunc(b.Comments, func(other bead.Comment) bool {
		return strings.TrimSpace(other.Text) == strings.TrimSpace(comment.Text)
	})
}
