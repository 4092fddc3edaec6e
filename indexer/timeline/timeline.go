// Package timeline is the history of a store as the index keeps it: every commit
// of an ancestry, with the versions that it added and removed. It looks the same
// whether the commits are git's or Dolt's, and spares a question about the past
// from reading either.
package timeline

import (
	"cmp"
	"errors"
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
	// Renames are against the first parent.
	Renames []Rename

	// added is against the first parent, and removed against each in turn. They
	// stay encoded until they are needed.
	added   []byte
	removed [][]byte
}

// Added returns the versions that the commit has and its first parent has not.
func (c *Commit) Added() snapshot.Docs { return snapshot.DecodeDocs(c.added) }

// Removed returns the versions that parent i has and the commit has not.
func (c *Commit) Removed(i int) snapshot.Docs { return snapshot.DecodeDocs(c.removed[i]) }

// Timeline is the ancestry of one commit or, after Join, of one of each origin.
type Timeline struct {
	// Ancestry is its source's fingerprint of all that can give a commit other parents.
	Ancestry string
	// Commits is in an order that depends on the commits alone, with parents
	// before their children.
	Commits []Commit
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
func (t *Timeline) Docs() snapshot.Docs {
	var sets []snapshot.Docs
	for i := range t.Commits {
		if added := t.Commits[i].Added(); !added.IsEmpty() {
			sets = append(sets, added)
		}
	}
	return snapshot.Union(sets...)
}

// DocsAt returns the versions that commit i holds. Going back from it, the first
// commit to add or remove a version settles whether that is one of them.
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

// A Differ returns the versions that come and go from one state to another,
// given their keys. The key "" is the state with no beads.
type Differ func(from, to string) (added, removed snapshot.Docs, err error)

// ErrUnreadable is how a Differ says that a commit is to be passed over.
var ErrUnreadable = errors.New("the commit's beads cannot be read")

// Advance returns the timeline of tip. fresh holds, parents first, those of its
// ancestors that t lacks.
func (t *Timeline) Advance(tip string, fresh []Commit, differ Differ) (*Timeline, error) {
	commits := slices.Concat(t.Commits, fresh)
	index := make(map[string]int, len(commits))
	for i := range commits {
		c := &commits[i]
		index[c.ID] = i
		if i < len(t.Commits) {
			continue
		}
		c.From = make([]int, len(c.Parents))
		parentKeys := make([]string, len(c.Parents))
		for p, parent := range c.Parents {
			c.From[p] = index[parent]
			parentKeys[p] = commits[c.From[p]].Key
		}
		err := c.compare(parentKeys, differ)
		if errors.Is(err, ErrUnreadable) {
			c.Gap = Unreadable
			err = c.compare(parentKeys, differ)
		}
		if err != nil && !errors.Is(err, ErrUnreadable) {
			return nil, err
		}
	}
	return &Timeline{Ancestry: t.Ancestry, Commits: inOrder(commits, index[tip])}, nil
}

// compare fills in the commit's differences from its parents.
func (c *Commit) compare(parentKeys []string, differ Differ) error {
	c.added = nil
	c.removed = make([][]byte, len(parentKeys))
	if len(parentKeys) == 0 {
		parentKeys = []string{""}
	}
	if c.Gap != NoGap {
		c.Key = parentKeys[0]
	}
	for p, parentKey := range parentKeys {
		if parentKey == c.Key {
			continue
		}
		added, removed, err := differ(parentKey, c.Key)
		if err != nil {
			return err
		}
		if p == 0 {
			c.added = added.Encode()
		}
		if p < len(c.removed) {
			c.removed[p] = removed.Encode()
		}
	}
	return nil
}

// Join returns one timeline with the commits of several, in the order of time.
// They stay unrelated: each keeps its own first commit and its own tip.
func Join(timelines ...*Timeline) *Timeline {
	if len(timelines) == 1 {
		return timelines[0]
	}
	var commits []Commit
	var tips []int
	for _, t := range timelines {
		offset := len(commits)
		for _, c := range t.Commits {
			c.From = slices.Clone(c.From)
			for p := range c.From {
				c.From[p] += offset
			}
			commits = append(commits, c)
		}
		if len(commits) > offset {
			tips = append(tips, len(commits)-1)
		}
	}
	return &Timeline{Commits: inOrder(commits, tips...)}
}

// Tips returns the position of the newest commit of each origin, in order.
func (t *Timeline) Tips() []int {
	var tips []int
	seen := map[Origin]bool{}
	for i := range slices.Backward(t.Commits) {
		if origin := t.Commits[i].Origin; !seen[origin] {
			seen[origin] = true
			tips = append(tips, i)
		}
	}
	slices.Reverse(tips)
	return tips
}

// TipDocs returns the versions of each of Tips.
func (t *Timeline) TipDocs() (docs []snapshot.Docs) {
	for _, tip := range t.Tips() {
		docs = append(docs, t.DocsAt(tip))
	}
	return docs
}

// inOrder picks tips and their ancestors from commits, which has parents first,
// and orders them by time. A commit dated before its parent counts as just after it.
func inOrder(commits []Commit, tips ...int) []Commit {
	wanted := make([]bool, len(commits))
	for _, tip := range tips {
		wanted[tip] = true
	}
	for i := range slices.Backward(commits) {
		for _, parent := range commits[i].From {
			wanted[parent] = wanted[parent] || wanted[i]
		}
	}
	var order []int
	times := make([]time.Time, len(commits))
	for i := range commits {
		if !wanted[i] {
			continue
		}
		order = append(order, i)
		times[i] = commits[i].Time
		for _, parent := range commits[i].From {
			if !times[i].After(times[parent]) {
				times[i] = times[parent].Add(time.Nanosecond)
			}
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(times[a].Compare(times[b]), cmp.Compare(commits[a].ID, commits[b].ID))
	})
	ordered := make([]Commit, len(order))
	moved := make([]int, len(commits))
	for to, from := range order {
		moved[from] = to
		ordered[to] = commits[from]
		ordered[to].From = make([]int, len(commits[from].From))
		for p, parent := range commits[from].From {
			ordered[to].From[p] = moved[parent]
		}
	}
	return ordered
}
