// Package history reads a bead's life from a timeline, and compares snapshots.
// Only real changes count: see Changes.
package history

import (
	"cmp"
	"math/big"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// state is a bead as one commit has it.
type state struct {
	// doc is snapshot.None if the bead is absent or a tombstone.
	doc snapshot.Doc
	// last is the version that it had before it went, if it has.
	last snapshot.Doc
	// seen has a bit for each event in the commit's ancestry. It is never changed.
	seen *big.Int
}

// life follows one bead through a timeline.
type life struct {
	snap     *snapshot.Snapshot
	versions []snapshot.Doc
	beads    map[snapshot.Doc]*bead.Bead
	events   []answer.Event
	// latest is the version after the last event, or before it if that was a deletion.
	latest snapshot.Doc
	// steps holds each event's digests before and after.
	steps [][2]uint64
}

// Events returns the real changes to a bead, oldest first, and its last version
// that is no tombstone, if it has one. all holds every version of the timeline.
// If now is not nil, a change from the tip to it is the last event.
//
// A change is reported at the commit that made it. A merge is an event only for
// what none of its parents had, or when it throws a change away.
func Events(t *timeline.Timeline, all *snapshot.Snapshot, id string, now *snapshot.Snapshot) ([]answer.Event, *bead.Bead) {
	l := &life{snap: all, beads: map[snapshot.Doc]*bead.Bead{}, events: []answer.Event{}, versions: standing(all, id), latest: snapshot.None}
	states := make([]state, len(t.Commits))
	for i := range t.Commits {
		c := &t.Commits[i]
		parents := []state{{snapshot.None, snapshot.None, new(big.Int)}}
		if len(c.From) > 0 {
			parents = parents[:0]
		}
		for _, parent := range c.From {
			parents = append(parents, states[parent])
		}
		hash := string(c.ID)
		states[i] = l.step(parents, l.versionAt(c, parents[0].doc), func() answer.Event {
			event := answer.Event{Commit: &hash, Date: c.AuthorTime, Author: c.Author, Subject: c.Subject()}
			if c.Cut {
				event.Kind = answer.KindFirstSeen
			}
			return event
		})
	}
	end := states[len(states)-1]
	if now != nil {
		doc := snapshot.None
		for _, doc = range standing(now, id) {
			l.beads[doc] = now.Bead(doc)
		}
		end = l.step([]state{end}, doc, func() answer.Event {
			if doc == snapshot.None {
				return answer.Event{}
			}
			return answer.Event{Date: l.beads[doc].Touched()}
		})
	}
	return l.events, l.bead(end.last)
}

// standing returns the versions of a bead that are not tombstones.
func standing(snap *snapshot.Snapshot, id string) []snapshot.Doc {
	return slices.DeleteFunc(snap.Versions(id), func(doc snapshot.Doc) bool { return snap.Shape(doc).Tombstone() })
}

// versionAt returns the bead's version at c, given that at c's first parent.
func (l *life) versionAt(c *timeline.Commit, before snapshot.Doc) snapshot.Doc {
	if added := c.Added(); !added.IsEmpty() {
		if i := slices.IndexFunc(l.versions, added.Contains); i >= 0 {
			return l.versions[i]
		}
	}
	if before != snapshot.None {
		if c.Removed(0).Contains(before) {
			return snapshot.None
		}
	}
	return before
}

// step returns the state of a commit that has the version doc, and records an
// event if that is news.
func (l *life) step(parents []state, doc snapshot.Doc, newEvent func() answer.Event) state {
	next := state{doc: doc, last: doc, seen: parents[0].seen}
	for _, p := range parents {
		if next.last == snapshot.None {
			next.last = p.last
		}
		if p.seen != next.seen {
			next.seen = new(big.Int).Or(next.seen, p.seen)
		}
	}
	from := parents
	if i := slices.IndexFunc(parents, func(p state) bool { return l.digest(p.doc) == l.digest(doc) }); i >= 0 {
		// The commit agrees with one parent. That is news only to another that
		// knew all this one did, and more.
		from = slices.DeleteFunc(slices.Clone(parents), func(p state) bool {
			return l.digest(p.doc) == l.digest(doc) || p.seen.Cmp(parents[i].seen) == 0 ||
				new(big.Int).AndNot(parents[i].seen, p.seen).Sign() != 0
		})
	}
	if len(from) == 0 {
		return next
	}

	// The same step on two branches, as after a cherry-pick or a sync, is one event.
	step, number := [2]uint64{l.digest(from[0].doc), l.digest(doc)}, len(l.events)
	for i := range l.steps {
		if l.steps[i] == step && next.seen.Bit(i) == 0 {
			number = i
		}
	}
	if number == len(l.events) {
		event := newEvent()
		if from[0].last == snapshot.None && len(from) == 1 && l.latest != snapshot.None {
			// bd's database outlives branches, so a bead can turn up on one that
			// never had it. That is no second creation.
			from = []state{{doc: l.latest, last: l.latest}}
		}
		if l.describe(&event, from, doc); len(event.Changes) == 0 {
			return next
		}
		l.events, l.steps = append(l.events, event), append(l.steps, step)
		l.latest = next.last
	}
	next.seen = new(big.Int).SetBit(next.seen, number, 1)
	return next
}

// describe fills in what is new in the version doc against all of from.
func (l *life) describe(event *answer.Event, from []state, doc snapshot.Doc) {
	// A parent without the bead has no say in what changed about it.
	if slices.ContainsFunc(from, func(p state) bool { return p.doc != snapshot.None }) {
		from = slices.DeleteFunc(slices.Clone(from), func(p state) bool { return p.doc == snapshot.None })
	}
	before, after := l.bead(from[0].doc), l.bead(doc)
	switch last := l.bead(from[0].last); {
	case after == nil:
		event.Kind, event.Changes = answer.KindDeleted, []answer.Change{{Field: "status", Old: before.Status}}
	case before == nil && last != nil:
		gone := *last
		gone.Status = ""
		event.Kind, event.Changes = answer.KindRestored, Changes(&gone, after)
	case before == nil:
		event.Kind, event.Changes = cmp.Or(event.Kind, answer.KindCreated), Changes(nil, after)
	default:
		event.Changes = Changes(before, after)
		for _, other := range from[1:] {
			theirs := Changes(l.bead(other.doc), after)
			event.Changes = slices.DeleteFunc(event.Changes, func(c answer.Change) bool {
				return !slices.ContainsFunc(theirs, func(t answer.Change) bool {
					return t.Field == c.Field && t.New == c.New && (c.New != "" || t.Old == c.Old)
				})
			})
		}
		event.Kind = kind(before, after, event.Changes)
	}
}

func (l *life) digest(doc snapshot.Doc) uint64 {
	if doc == snapshot.None {
		return 0
	}
	return l.snap.Digest(doc)
}

func (l *life) bead(doc snapshot.Doc) *bead.Bead {
	if doc != snapshot.None && l.beads[doc] == nil {
		l.beads[doc] = l.snap.Bead(doc)
	}
	return l.beads[doc]
}

// kind sums up the changes between two versions.
func kind(before, after *bead.Bead, changes []answer.Change) answer.Kind {
	moved := slices.ContainsFunc(changes, func(c answer.Change) bool { return c.Field == "status" })
	switch {
	case moved && after.Status == bead.Closed:
		return answer.KindClosed
	case moved && before.Status == bead.Closed:
		return answer.KindReopened
	case after.Compacted && !before.Compacted:
		return answer.KindCompacted
	}
	return answer.KindChanged
}
