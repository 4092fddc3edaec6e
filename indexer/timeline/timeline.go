// Package timeline is the history of a store as the index keeps it: every commit
// of an ancestry, with the versions that it added and removed. It is derived
// from git and from the snapshots, and spares a question about the past from
// reading either.
package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/wire"
)

// Timeline is the ancestry of one commit.
type Timeline struct {
	// Ancestry is the repository's gitrepo.Ancestry when this was read.
	Ancestry string
	// Commits is in an order that depends on the commits alone, with parents
	// before their children. The last is the tip.
	Commits []Commit
}

// Commit is a commit and what it did to the export.
type Commit struct {
	gitrepo.Commit
	// From holds the indexes of its parents.
	From []int
	// Key names the snapshot of its export, and is "" if it has none.
	Key string
	// Unreadable is set if its export could not be read. Key is then its first parent's.
	Unreadable bool
	// added is against the first parent, and removed against each in turn. They
	// are encoded sets of Docs, and empty when there is no difference.
	added   []byte
	removed [][]byte
}

// Tip returns the newest commit.
func (t *Timeline) Tip() *Commit { return &t.Commits[len(t.Commits)-1] }

// Keys lists the commits' snapshots, each once.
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
		sets = append(sets, t.Commits[i].Added())
	}
	return snapshot.Union(sets...)
}

// Added returns the versions that the commit has and its first parent has not.
func (c *Commit) Added() snapshot.Docs { return snapshot.DecodeDocs(c.added) }

// Removed returns the versions that parent i has and the commit has not.
func (c *Commit) Removed(i int) snapshot.Docs { return snapshot.DecodeDocs(c.removed[i]) }

// Advance returns the timeline of tip. fresh holds, parents first, those of
// its ancestors that t lacks, with Key and Unreadable set. docs returns the
// versions of a key's snapshot.
func (t *Timeline) Advance(tip gitrepo.ID, fresh []Commit, docs func(key string) snapshot.Docs) *Timeline {
	byID := make(map[gitrepo.ID]*Commit, len(t.Commits)+len(fresh))
	for i := range t.Commits {
		byID[t.Commits[i].ID] = &t.Commits[i]
	}
	for i := range fresh {
		c := &fresh[i]
		byID[c.ID] = c
		parents := make([]string, len(c.Parents))
		for i, parent := range c.Parents {
			parents[i] = byID[parent].Key
		}
		c.compare(parents, docs)
	}
	return &Timeline{Ancestry: t.Ancestry, Commits: ancestors(tip, slices.Concat(t.Commits, fresh))}
}

// compare fills in the commit's differences from its parents, given their keys.
func (c *Commit) compare(parents []string, docs func(key string) snapshot.Docs) {
	without := func(a, b string) []byte {
		if a == b || a == "" {
			return nil
		}
		return docs(a).Without(docs(b)).Encode()
	}
	first := ""
	if len(parents) > 0 {
		first = parents[0]
	}
	if c.Unreadable {
		c.Key = first
	}
	c.added = without(c.Key, first)
	for _, parent := range parents {
		c.removed = append(c.removed, without(parent, c.Key))
	}
}

// ancestors picks tip and its ancestors from commits, which has parents first,
// and orders them by time. A commit dated before its parent counts as just after it.
func ancestors(tip gitrepo.ID, commits []Commit) []Commit {
	wanted := map[gitrepo.ID]bool{tip: true}
	for _, c := range slices.Backward(commits) {
		for _, parent := range c.Parents {
			wanted[parent] = wanted[parent] || wanted[c.ID]
		}
	}
	commits = slices.DeleteFunc(commits, func(c Commit) bool { return !wanted[c.ID] })
	times := make(map[gitrepo.ID]time.Time, len(commits))
	for _, c := range commits {
		at := c.Time
		for _, parent := range c.Parents {
			if !at.After(times[parent]) {
				at = times[parent].Add(time.Nanosecond)
			}
		}
		times[c.ID] = at
	}
	slices.SortFunc(commits, func(a, b Commit) int {
		return cmp.Or(times[a.ID].Compare(times[b.ID]), cmp.Compare(a.ID, b.ID))
	})
	index := make(map[gitrepo.ID]int, len(commits))
	for i := range commits {
		c := &commits[i]
		index[c.ID], c.From = i, make([]int, len(c.Parents))
		for p, parent := range c.Parents {
			c.From[p] = index[parent]
		}
	}
	return commits
}

// Encode returns the timeline as bytes.
func (t *Timeline) Encode() []byte {
	var w wire.Writer
	w.Text(t.Ancestry)
	w.Int(len(t.Commits))
	for i := range t.Commits {
		c := &t.Commits[i]
		w.Text(string(c.ID))
		w.Text(c.Author)
		w.Time(c.AuthorTime)
		w.Time(c.Time)
		w.Text(c.Message)
		w.Bool(c.Cut)
		w.Text(c.Key)
		w.Bool(c.Unreadable)
		w.Bytes(c.added)
		w.Int(len(c.From))
		for p, parent := range c.From {
			w.Int(parent)
			w.Bytes(c.removed[p])
		}
	}
	return w
}

// Decode is the inverse of Encode. It returns nil if data is no timeline.
func Decode(data []byte) *Timeline {
	r := wire.NewReader(data)
	t := &Timeline{Ancestry: r.Text()}
	t.Commits = make([]Commit, r.Len())
	for i := range t.Commits {
		c := &t.Commits[i]
		c.ID, c.Author, c.AuthorTime, c.Time = gitrepo.ID(r.Text()), r.Text(), r.Time(), r.Time()
		c.Message, c.Cut, c.Key, c.Unreadable, c.added = r.Text(), r.Bool(), r.Text(), r.Bool(), r.Bytes()
		for range r.Len() {
			parent := r.Int()
			if parent < 0 || parent >= i {
				return nil
			}
			c.From, c.Parents, c.removed = append(c.From, parent), append(c.Parents, t.Commits[parent].ID), append(c.removed, r.Bytes())
		}
	}
	if r.Err() != nil || len(t.Commits) == 0 {
		return nil
	}
	return t
}

// Warnings says what the timeline is known to lack.
func (t *Timeline) Warnings() (warnings []string) {
	if i := slices.IndexFunc(t.Commits, func(c Commit) bool { return c.Cut }); i >= 0 {
		warnings = append(warnings, fmt.Sprintf(
			"history is missing before commit %s: this clone is shallow; run git fetch --unshallow", t.Commits[i].ID.Short()))
	}
	var unreadable []string
	for i := range t.Commits {
		if t.Commits[i].Unreadable {
			unreadable = append(unreadable, t.Commits[i].ID.Short())
		}
	}
	if n := len(unreadable); n > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"the export cannot be read in %d of the commits, which count as changing nothing; --at %s says why", n, unreadable[n-1]))
	}
	return warnings
}
