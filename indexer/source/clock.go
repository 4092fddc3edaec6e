package source

import (
	"context"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
)

// Dolt records no commit of git's, so only the clock relates the two. A commit has every
// write that any clone had made by the end of its second, since git's dates are no finer.
//
// A rebase dates commits anew, and puts them on top of later ones. Their authors' dates
// stay, and a close goes with the commit that was written next:
//
//	time      close X   C    close Y   U   rebase
//	history   U - C'
//
// U has Y closed and X still open, and C' has both closed.

// clock says which of Dolt's writes a commit of git's has.
type clock struct {
	// Commit is git's.
	Commit string
	// Until is the last second whose writes it has, as a Unix time.
	Until int64
	// Moved holds the times whose closes belong to commits that were put after it.
	Moved []seconds
}

// seconds is those that follow After, up to and including Until.
type seconds struct{ After, Until int64 }

const clocksMemo cache.Memo[clock] = "clocks"

func (c clock) end() time.Time { return time.Unix(c.Until+1, 0).Add(-time.Nanosecond) }

func (c clock) isMoved(t time.Time) bool {
	return slices.ContainsFunc(c.Moved, func(s seconds) bool { return s.After < t.Unix() && t.Unix() <= s.Until })
}

// clockOf returns that of p, which a revision names. The commits that may have been put after
// it are those up to HEAD, and up to where the revision starts: topic, in topic~2.
func (g *Git) clockOf(ctx context.Context, p timeline.Point, revision string) clock {
	starts := []string{""}
	if i := strings.IndexAny(revision, "~^"); i > 0 {
		starts = append(starts, revision[:i])
	}
	var tips []string
	for _, start := range starts {
		if tip, err := g.resolveID(ctx, start); err == nil && tip != p.ID {
			tips = append(tips, tip)
		}
	}
	plain := clock{Commit: p.ID, Until: p.Time.Unix()}
	if tips == nil {
		return plain
	}
	found, err := clocksMemo.Get(g.cache, g.memoKey(append(tips, p.ID)...), func() (clock, error) {
		return g.allowForMoves(ctx, plain, tips)
	})
	if err != nil { // as where there is no git
		return plain
	}
	return found
}

// allowForMoves corrects a clock for the commits up to tips that descend from its own, and were written before that was committed.
func (g *Git) allowForMoves(ctx context.Context, c clock, tips []string) (clock, error) {
	after, err := g.revList(ctx, "%at", append([]string{"--ancestry-path", "^" + c.Commit}, tips...)...)
	moved := slices.DeleteFunc(sortedSeconds(after), func(second int64) bool { return second > c.Until })
	if len(moved) == 0 || err != nil {
		return c, err
	}
	before, err := g.revList(ctx, "%at", "--boundary", maxAge(moved[0]), c.Commit)
	own := sortedSeconds(before)
	if len(own) == 0 || err != nil {
		return c, err
	}
	c.Until = own[len(own)-1]
	for _, second := range moved {
		i, isShared := slices.BinarySearch(own, second)
		switch {
		case isShared || i == len(own):
		case i == 0:
			c.Moved = append(c.Moved, seconds{0, second})
		default:
			c.Moved = append(c.Moved, seconds{own[i-1], second})
		}
	}
	return c, nil
}

func sortedSeconds(commits []dated) (sorted []int64) {
	for _, c := range commits {
		sorted = append(sorted, c.second)
	}
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// replay finds the state that a clock means, which may be in none of a timeline's commits.
// It starts from the one that was made last by then, which is likeliest to be the author's own.
// instead holds, by id, the versions to take in place of that one's, or snapshot.None: each
// bead is as the last write to it left it, in whichever clone. all has every version.
func (c clock) replay(t *timeline.Timeline, all *snapshot.Snapshot) (start timeline.Point, instead map[string]snapshot.Doc) {
	end := len(t.Commits)
	for end > 1 && t.Commits[end-1].Time.After(c.end()) {
		end--
	}
	isAncestor := timeline.Ancestors(t.Commits, end-1)

	isClosed := func(doc snapshot.Doc) bool { return doc != snapshot.None && all.Shape(doc).Closed() }
	instead = map[string]snapshot.Doc{}
	withheld := map[string]bool{}
	for i := range end {
		commit := &t.Commits[i]
		isMoved := c.isMoved(commit.Time)
		if len(commit.From) != 1 || isAncestor[i] && !isMoved && len(instead) == 0 {
			continue
		}
		for id, w := range writesOf(commit, all) {
			isClose := w.old != snapshot.None && !isClosed(w.old) && isClosed(w.new)
			switch {
			case isClose && isMoved:
				withheld[id] = true
				instead[id] = w.old
			case withheld[id] && isClosed(w.old) && isClosed(w.new):
			case isAncestor[i]:
				delete(withheld, id)
				delete(instead, id)
			default:
				delete(withheld, id)
				instead[id] = w.new
			}
		}
	}
	return t.Commits[end-1].Point, instead
}

// replayed returns the beads that a clock means.
func (s *Sources) replayed(ctx context.Context, c *clock) (Beads, error) {
	t, err := s.Dolt.timelineUntil(ctx, c.end())
	if err != nil {
		return Beads{}, err
	}
	start, instead := c.replay(t, s.cache.Index.Compose(t.Docs(), nil))
	b, err := s.Open(ctx, start)
	if err != nil || len(instead) == 0 {
		return b, err
	}
	var replaced, added []snapshot.Doc
	for id, doc := range instead {
		replaced = append(replaced, b.Snapshot.Versions(id)...)
		if doc != snapshot.None {
			added = append(added, doc)
		}
	}
	kept := b.Snapshot.Docs().Without(snapshot.DocsOf(replaced...))
	b.Snapshot = s.cache.Index.Compose(snapshot.Union(kept, snapshot.DocsOf(added...)), nil)
	b.About.Digest += "-" + c.Commit
	return b, nil
}

// write is the versions of a bead before and after a commit. Either may be snapshot.None.
type write struct{ old, new snapshot.Doc }

// writesOf returns, by id, what a commit changed against its first parent.
func writesOf(c *timeline.Commit, all *snapshot.Snapshot) map[string]write {
	writes := map[string]write{}
	for doc := range c.Removed(0).All() {
		writes[all.ID(doc)] = write{doc, snapshot.None}
	}
	for doc := range c.Added().All() {
		w, existed := writes[all.ID(doc)]
		if !existed {
			w.old = snapshot.None
		}
		w.new = doc
		writes[all.ID(doc)] = w
	}
	return writes
}
