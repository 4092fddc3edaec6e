package corpus

import (
	"slices"
	"strings"
	"sync"

	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/history"
)

// Since is how a store has moved on from the export at HEAD. For any other state, nothing has changed.
type Since struct {
	// Changes is by id.
	Changes []snapshot.Difference
	// Present is set if there are changes, and the request named no state.
	Present *Beads
	renames func() history.Renaming
}

func newSince(b *Beads) Since {
	s := Since{Changes: b.State.Uncommitted}
	if b.State.Present != nil {
		s.Present = b.Store.Beads(b.State.Present)
		s.renames = sync.OnceValue(func() history.Renaming {
			return history.PairRenames(b.Snapshot, s.Present.Snapshot, s.Changes, nil)
		})
	}
	return s
}

// Change returns how a bead differs in the present, if it does.
func (s Since) Change(id string) (snapshot.Difference, bool) {
	i, found := slices.BinarySearchFunc(s.Changes, id, func(d snapshot.Difference, id string) int {
		return strings.Compare(d.ID, id)
	})
	if !found {
		return snapshot.Difference{}, false
	}
	return s.Changes[i], true
}

// Status returns a bead's status in the present, or answer.Gone, if that is not status. Otherwise it returns "".
func (s Since) Status(id, status string) string {
	d, changed := s.Change(id)
	switch {
	case !changed || s.Present == nil:
		return ""
	case s.newID(id) != "":
		return "renamed to " + s.newID(id)
	case d.New == snapshot.None:
		return answer.Gone
	}
	if now := s.Present.Snapshot.Card(d.New).Status; now != status {
		return now
	}
	return ""
}

// newID returns the id that the present has given to a bead, or "".
func (s Since) newID(id string) string {
	d, changed := s.Change(id)
	if !changed || d.New != snapshot.None || s.Present == nil {
		return ""
	}
	return s.renames().NewID(id)
}

// added returns the ids of the beads that have been made since.
func (s Since) added() (ids []string) {
	for _, d := range s.Changes {
		if d.Old == snapshot.None {
			ids = append(ids, d.ID)
		}
	}
	return ids
}
