// Package audit finds what is wrong with a backlog.
package audit

import (
	"cmp"
	"slices"
	"time"

	"bd-explore/indexer/setback"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
)

// Losses holds what is needed to say which setbacks still show in a state.
type Losses struct {
	state    *snapshot.Snapshot
	setbacks []setback.Setback
	// forgotten is the time before which only a lost close still matters. The project has
	// gone on for so long since that whatever else it needed has been written again.
	forgotten time.Time
}

// NewLosses returns those of a state. It must have been opened after the setbacks
// were found, so that it can read their versions.
func NewLosses(state *snapshot.Snapshot, setbacks []setback.Setback) Losses {
	var lastWritten time.Time
	for doc := range state.Docs().All() {
		if updated := state.Updated(doc); updated.After(lastWritten) {
			lastWritten = updated
		}
	}
	return Losses{state, setbacks, lastWritten.AddDate(0, 0, -answer.StaleDays)}
}

// Loss is work that is missing. Its Command is left to the caller.
type Loss struct {
	answer.Undone
	// Closed is the bead as it was closed, if it has lost that.
	Closed *bead.Bead
}

// Undone returns the work that is missing, the latest loss first. What several
// commits lost is put down to the first of them.
func (l Losses) Undone() []Loss {
	var found []Loss
	places := map[string][]int{}
	for i := range l.setbacks {
		s := &l.setbacks[i]
		loss := l.missing(s)
		if loss.IsEmpty() {
			continue
		}
		u := l.describe(s, loss)
		covers := func(place int) bool { return hasAll(found[place].Changes, u.Changes) }
		if n := slices.IndexFunc(places[s.ID], covers); n >= 0 {
			// A stale export is as a rule both committed and imported.
			earlier := &found[places[s.ID][n]]
			earlier.Commit = cmp.Or(earlier.Commit, u.Commit)
			earlier.DoltCommit = cmp.Or(earlier.DoltCommit, u.DoltCommit)
			earlier.MayBeRevert = earlier.MayBeRevert || u.MayBeRevert
			continue
		}
		places[s.ID] = append(places[s.ID], len(found))
		found = append(found, u)
	}
	for i := range found {
		if u := &found[i]; u.MayBeRevert && u.Now == answer.Gone {
			u.Title = ""
		}
	}
	slices.SortStableFunc(found, func(a, b Loss) int {
		if a.Date.IsZero() || b.Date.IsZero() { // what is not committed is the latest
			return a.Date.Compare(b.Date)
		}
		return b.Date.Compare(a.Date)
	})
	return found
}

// MissingBeads returns the versions of the beads that are missing as a whole.
func (l Losses) MissingBeads() snapshot.Docs {
	var docs []snapshot.Doc
	for i := range l.setbacks {
		if s := &l.setbacks[i]; l.missing(s).Whole {
			docs = append(docs, s.Lost)
		}
	}
	return snapshot.DocsOf(docs...)
}

func hasAll(changes, wanted []answer.Change) bool {
	return !slices.ContainsFunc(wanted, func(w answer.Change) bool {
		return !slices.ContainsFunc(changes, func(c answer.Change) bool { return c.Field == w.Field && c.Old == w.Old })
	})
}

// missing returns the loss of a setback, without what has ceased to matter.
func (l Losses) missing(s *setback.Setback) setback.Loss {
	now, _ := l.state.Find(s.ID)
	loss := s.Loss(l.state, now)
	switch {
	case loss.IsEmpty() || !loss.Bead.IsWork():
		return setback.Loss{}
	case s.Commit.ID != "" && s.Commit.Time.Before(l.forgotten):
		return setback.Loss{Bead: loss.Bead, Close: loss.Close}
	}
	if loss.Whole && len(l.state.Titled(loss.Bead.Title)) > 0 {
		loss.Whole = false // it was renamed, or filed again
	}
	loss.Edges = slices.DeleteFunc(loss.Edges, func(e bead.Edge) bool { return l.isMoot(l.state.Card(now), e) })
	return loss
}

// isMoot reports whether an edge that a bead lost is past restoring: the target
// is gone or done, or another edge has taken its place.
func (l Losses) isMoot(card *bead.Card, e bead.Edge) bool {
	target, found := l.state.Find(e.To)
	if !found || !l.state.Card(target).Live() {
		return true
	}
	hasNewParent := e.IsParent() && slices.ContainsFunc(card.Edges, bead.Edge.IsParent)
	isReversed := (e.IsParent() || e.IsBlocker()) && l.state.Card(target).PointsAt(card.ID)
	return hasNewParent || isReversed
}

func (l Losses) describe(s *setback.Setback, loss setback.Loss) Loss {
	u := answer.Undone{Date: s.Commit.Time, Subject: s.Subject, Cause: answer.StaleExport, MayBeRevert: s.MayBeRevert}
	if s.IsMerge {
		u.Cause = answer.BadMerge
	}
	if s.Commit.Origin == timeline.Dolt {
		u.DoltCommit = &s.Commit.ID
		u.Date = u.Date.UTC()
	} else if s.Commit.ID != "" {
		u.Commit = &s.Commit.ID
	}
	if loss.Whole {
		u.Ref = answer.RefOf(&loss.Bead.Card)
		u.Now = answer.Gone
		u.Changes = []answer.Change{{Field: "status", Old: loss.Bead.Status}}
		return Loss{Undone: u}
	}
	now, _ := l.state.Find(s.ID)
	u.Ref = answer.RefOf(l.state.Card(now))
	var closed *bead.Bead
	if loss.Close {
		closed = loss.Bead
		u.Changes = append(u.Changes, answer.Change{Field: "status", Old: bead.Closed, New: u.Status})
	}
	for _, field := range loss.Texts {
		u.Changes = append(u.Changes, answer.Change{Field: field.String()})
	}
	if loss.Comments > 0 {
		u.Changes = append(u.Changes, answer.Change{Field: record.FieldComments.String()})
	}
	for _, edge := range loss.Edges {
		u.Changes = append(u.Changes, answer.Change{Field: "dependencies", Old: edge.Type + " " + edge.Target(), Edge: &edge})
	}
	return Loss{u, closed}
}
