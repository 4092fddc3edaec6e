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
	"bd-explore/internal/order"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
)

// state is a bead as one commit has it.
type state struct {
	// doc is snapshot.None if the bead is absent or a tombstone.
	doc snapshot.Doc
	// last is doc or, once the bead has gone, the version that it had before.
	last snapshot.Doc
	// held lists the commit's versions. It has several if an old id came back beside the new one.
	held []snapshot.Doc
	// seen has a bit for each event in the commit's ancestry. It is never changed.
	seen *big.Int
}

func absent() state { return state{doc: snapshot.None, last: snapshot.None, seen: new(big.Int)} }

func (s state) same(other state) bool {
	return s.doc == other.doc && s.last == other.last && s.seen == other.seen
}

// move is the way from one state of a bead to another, by their digests.
type move struct {
	origin        timeline.Origin
	before, after uint64
}

// life follows one bead through a timeline.
type life struct {
	snap  *snapshot.Snapshot
	names timeline.Names
	// versions ascend.
	versions []snapshot.Doc
	beads    map[snapshot.Doc]*bead.Bead
	events   []answer.Event
	// moves has one for each event.
	moves []move
	// latest is the version after the last event, or before it if that was a deletion.
	latest snapshot.Doc
	echoes echoes
}

// Events returns the real changes to a bead, oldest first, and its last version
// that is no tombstone, if it has one. all holds every version of the timeline,
// and id is the one that the bead has in the end.
// If pending is not nil, a change from the tip to it is the last event.
//
// A change is reported at the commit that made it. A merge is an event only for
// what none of its parents had, or when it throws a change away.
func Events(t *timeline.Timeline, all *snapshot.Snapshot, names timeline.Names, id string, pending *timeline.Pending) ([]answer.Event, *bead.Bead) {
	l := &life{
		snap: all, names: names, versions: existing(all, names, id), beads: map[snapshot.Doc]*bead.Bead{},
		events: []answer.Event{}, latest: snapshot.None, echoes: echoes{names: names},
	}
	states := make([]state, len(t.Commits))
	inDolt := l.isIn(t, timeline.Dolt)
	for i := range t.Commits {
		c := &t.Commits[i]
		switch {
		case c.Key == "" && inDolt:
			states[i] = absent() // to stop committing the export deletes nothing from Dolt
		case len(c.From) == 0:
			states[i] = l.step([]state{absent()}, l.heldAt(c, nil), c)
		case c.Entry != nil && slices.Contains(l.versions, c.Entry.Version):
			states[i] = l.stepToEntry(states[c.From[0]], c)
		case !slices.ContainsFunc(c.From, func(parent int) bool { return !states[parent].same(states[c.From[0]]) }) && !l.touches(c):
			states[i] = states[c.From[0]]
		default:
			var parents []state
			for _, parent := range c.From {
				parents = append(parents, states[parent])
			}
			states[i] = l.step(parents, l.heldAt(c, parents[0].held), c)
		}
	}
	end := absent()
	for _, tip := range t.Tips() {
		end = states[tip]
		if pending != nil && t.Commits[tip].Origin == pending.After {
			uncommitted := &timeline.Commit{Point: timeline.Point{Origin: pending.After}}
			end = l.step([]state{end}, existing(pending.Snapshot, names, id), uncommitted)
			break
		}
	}
	if end.last == snapshot.None {
		return l.events, l.bead(l.latest)
	}
	return l.events, l.bead(end.last)
}

// isIn reports whether an origin has ever had the bead.
func (l *life) isIn(t *timeline.Timeline, origin timeline.Origin) bool {
	for i := range t.Commits {
		if c := &t.Commits[i]; c.Origin == origin && c.Added().Among(l.versions) != nil {
			return true
		}
	}
	return false
}

// existing returns the versions of a bead that are not tombstones.
func existing(snap *snapshot.Snapshot, names timeline.Names, id string) []snapshot.Doc {
	return slices.DeleteFunc(names.Versions(snap, id), func(doc snapshot.Doc) bool { return snap.Shape(doc).Tombstone() })
}

// touches reports whether a commit adds or removes a version of the bead against its first parent.
func (l *life) touches(c *timeline.Commit) bool {
	return c.Added().Among(l.versions) != nil || c.Removed(0).Among(l.versions) != nil
}

// heldAt returns the bead's versions at c, given those at c's first parent.
func (l *life) heldAt(c *timeline.Commit, before []snapshot.Doc) []snapshot.Doc {
	var held []snapshot.Doc
	if len(before) > 0 {
		removed := c.Removed(0).Among(l.versions)
		held = slices.DeleteFunc(slices.Clone(before), func(doc snapshot.Doc) bool { return slices.Contains(removed, doc) })
	}
	return append(held, c.Added().Among(l.versions)...)
}

// followed returns the one of held that goes on from the version before, or snapshot.None.
func (l *life) followed(held []snapshot.Doc, before snapshot.Doc) snapshot.Doc {
	if len(held) == 0 {
		return snapshot.None
	}
	strays := func(doc snapshot.Doc) bool { return before == snapshot.None || l.snap.CompareIDs(doc, before) != 0 }
	return slices.MinFunc(held, func(a, b snapshot.Doc) int { return cmp.Or(order.Bools(strays(a), strays(b)), l.snap.CompareIDs(a, b)) })
}

// step returns the state of a commit that has the versions held, and records an
// event if that is news. c has no ID if it stands for what is not committed.
func (l *life) step(parents []state, held []snapshot.Doc, c *timeline.Commit) state {
	doc := l.followed(held, parents[0].doc)
	next := state{doc: doc, last: doc, held: held, seen: parents[0].seen}
	for _, p := range parents {
		if next.last == snapshot.None {
			next.last = p.last
		}
		if p.seen != next.seen {
			next.seen = new(big.Int).Or(next.seen, p.seen)
		}
	}
	from := l.surprised(parents, doc)
	if len(from) == 0 {
		return next
	}
	taken := move{c.Origin, l.digest(from[0].doc), l.digest(doc)}
	number := l.sameMoveElsewhere(taken, next.seen)
	if number < 0 {
		event := l.describe(from, doc, c)
		if len(event.Changes) == 0 {
			return next
		}
		number = l.record(event, taken)
		l.latest = next.last
	}
	next.seen = new(big.Int).SetBit(next.seen, number, 1)
	return next
}

// stepToEntry is step for a commit that says itself which comments it added to a log.
func (l *life) stepToEntry(parent state, c *timeline.Commit) state {
	next := parent
	if c.Changes() {
		next.held = l.heldAt(c, parent.held)
		next.doc = c.Entry.Version
		next.last = c.Entry.Version
		l.latest = c.Entry.Version
	}
	added := &bead.Bead{Comments: c.Entry.Comments}
	event := newEvent(c, added)
	event.Kind = answer.KindChanged
	event.Changes = l.echoes.drop(c.Origin, Changes(&bead.Bead{}, added))
	if len(event.Changes) == 0 {
		return next
	}
	event.Author = cmp.Or(event.Author, signer(event, added))
	number := l.record(event, move{c.Origin, l.digest(parent.doc), l.digest(c.Entry.Version)})
	next.seen = new(big.Int).SetBit(next.seen, number, 1)
	return next
}

// record adds an event, and returns its number.
func (l *life) record(event answer.Event, taken move) int {
	l.echoes.expect(taken.origin, event.Changes)
	l.events = append(l.events, event)
	l.moves = append(l.moves, taken)
	return len(l.events) - 1
}

// surprised returns the parents to which the version doc is news. If it agrees
// with one parent, it is news only to another that knew all this one did, and more.
func (l *life) surprised(parents []state, doc snapshot.Doc) []state {
	agrees := func(p state) bool { return l.digest(p.doc) == l.digest(doc) }
	i := slices.IndexFunc(parents, agrees)
	if i < 0 {
		return parents
	}
	var surprised []state
	for _, p := range parents {
		if !agrees(p) && p.seen.Cmp(parents[i].seen) != 0 && new(big.Int).AndNot(parents[i].seen, p.seen).Sign() == 0 {
			surprised = append(surprised, p)
		}
	}
	return surprised
}

// sameMoveElsewhere returns the event by which another branch made the same
// move, as after a cherry-pick or a sync, or -1.
func (l *life) sameMoveElsewhere(taken move, seen *big.Int) int {
	for i := range slices.Backward(l.moves) {
		if l.moves[i] == taken && seen.Bit(i) == 0 {
			return i
		}
	}
	return -1
}

// describe returns the event for what is new in the version doc against all of from.
func (l *life) describe(from []state, doc snapshot.Doc, c *timeline.Commit) answer.Event {
	// bd's database outlives branches, so a bead can turn up on one that never
	// had it, as it does in the other origin. That is no second creation.
	turnsUp := len(from) == 1 && from[0].last == snapshot.None && l.latest != snapshot.None
	if turnsUp {
		from = []state{{doc: l.latest, last: l.latest}}
	}
	// A parent without the bead has no say in what changed about it.
	lacksBead := func(p state) bool { return p.doc == snapshot.None }
	if having := slices.DeleteFunc(slices.Clone(from), lacksBead); len(having) > 0 {
		from = having
	}
	before, after := l.bead(from[0].doc), l.bead(doc)
	event := newEvent(c, after)
	switch last := l.bead(from[0].last); {
	case after == nil:
		event.Kind = answer.KindDeleted
		event.Changes = []answer.Change{{Field: "status", Old: before.Status}}
	case before == nil && last != nil:
		gone := *last
		gone.Status = ""
		event.Kind = answer.KindRestored
		event.Changes = l.changes(&gone, after)
	case before == nil:
		event.Kind = answer.KindCreated
		event.Changes = Changes(nil, after)
		if c.Cut {
			event.Kind = answer.KindFirstSeen
		}
	default:
		event.Changes = l.changes(before, after)
		for _, other := range from[1:] {
			event.Changes = inCommon(event.Changes, l.changes(l.bead(other.doc), after))
		}
	}
	if turnsUp && l.echoes.awaited(c.Origin) {
		// The version may be one from before the latest.
		event.Changes = inCommon(event.Changes, l.echoes.drop(c.Origin, Changes(nil, after)))
	} else {
		event.Changes = l.echoes.drop(c.Origin, event.Changes)
	}
	switch {
	case event.Kind != "":
	case slices.ContainsFunc(event.Changes, isRename):
		event.Kind = answer.KindRenamed
	default:
		event.Kind = kind(before, after, event.Changes)
	}
	if c.Origin == timeline.Dolt && event.Author == "" {
		event.Author = signer(event, after)
	}
	return event
}

// changes is Changes without the edits that only follow a rename.
func (l *life) changes(before, after *bead.Bead) []answer.Change {
	return withoutRewording(Changes(before, after), l.names.Rewrite)
}

// newEvent returns an event without its changes. after is nil for a deletion.
func newEvent(c *timeline.Commit, after *bead.Bead) answer.Event {
	event := answer.Event{Date: c.AuthorTime, Author: c.Author, Subject: c.Subject}
	switch {
	case c.ID == "" && after != nil:
		event.Date = after.Touched()
	case c.ID == "":
	case c.Origin == timeline.Dolt:
		event.DoltCommit = &c.ID
	default:
		event.Commit = &c.ID
	}
	return event
}

// signer returns who made a change that the bead itself signs: its creation, or a comment.
func signer(event answer.Event, after *bead.Bead) string {
	if event.Kind == answer.KindCreated {
		return after.Creator()
	}
	if len(event.Changes) != 1 || event.Changes[0].Field != record.FieldComments.String() {
		return ""
	}
	for _, comment := range after.Comments {
		if event.Changes[0].New == comment.Author+": "+comment.Text {
			return comment.Author
		}
	}
	return ""
}

// inCommon returns those of ours that arrive where one of theirs does.
func inCommon(ours, theirs []answer.Change) []answer.Change {
	return slices.DeleteFunc(ours, func(c answer.Change) bool {
		return !slices.ContainsFunc(theirs, func(t answer.Change) bool { return sameOutcome(c, t) })
	})
}

func sameOutcome(a, b answer.Change) bool {
	return a.Field == b.Field && a.New == b.New && (a.New != "" || a.Old == b.Old)
}

func (l *life) digest(doc snapshot.Doc) uint64 {
	if doc == snapshot.None {
		return 0
	}
	return l.snap.Digest(doc)
}

func (l *life) bead(doc snapshot.Doc) *bead.Bead {
	const kept = 8 // a long bead may have thousands of versions
	if doc != snapshot.None && l.beads[doc] == nil {
		if len(l.beads) == kept {
			clear(l.beads)
		}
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
	case slices.ContainsFunc(changes, isRename):
		return answer.KindRenamed
	case after.Compacted && !before.Compacted:
		return answer.KindCompacted
	}
	return answer.KindChanged
}
