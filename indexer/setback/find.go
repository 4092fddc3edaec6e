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
	// changes holds those of each bead in the order of the commits, by IDHash.
	changes map[uint64][]change
}

// suspect is a setback whose later witnesses are yet to be gathered.
type suspect struct {
	Setback
	commit int
}

// Find returns the setbacks of a timeline that it does not make good itself.
// all holds every version of the timeline.
func Find(t *timeline.Timeline, all *snapshot.Snapshot) (setbacks []Setback) {
	f := &finder{commits: t.Commits, all: all, changes: map[uint64][]change{}}
	var suspects []suspect
	for i := range t.Commits {
		c := &t.Commits[i]
		f.record(i)
		var found []Setback
		switch {
		case c.Key == "" || c.Gap != timeline.NoGap: // to stop committing the export loses nothing
		case len(c.From) > 1:
			found = f.inMerge(i)
		case len(c.From) == 1 && !strings.HasPrefix(c.Subject, `Revert "`):
			found = f.inCommit(i)
		}
		slices.SortStableFunc(found, func(a, b Setback) int { return strings.Compare(a.ID, b.ID) })
		for _, s := range found {
			suspects = append(suspects, suspect{s, i})
		}
	}
	for _, s := range suspects {
		f.addWitnesses(&s)
		if loss := s.Loss(all, s.Left); !loss.IsEmpty() {
			setbacks = append(setbacks, s.Setback)
		}
	}
	return setbacks
}

// record notes the changes of commit i.
func (f *finder) record(i int) {
	note := func(id uint64, doc snapshot.Doc) {
		list := f.changes[id]
		if len(list) == 0 || list[len(list)-1].commit != i {
			f.changes[id] = append(list, change{i, doc})
		}
	}
	c := &f.commits[i]
	for doc := range c.Added().All() {
		note(f.all.IDHash(doc), doc)
	}
	if len(c.From) > 0 {
		for doc := range c.Removed(0).All() {
			note(f.all.IDHash(doc), snapshot.None)
		}
	}
}

// lastChange returns the latest change to doc's bead, along the first parents from
// commit i, whose version passes test. If there is none, its version is None.
func (f *finder) lastChange(i int, doc snapshot.Doc, test func(snapshot.Doc) bool) change {
	for _, c := range slices.Backward(f.changes[f.all.IDHash(doc)]) {
		for i > c.commit && len(f.commits[i].From) > 0 {
			i = f.commits[i].From[0]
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

// setback describes a replacement that commit i made in what one of its parents had.
func (f *finder) setback(i, parent int, r replacement) Setback {
	c := &f.commits[i]
	return Setback{
		ID: f.all.ID(r.old), Commit: c.Point, Subject: c.Subject, IsMerge: len(c.From) > 1,
		Source: f.commits[f.lastChange(parent, r.old, exists).commit].Point,
		Lost:   r.old, Left: r.new, backwards: goesBackwards(f.all, r),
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
	removed := snapshot.Union(c.Removed(0), snapshot.DocsOf(away...))
	pairs := pair(f.all, removed, func(old snapshot.Doc) snapshot.Doc { return f.versionAt(i, old) })
	for _, r := range stale(f.all, pairs) {
		s := f.setback(i, parent, r)
		s.base = f.baseOf(parent, r)
		setbacks = append(setbacks, s)
	}
	return setbacks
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
	for p, parent := range c.From {
		pairs := pair(f.all, c.Removed(p), func(old snapshot.Doc) snapshot.Doc { return f.versionAt(i, old) })
		if len(pairs) == 0 {
			continue
		}
		fork, theirs := f.fork(c.From, p)
		for _, r := range pairs {
			base := snapshot.None
			if fork >= 0 {
				base = f.versionAt(fork, r.old)
			}
			if exists(base) && f.all.Digest(base) == f.all.Digest(r.old) && !f.isMergesOwn(c, r) {
				continue
			}
			s := f.setback(i, parent, r)
			s.base = base
			if !exists(base) || f.all.Digest(base) == f.all.Digest(r.old) {
				// Nothing tells what each side did, so only the times can.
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

// addWitnesses adds the versions that the bead has in the descendants of the
// setback's commit, and those that the other origin gave it later.
func (f *finder) addWitnesses(s *suspect) {
	changes := f.changes[f.all.IDHash(s.Lost)]
	versions := make([]snapshot.Doc, len(f.commits))
	descends := make([]bool, len(f.commits))
	descends[s.commit] = true
	for i := range f.commits {
		c := &f.commits[i]
		changed := len(changes) > 0 && changes[0].commit == i
		switch {
		case changed:
			versions[i] = changes[0].doc
			changes = changes[1:]
		case len(c.From) > 0:
			versions[i] = versions[c.From[0]]
		default:
			versions[i] = snapshot.None
		}
		if i <= s.commit {
			continue
		}
		descends[i] = slices.ContainsFunc(c.From, func(parent int) bool { return descends[parent] })
		isLater := descends[i] || changed && c.Origin != s.Commit.Origin
		if isLater && exists(versions[i]) && !slices.Contains(s.witnesses, versions[i]) {
			s.witnesses = append(s.witnesses, versions[i])
		}
	}
}
