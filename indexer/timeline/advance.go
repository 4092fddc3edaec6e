package timeline

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
)

// A Differ returns the versions that come and go from one state to another,
// given their keys. The key "" is the state with no beads.
type Differ func(from, to string) (added, removed snapshot.Docs, err error)

// ErrUnreadable is how a Differ says that a commit is to be passed over.
var ErrUnreadable = errors.New("the commit's beads cannot be read")

// Advance returns the timeline of tip. fresh holds, parents first, those of its
// ancestors that t lacks. t must have the parents that they name, and is void afterwards.
func (t *Timeline) Advance(tip string, fresh []Commit, differ Differ) (*Timeline, error) {
	commits := slices.Concat(t.Commits, fresh)
	index := map[string]int{tip: 0}
	for _, c := range fresh {
		for _, parent := range c.Parents {
			index[parent] = 0
		}
	}
	for i := range commits {
		if _, isNamed := index[commits[i].ID]; isNamed {
			index[commits[i].ID] = i
		}
	}
	for i := len(t.Commits); i < len(commits); i++ {
		c := &commits[i]
		for _, parent := range c.Parents {
			c.From = append(c.From, index[parent])
		}
		if err := c.place(commits, differ); err != nil {
			return nil, err
		}
	}
	next := &Timeline{Ancestry: t.Ancestry, Commits: inOrder(commits, index[tip])}
	next.Length = len(next.Commits)
	for _, run := range runs(next.Commits) {
		if err := settle(run, differ); err != nil {
			return nil, err
		}
	}
	var docs []snapshot.Doc
	for i := range next.Commits {
		docs = slices.AppendSeq(docs, next.Commits[i].added.All())
	}
	next.docs = snapshot.DocsOf(docs...)
	next.tipDocs = []snapshot.Docs{next.DocsAt(len(next.Commits) - 1)}
	return next, nil
}

// place compares a commit with its parents among commits, or passes it over if it cannot be read.
func (c *Commit) place(commits []Commit, differ Differ) error {
	if c.Entry != nil && commits[c.From[0]].Gap == NoGap {
		return nil // settle does the rest
	}
	c.Entry = nil
	var parentKeys []string
	for _, parent := range c.From {
		parentKeys = append(parentKeys, commits[parent].Key)
	}
	err := c.compare(parentKeys, differ)
	if errors.Is(err, ErrUnreadable) {
		c.Gap = Unreadable
		err = c.compare(parentKeys, differ)
	}
	if errors.Is(err, ErrUnreadable) { // against a later parent
		return nil
	}
	return err
}

// compare fills in the commit's differences from its parents.
func (c *Commit) compare(parentKeys []string, differ Differ) error {
	c.added = nil
	c.removed = make([]Delta, len(parentKeys))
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
			c.added = deltaOf(added)
		}
		if p < len(c.removed) {
			c.removed[p] = deltaOf(removed)
		}
	}
	return nil
}

// Ancestors marks some tips and their ancestors among commits, which has parents first.
func Ancestors(commits []Commit, tips ...int) []bool {
	marked := make([]bool, len(commits))
	for _, tip := range tips {
		marked[tip] = true
	}
	for i := range slices.Backward(commits) {
		for _, parent := range commits[i].From {
			marked[parent] = marked[parent] || marked[i]
		}
	}
	return marked
}

// inOrder picks tip and its ancestors from commits, which has parents first,
// and orders them by time. A commit dated before its parent counts as just after it.
func inOrder(commits []Commit, tip int) []Commit {
	wanted := Ancestors(commits, tip)
	order := make([]int, 0, len(commits))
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
		if sign := times[a].Compare(times[b]); sign != 0 {
			return sign
		}
		return cmp.Compare(commits[a].ID, commits[b].ID)
	})
	ordered := make([]Commit, len(order))
	moved := make([]int, len(commits))
	parents := make([]int, 0, len(order))
	for to, from := range order {
		moved[from] = to
		ordered[to] = commits[from]
		ordered[to].From = movedTo(&parents, commits[from].From, moved)
	}
	return ordered
}

// movedTo returns the new positions of some commits. The list is cut from the end of room, to which it adds them.
func movedTo(room *[]int, positions, moved []int) []int {
	start := len(*room)
	for _, position := range positions {
		*room = append(*room, moved[position])
	}
	return slices.Clip((*room)[start:])
}
