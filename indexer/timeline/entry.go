package timeline

import (
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// A bead that is used as a log gains a comment in commit after commit, and each
// of its versions repeats all the comments before. To index every one would take
// quadratic time. So of a run of such entries only the last replaces the bead's
// version, and the others keep just their comments:
//
//	commit    edit   entry  entry  other  entry  edit
//	Dolt       v0     v1     v2     v2     v3     v4
//	timeline   v0     v0     v0     v0     v3     v4
//
// A run ends before any other change to the bead, and at a fork, a merge, a gap
// or the tip. So wherever states are compared, the timeline has the true one.

// Entry is what a commit did if it only added comments to one long bead.
type Entry struct {
	ID       string
	Comments []bead.Comment
	// From and To are keys for a Differ, of the bead alone before and after.
	From, To string
	// Continues is set if the last change to the bead was an entry too.
	Continues bool

	// Version is the bead at the end of the run. Advance sets it.
	Version snapshot.Doc
	// since is the From of the run's first entry, if this is its last.
	since string
}

// Lags reports whether DocsAt(i) may lack some comments of a log.
func (t *Timeline) Lags(i int) bool {
	return slices.ContainsFunc(t.Commits[:i+1], func(c Commit) bool { return c.Entry != nil && c.Entry.since == "" })
}

// SettleUntil ends every run by a time, so that the last commits up to then hold
// their true versions. Later commits are void afterwards.
func (t *Timeline) SettleUntil(until time.Time, differ Differ) error {
	end := len(t.Commits)
	for end > 0 && t.Commits[end-1].Time.After(until) {
		end--
	}
	for _, run := range runs(t.Commits[:end]) {
		if err := settle(run, differ); err != nil {
			return err
		}
		t.docs = snapshot.Union(t.docs, run[len(run)-1].added.Docs())
	}
	return nil
}

// runs groups the entries among commits, which has parents first.
func runs(commits []Commit) (all [][]*Commit) {
	children := make([]int, len(commits))
	for i := range commits {
		for _, parent := range commits[i].From {
			children[parent]++
		}
	}
	// stretch holds, for each commit, where the line of plain commits that it is on begins.
	stretch := make([]int, len(commits))
	type log struct {
		stretch int
		id      string
	}
	latest := map[log]int{}
	for i := range commits {
		c := &commits[i]
		stretch[i] = i
		if len(c.From) == 1 && children[c.From[0]] == 1 && c.Gap == NoGap {
			stretch[i] = stretch[c.From[0]]
		}
		if c.Entry == nil {
			continue
		}
		l := log{stretch[i], c.Entry.ID}
		if _, begun := latest[l]; !begun || !c.Entry.Continues {
			latest[l] = len(all)
			all = append(all, nil)
		}
		all[latest[l]] = append(all[latest[l]], c)
	}
	return all
}

// settle has the last commit of a run make the change of them all. New commits
// may have lengthened or split the run since the last time.
func settle(run []*Commit, differ Differ) error {
	last := run[len(run)-1]
	if since := run[0].Entry.From; last.Entry.since != since {
		added, removed, err := differ(since, last.Entry.To)
		if err != nil {
			return err
		}
		last.added = deltaOf(added)
		last.removed = []Delta{deltaOf(removed)}
		last.Entry.since = since
		last.Entry.Version = snapshot.None
		for doc := range added.All() {
			last.Entry.Version = doc
		}
	}
	for _, c := range run[:len(run)-1] {
		c.added = nil
		c.removed = []Delta{nil}
		c.Entry.since = ""
		c.Entry.Version = last.Entry.Version
	}
	return nil
}
