// Package audit finds what is wrong with a backlog, and words the bd commands
// that would settle it. It runs none of them.
package audit

import (
	"cmp"
	"slices"

	"bd-explore/indexer/setback"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
)

// Losses holds what is needed to say which setbacks still show in a state.
type Losses struct {
	// State must have been opened after the setbacks were found, so that it can read their versions.
	State    *snapshot.Snapshot
	Setbacks []setback.Setback
	// At returns the --at with which show gives a commit's beads, or "" if there is none.
	At func(timeline.Point) string
}

// Undone returns the work that is missing, the latest loss first. What several
// commits lost is put down to the first of them.
func (l Losses) Undone() []answer.Undone {
	found := []answer.Undone{}
	places := map[string][]int{}
	for i := range l.Setbacks {
		s := &l.Setbacks[i]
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
			continue
		}
		places[s.ID] = append(places[s.ID], len(found))
		found = append(found, u)
	}
	slices.SortStableFunc(found, func(a, b answer.Undone) int {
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
	for i := range l.Setbacks {
		if s := &l.Setbacks[i]; l.missing(s).Whole {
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

// version returns the version that a snapshot has of a bead, or snapshot.None.
func version(snap *snapshot.Snapshot, id string) snapshot.Doc {
	return append(snap.Versions(id), snapshot.None)[0]
}

// missing returns the loss of a setback, without what has ceased to matter.
func (l Losses) missing(s *setback.Setback) setback.Loss {
	now := version(l.State, s.ID)
	loss := s.Loss(l.State, now)
	if loss.Whole && len(l.State.Titled(loss.Bead.Title)) > 0 {
		loss.Whole = false // it was renamed, or filed again
	}
	loss.Edges = slices.DeleteFunc(loss.Edges, func(e bead.Edge) bool { return l.isMoot(l.State.Card(now), e) })
	return loss
}

// isMoot reports whether an edge that a bead lost is past restoring: the bead is
// done, the target is gone, or another edge has taken its place.
func (l Losses) isMoot(card *bead.Card, e bead.Edge) bool {
	target := version(l.State, e.To)
	if !card.Live() || target == snapshot.None || l.State.Shape(target).Tombstone() {
		return true
	}
	hasNewParent := e.IsParent() && slices.ContainsFunc(card.Edges, bead.Edge.IsParent)
	isReversed := (e.IsParent() || e.IsBlocker()) && pointsAt(l.State.Card(target), card.ID)
	return hasNewParent || isReversed
}

func pointsAt(c *bead.Card, id string) bool {
	return slices.ContainsFunc(c.Edges, func(e bead.Edge) bool { return e.To == id })
}

func (l Losses) describe(s *setback.Setback, loss setback.Loss) answer.Undone {
	u := answer.Undone{Date: s.Commit.Time, Subject: s.Subject, Cause: answer.StaleExport}
	if s.IsMerge {
		u.Cause = answer.BadMerge
	}
	if s.Commit.Origin == timeline.Dolt {
		u.DoltCommit = &s.Commit.ID
		u.Date = u.Date.UTC()
	} else if s.Commit.ID != "" {
		u.Commit = &s.Commit.ID
	}
	at := l.At(s.Source)
	if loss.Whole {
		u.Ref = answer.RefOf(&loss.Bead.Card)
		u.Now = answer.Gone
		u.Changes = []answer.Change{{Field: "status", Old: loss.Bead.Status}}
		u.Command = reimport(cmp.Or(at, "all"), l.withLostTargets(s)...)
		return u
	}
	now := version(l.State, s.ID)
	present := l.State.Bead(now)
	u.Ref = answer.RefOf(&present.Card)
	var commands []command
	u.Changes, commands = restore(loss, present)
	u.Command = inTurn(commands)
	// An import also brings back the times, but it replaces every field, and only with a newer one.
	if at != "" && s.IsUntouched(l.State, now) && l.State.Updated(now).Unix()+1 < l.State.Updated(s.Lost).Unix() {
		u.Command = reimport(at, s.ID)
	}
	return u
}

// withLostTargets returns the id of a missing bead, and those of the beads that
// went with it and that its edges lead to. bd import drops an edge to nothing.
func (l Losses) withLostTargets(s *setback.Setback) []string {
	group := []*setback.Setback{s}
	ids := []string{s.ID}
	for n := 0; n < len(group); n++ {
		card := l.State.Card(group[n].Lost)
		for i := range l.Setbacks {
			other := &l.Setbacks[i]
			isTarget := other.Commit.ID == s.Commit.ID && pointsAt(card, other.ID) && !slices.Contains(ids, other.ID)
			if isTarget && l.missing(other).Whole {
				group = append(group, other)
				ids = append(ids, other.ID)
			}
		}
	}
	return ids
}

// restore returns a loss as changes, and the commands that take back each one and nothing else.
func restore(loss setback.Loss, present *bead.Bead) (changes []answer.Change, commands []command) {
	id := present.ID
	if loss.Close {
		changes = append(changes, answer.Change{Field: "status", Old: bead.Closed, New: present.Status})
	}
	if loss.Close && loss.Bead.CloseReason != "" {
		changes = append(changes, answer.Change{Field: record.FieldCloseReason.String(), Old: loss.Bead.CloseReason})
	}
	update := bd("update", id)
	for _, field := range loss.Texts {
		text := setback.Text(loss.Bead, field)
		changes = append(changes, answer.Change{Field: field.String(), Old: text, New: setback.Text(present, field)})
		flag := field.String()
		if field == record.FieldAcceptance {
			flag = "acceptance"
		}
		update = update.with(flag, text)
	}
	if len(loss.Texts) > 0 {
		commands = append(commands, update)
	}
	for _, comment := range loss.Comments {
		text := comment.Text
		add := bd("comments add", id, comment.Text)
		if comment.Author != "" {
			text = comment.Author + ": " + text
			add = add.with("author", comment.Author)
		}
		changes = append(changes, answer.Change{Field: record.FieldComments.String(), Old: text, Listed: true})
		commands = append(commands, add)
	}
	for _, edge := range loss.Edges {
		changes = append(changes, answer.Change{Field: "dependencies", Old: edge.Type + " " + edge.Target(), Listed: true, Edge: &edge})
		commands = append(commands, bd("dep add", id, edge.To).with("type", edge.Kind()))
	}
	if loss.Close {
		// Its blockers and children may have lost their closes too.
		commands = append(commands, bd("close", id).with("reason", cmp.Or(loss.Bead.CloseReason, "Closed")).withSwitch("force"))
	}
	return changes, commands
}
