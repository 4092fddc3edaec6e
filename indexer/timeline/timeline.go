// Package timeline is the history of a store as the index keeps it: the commits
// of an ancestry, with the versions that it added and removed. It looks the same
// whether the commits are git's or Dolt's, and spares a question about the past
// from reading either.
package timeline

import (
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
)

// Origin is the system that made a commit.
type Origin int

// The origins.
const (
	Git Origin = iota
	Dolt
)

// Point names a commit and the state of the beads in it.
type Point struct {
	Origin Origin
	ID     string
	Time   time.Time
	// Key names the state, and is "" if the commit has none.
	Key string
}

// Short returns the abbreviation of the ID that is shown to people.
func (p Point) Short() string { return p.ID[:min(len(p.ID), 7)] }

// DoltPrefix starts a revision that is Dolt's.
const DoltPrefix = "dolt:"

// At returns a short value of --at that names the commit.
func (p Point) At() string {
	if p.Origin == Dolt {
		return DoltPrefix + p.Short()
	}
	return p.Short()
}

// Pending is a state that goes on from the tip of one origin, and is in no commit.
type Pending struct {
	Snapshot *snapshot.Snapshot
	After    Origin
}

// Act is an entry in a store's own log of who did what to a bead.
type Act struct {
	// Kind is bd's word for it, such as closed or label_added.
	Kind  string
	Actor string
	// Time is in whole seconds.
	Time time.Time
	// Value is what was set, if the log says.
	Value string
}

// Gap is the reason why a commit's beads are unknown.
type Gap int

// The gaps.
const (
	NoGap Gap = iota
	// Unreadable is for beads that are there, in a form that cannot be read.
	Unreadable
	// Missing is for beads that this clone has not fetched.
	Missing
)

// Commit is a commit and what it did to the beads.
type Commit struct {
	Point
	// Parents holds IDs, and From the same commits as indexes into the timeline.
	Parents []string
	From    []int

	Author     string
	AuthorTime time.Time
	Subject    string
	// Cut is set if the commits before it are gone, or were never fetched.
	Cut bool
	// With a Gap, the commit counts as changing nothing: Key is its first parent's.
	Gap Gap
	// Entry is set by the archive if the commit only adds comments to a log.
	Entry *Entry
	// Renames are against the first parent.
	Renames []Rename

	// added is against the first parent, and removed against each in turn.
	added   Delta
	removed []Delta
}

// Added returns the versions that the commit has and its first parent has not.
func (c *Commit) Added() Delta { return c.added }

// Removed returns the versions that parent i has and the commit has not.
func (c *Commit) Removed(i int) Delta { return c.removed[i] }

// Deltas returns all that the commit adds or removes.
func (c *Commit) Deltas() []Delta { return append([]Delta{c.added}, c.removed...) }

// Changes reports whether the commit adds or removes a version.
func (c *Commit) Changes() bool {
	return len(c.added) > 0 || slices.ContainsFunc(c.removed, func(d Delta) bool { return len(d) > 0 })
}

// Timeline is the ancestry of one commit or, after Join, of one of each origin.
type Timeline struct {
	// Ancestry is its source's fingerprint of all that can give a commit other parents.
	Ancestry string
	// Commits is in an order that depends on the commits alone, with parents
	// before their children.
	Commits []Commit
	// Length counts them, with those that Condense left out.
	Length int

	// docs is the result of Docs, and tipDocs that of TipDocs.
	docs    snapshot.Docs
	tipDocs []snapshot.Docs
}

// Basis identifies the timeline that a stored summary was made of.
type Basis struct {
	// Tips names its newest commits, and Ancestry is as in a Timeline.
	Tips, Ancestry string
}

// Tip returns the newest commit, or the zero Point if there is none.
func (t *Timeline) Tip() Point {
	if len(t.Commits) == 0 {
		return Point{}
	}
	return t.Commits[len(t.Commits)-1].Point
}

// Index returns the position of a commit, or -1.
func (t *Timeline) Index(id string) int {
	for i := range slices.Backward(t.Commits) {
		if t.Commits[i].ID == id {
			return i
		}
	}
	return -1
}

// IDs returns the set of the commits' IDs.
func (t *Timeline) IDs() map[string]bool {
	ids := make(map[string]bool, len(t.Commits))
	for i := range t.Commits {
		ids[t.Commits[i].ID] = true
	}
	return ids
}

// LastCut returns the last commit before which the history is gone, if there is one.
func (t *Timeline) LastCut() (Point, bool) {
	for i := range slices.Backward(t.Commits) {
		if t.Commits[i].Cut {
			return t.Commits[i].Point, true
		}
	}
	return Point{}, false
}

// WithGap counts the commits that have a gap of one kind, and returns the last of them.
func (t *Timeline) WithGap(gap Gap) (last Point, count int) {
	for i := range t.Commits {
		if t.Commits[i].Gap == gap {
			last = t.Commits[i].Point
			count++
		}
	}
	return last, count
}

// Keys lists the commits' states, each once.
func (t *Timeline) Keys() []string {
	keys := make([]string, len(t.Commits))
	for i := range t.Commits {
		keys[i] = t.Commits[i].Key
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Docs returns every version that any of the commits holds.
func (t *Timeline) Docs() snapshot.Docs { return t.docs }

// DocsAt returns the versions that commit i holds. Going back from it, the first
// commit to add or remove a version settles whether that is one of them. See Lags.
func (t *Timeline) DocsAt(i int) snapshot.Docs {
	var settled snapshot.Set
	var docs []snapshot.Doc
	for c := &t.Commits[i]; ; c = &t.Commits[c.From[0]] {
		for doc := range c.Added().All() {
			if !settled.Test(uint(doc)) {
				docs = append(docs, doc)
			}
		}
		if len(c.From) == 0 {
			slices.Sort(docs)
			return snapshot.DocsOf(docs...)
		}
		for doc := range c.Removed(0).All() {
			settled.Set(uint(doc))
		}
	}
}

// Join returns one timeline with the commits of several, each of another origin,
// in the order of time. They stay unrelated: each keeps its first commit, its tip and its order.
// git's dates are in whole seconds, so within one second the commits of an earlier timeline come first.
func Join(timelines ...*Timeline) *Timeline {
	if len(timelines) == 1 {
		return timelines[0]
	}
	joined := &Timeline{}
	// moved holds the new positions of the commits taken from each timeline so far.
	moved := make([][]int, len(timelines))
	total := 0
	for _, t := range timelines {
		total += len(t.Commits)
		joined.Length += t.Length
		joined.docs = snapshot.Union(joined.docs, t.docs)
	}
	joined.Commits = make([]Commit, 0, total)
	from := make([]int, 0, total)
	for range total {
		var next *Commit
		var n int
		for i, t := range timelines {
			if taken := len(moved[i]); taken < len(t.Commits) && (next == nil || t.Commits[taken].Time.Unix() < next.Time.Unix()) {
				next, n = &t.Commits[taken], i
			}
		}
		c := *next
		c.From = movedTo(&from, c.From, moved[n])
		moved[n] = append(moved[n], len(joined.Commits))
		joined.Commits = append(joined.Commits, c)
		if len(moved[n]) == len(timelines[n].Commits) {
			joined.tipDocs = append(joined.tipDocs, timelines[n].tipDocs...)
		}
	}
	return joined
}

// Tips returns the position of the newest commit of each origin, in order.
func (t *Timeline) Tips() []int {
	var tips []int
	for i := len(t.Commits) - 1; len(tips) < len(t.tipDocs); i-- {
		if len(tips) == 0 || t.Commits[i].Origin != t.Commits[tips[0]].Origin {
			tips = append(tips, i)
		}
	}
	slices.Reverse(tips)
	return tips
}

// TipDocs returns the versions of each of Tips.
func (t *Timeline) TipDocs() []snapshot.Docs { return t.tipDocs }

// LastChanges returns the IDs of the commits that change beads and have no
// descendant that does. A timeline that has them all goes on from this one.
func (t *Timeline) LastChanges() (ids []string) {
	followed := make([]bool, len(t.Commits))
	for i := range slices.Backward(t.Commits) {
		c := &t.Commits[i]
		if c.Changes() && !followed[i] {
			ids = append(ids, c.ID)
		}
		for _, parent := range c.From {
			followed[parent] = followed[parent] || followed[i] || c.Changes()
		}
	}
	return ids
}
