package setback

import (
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
)

// change says that a commit gave a bead another version than its first parent has.
type change struct {
	commit int
	// doc is None if the bead went.
	doc snapshot.Doc
}

// finder goes through a timeline, oldest commit first.
type finder struct {
	commits []timeline.Commit
	all     *snapshot.Snapshot
	// changes holds those of each bead that is concerned in the order of the commits, by IDHash.
	changes map[uint64][]change
	// firstParents has -1 for a commit without one. It is quicker to walk than the commits.
	firstParents []int
}

// Find returns the setbacks of a timeline that it does not make good itself. all
// holds every version of the timeline. known, which may be nil, is the report on
// another one. If this one goes on from that, only the new commits are searched:
// what a history has made good stays so however it grows.
func Find(t *timeline.Timeline, all *snapshot.Snapshot, known *Report) *Report {
	f := &finder{commits: t.Commits, all: all, changes: map[uint64][]change{}, firstParents: make([]int, len(t.Commits))}
	searched, earlier := resume(t, known)
	concerned := f.concerned(searched, earlier)
	for i := range t.Commits {
		f.record(i, concerned)
	}
	report := &Report{tips: t.LastChanges()}
	for i := range t.Commits {
		suspects := earlier[t.Commits[i].ID]
		if !searched[i] {
			suspects = f.search(i)
		}
		if len(suspects) == 0 {
			continue
		}
		descendants := f.descendants(i)
		for _, s := range suspects {
			f.addWitnesses(&s, i, descendants)
			if loss := s.Loss(all, s.Left); !loss.IsEmpty() {
				report.Setbacks = append(report.Setbacks, s)
			}
		}
	}
	return report
}

// resume returns which commits of t a report covers, and its setbacks by their
// commits. It covers none if t lacks one of its tips.
func resume(t *timeline.Timeline, known *Report) (searched []bool, setbacks map[string][]Setback) {
	if known == nil || slices.ContainsFunc(known.tips, func(tip string) bool { return t.Index(tip) < 0 }) {
		known = &Report{}
	}
	var tips []int
	for _, tip := range known.tips {
		tips = append(tips, t.Index(tip))
	}
	setbacks = map[string][]Setback{}
	for _, s := range known.Setbacks {
		setbacks[s.Commit.ID] = append(setbacks[s.Commit.ID], s)
	}
	return timeline.Ancestors(t.Commits, tips...), setbacks
}

// search returns, by id, what may be the setbacks of commit i.
func (f *finder) search(i int) (suspects []Setback) {
	switch c := &f.commits[i]; {
	case c.Key == "" || c.Gap != timeline.NoGap: // to stop committing the export loses nothing
	case len(c.From) > 1:
		suspects = f.inMerge(i)
	case len(c.From) == 1 && !strings.HasPrefix(c.Subject, `Revert "`):
		suspects = f.inCommit(i)
	}
	slices.SortStableFunc(suspects, byID)
	return suspects
}

func byID(a, b Setback) int { return strings.Compare(a.ID, b.ID) }

// concerned returns every version of the beads that have an earlier setback, or that a commit yet to be searched changes.
func (f *finder) concerned(searched []bool, earlier map[string][]Setback) *snapshot.Set {
	docs := f.all.NewSet()
	for i := range f.commits {
		c := &f.commits[i]
		for _, s := range earlier[c.ID] {
			docs.Set(uint(s.Lost))
		}
		if !searched[i] {
			for _, delta := range c.Deltas() {
				for doc := range delta.All() {
					docs.Set(uint(doc))
				}
			}
		}
	}
	ids := map[uint64]bool{}
	snapshot.Each(docs, func(doc snapshot.Doc) { ids[f.all.IDHash(doc)] = true })
	for doc := range f.all.Docs().All() {
		docs.SetTo(uint(doc), ids[f.all.IDHash(doc)])
	}
	return docs
}

// record notes the first parent of commit i, and its changes to some versions.
func (f *finder) record(i int, concerned *snapshot.Set) {
	note := func(changed, doc snapshot.Doc) {
		if !concerned.Test(uint(changed)) {
			return
		}
		id := f.all.IDHash(changed)
		list := f.changes[id]
		if len(list) == 0 || list[len(list)-1].commit != i {
			f.changes[id] = append(list, change{i, doc})
		}
	}
	c := &f.commits[i]
	for doc := range c.Added().All() {
		note(doc, doc)
	}
	f.firstParents[i] = -1
	if len(c.From) > 0 {
		f.firstParents[i] = c.From[0]
		for doc := range c.Removed(0).All() {
			note(doc, snapshot.None)
		}
	}
}

// lastChange returns the latest change to doc's bead, along the first parents from
// commit i, whose version passes test. If there is none, its version is None.
func (f *finder) lastChange(i int, doc snapshot.Doc, test func(snapshot.Doc) bool) change {
	for _, c := range slices.Backward(f.changes[f.all.IDHash(doc)]) {
		for i > c.commit {
			i = f.firstParents[i]
		}
		if i == c.commit && test(c.doc) {
			return c
		}
	}
	return change{doc: snapshot.None}
}

// versionAt returns the version that commit i has of doc's bead, or None.
func (f *finder) versionAt(i int, doc snapshot.Doc) snapshot.Doc {
	return f.lastChange(i, doc, func(snapshot.Doc) bool { return true }).doc
}

func exists(doc snapshot.Doc) bool { return doc != snapshot.None }

// setback describes a replacement that a commit made in what one of its parents had.
func (f *finder) setback(c *timeline.Commit, r replacement) Setback {
	return Setback{
		ID: f.all.ID(r.old), Commit: c.Point, Subject: c.Subject, IsMerge: len(c.From) > 1,
		Lost: r.old, Left: r.new, backwards: goesBackwards(f.all, r),
	}
}

// inCommit returns the setbacks of a commit that has one parent.
func (f *finder) inCommit(i int) (setbacks []Setback) {
	c := &f.commits[i]
	parent := c.From[0]
	// A bead that was away for some commits may come back older than it went.
	var away []snapshot.Doc
	for doc := range c.Added().All() {
		if last := f.lastChange(parent, doc, exists).doc; exists(last) && !exists(f.versionAt(parent, doc)) {
			away = append(away, last)
		}
	}
	removed := snapshot.Union(c.Removed(0).Docs(), snapshot.DocsOf(away...))
	pairs := pair(f.all, removed, func(old snapshot.Doc) snapshot.Doc { return f.versionAt(i, old) })
	wasSeen := func(r replacement) bool {
		hasItsTime := func(doc snapshot.Doc) bool {
			return exists(doc) && isSameTime(f.all.Updated(doc), f.all.Updated(r.new))
		}
		return exists(f.lastChange(parent, r.old, hasItsTime).doc)
	}
	lost := stale(f.all, pairs, wasSeen)
	mayBeRevert := len(lost) > 0 && c.Origin == timeline.Git && f.undoesAll(i, f.lastChange(parent, lost[0].old, exists).commit)
	for _, r := range lost {
		s := f.setback(c, r)
		s.base = f.baseOf(parent, r)
		s.MayBeRevert = mayBeRevert
		setbacks = append(setbacks, s)
	}
	return setbacks
}

// undoesAll reports whether commit i removed just what an earlier one added, and added just what that removed.
func (f *finder) undoesAll(i, earlier int) bool {
	c, e := &f.commits[i], &f.commits[earlier]
	areSame := func(a, b snapshot.Docs) bool { return a.Len() == b.Len() && a.Without(b).Len() == 0 }
	return len(e.From) > 0 && areSame(c.Removed(0).Docs(), e.Added().Docs()) && areSame(c.Added().Docs(), e.Removed(0).Docs())
}

// baseOf guesses from which version both of a replacement's went on, as they do
// where a rebase or a squash picked one side of a conflict. It is the last that
// is older than the new one or, failing that, the new one.
func (f *finder) baseOf(parent int, r replacement) snapshot.Doc {
	if !exists(r.new) {
		return snapshot.None
	}
	isNew := func(doc snapshot.Doc) bool { return exists(doc) && f.all.Digest(doc) == f.all.Digest(r.new) }
	isOlder := func(doc snapshot.Doc) bool { return exists(doc) && f.all.Updated(doc).Before(f.all.Updated(r.new)) }
	older := f.lastChange(parent, r.old, isOlder).doc
	if !exists(older) || exists(f.lastChange(parent, r.old, isNew).doc) {
		return r.new
	}
	return older
}

// inMerge returns the setbacks of a merge: the beads that one side changed, and
// that the merge does not have as that side left them.
func (f *finder) inMerge(i int) (setbacks []Setback) {
	c := &f.commits[i]
	for p := range c.From {
		pairs := pair(f.all, c.Removed(p).Docs(), func(old snapshot.Doc) snapshot.Doc { return f.versionAt(i, old) })
		if len(pairs) == 0 {
			continue
		}
		fork, theirs := f.fork(c.From, p)
		for _, r := range pairs {
			base := f.versionAt(fork, r.old)
			if exists(base) && !exists(r.new) {
				continue // both sides had it, so it was deleted
			}
			isAsAtFork := exists(base) && f.all.Digest(base) == f.all.Digest(r.old)
			if isAsAtFork && !f.isMergesOwn(c, r) {
				continue // the other side changed it, and its own commits answer for that
			}
			s := f.setback(c, r)
			s.base = base
			if isAsAtFork || !exists(base) {
				// The fork does not tell what this side did, so only the times can.
				if exists(r.new) && !s.backwards {
					continue
				}
				s.base = r.new
			}
			for _, other := range f.changes[f.all.IDHash(r.old)] {
				if theirs[other.commit] && exists(other.doc) {
					s.witnesses = append(s.witnesses, other.doc)
				}
			}
			setbacks = append(setbacks, s)
		}
	}
	return setbacks
}

// isMergesOwn reports whether a merge has a version that none of its parents has.
func (f *finder) isMergesOwn(c *timeline.Commit, r replacement) bool {
	return exists(r.new) && !slices.ContainsFunc(c.From, func(parent int) bool { return f.versionAt(parent, r.old) == r.new })
}

// fork returns the latest ancestor that parents[p] shares with the other parents,
// or -1, and the commits that only the others have.
func (f *finder) fork(parents []int, p int) (fork int, theirs map[int]bool) {
	const ours, others, both = 1, 2, 3
	sides := map[int]int{}
	// unshared counts the commits in sides that are yet to be visited and have one side.
	unshared := 0
	mark := func(commit, side int) {
		if sides[commit] == ours || sides[commit] == others {
			unshared--
		}
		sides[commit] |= side
		if sides[commit] != both {
			unshared++
		}
	}
	for n, parent := range parents {
		if n == p {
			mark(parent, ours)
		} else {
			mark(parent, others)
		}
	}
	fork = -1
	theirs = map[int]bool{}
	for i := slices.Max(parents); i >= 0 && (unshared > 0 || fork < 0); i-- {
		switch sides[i] {
		case 0:
			continue
		case both:
			fork = max(fork, i)
		default:
			unshared--
			theirs[i] = sides[i] == others
		}
		for _, parent := range f.commits[i].From {
			mark(parent, sides[i])
		}
	}
	return fork, theirs
}

// descendants marks commit i and all that comes from it.
func (f *finder) descendants(i int) []bool {
	descends := make([]bool, len(f.commits))
	descends[i] = true
	for later := i + 1; later < len(f.commits); later++ {
		descends[later] = slices.ContainsFunc(f.commits[later].From, func(parent int) bool { return descends[parent] })
	}
	return descends
}

// addWitnesses adds the versions that a bead has in the descendants of the commit
// of its setback, and those that the other origin gave it later.
func (f *finder) addWitnesses(s *Setback, commit int, descends []bool) {
	add := func(doc snapshot.Doc) {
		if exists(doc) && !slices.Contains(s.witnesses, doc) {
			s.witnesses = append(s.witnesses, doc)
		}
	}
	for _, c := range f.changes[f.all.IDHash(s.Lost)] {
		if c.commit > commit && (descends[c.commit] || f.commits[c.commit].Origin != s.Commit.Origin) {
			add(c.doc)
		}
	}
	// A merge into another line of work may keep what that line has.
	for i := commit + 1; i < len(f.commits); i++ {
		if descends[i] && !descends[f.firstParents[i]] {
			add(f.versionAt(i, s.Lost))
		}
	}
}
