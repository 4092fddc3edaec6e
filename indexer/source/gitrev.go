package source

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/when"
)

// stretch is a time in which one commit was the last on a tip's first-parent line.
type stretch struct {
	Key string
	// Last is that commit. If the stretch lies before the history, it is the first one.
	Last timeline.Point
	Cut  bool
	// The stretch includes From, and ends just before Until.
	From, Until time.Time
}

const (
	revisionsMemo cache.Memo[string]         = "revisions"
	writesMemo    cache.Memo[bool]           = "writes"
	nearestMemo   cache.Memo[timeline.Point] = "nearest"
	stretchesNote cache.Recent[stretch]      = "stretches"
)

// Resolve returns the commit that a revision or a date names. It also returns that
// if the error is store.ErrNoExport.
func (g *Git) Resolve(ctx context.Context, text string) (timeline.Point, error) {
	id, err := g.resolveID(ctx, text)
	if err != nil {
		return timeline.Point{}, err
	}
	return g.Point(ctx, gitrepo.ID(id))
}

// resolveID is Resolve without the commit's export. "" names HEAD.
func (g *Git) resolveID(ctx context.Context, text string) (string, error) {
	if text == "" {
		return g.Tip(ctx) // which, unlike a revision, reads no object
	}
	if end, isDate := g.date(ctx, text); isDate {
		p, err := g.asOf(ctx, end)
		return p.ID, err
	}
	resolve := func() (string, error) {
		id, err := g.store.History().ResolveRevision(ctx, text)
		return string(id), err
	}
	stamp := g.store.History().RevisionStamp(text)
	if stamp == "" {
		return resolve()
	}
	return revisionsMemo.Get(g.cache, g.memoKey(cache.Hash(text+" "+stamp)), resolve)
}

// NearestExport is store.History.NearestExport, without the commit's Key.
func (g *Git) NearestExport(ctx context.Context, id string) (timeline.Point, bool) {
	head, _ := g.Head(ctx)
	near, err := nearestMemo.Get(g.cache, g.memoKey(head.ID, id), func() (timeline.Point, error) {
		near, found := g.store.History().NearestExport(ctx, gitrepo.ID(id))
		if !found { // or it could not be told
			return timeline.Point{}, store.ErrNoExport
		}
		return timeline.Point{ID: string(near.ID), Time: near.Time}, ctx.Err()
	})
	return near, err == nil
}

// date returns the end of the date that text names, if it names one. A ref's name
// wins over a date, and a date over the start of a hash.
func (g *Git) date(ctx context.Context, text string) (end time.Time, ok bool) {
	span, ok := when.Parse(text, g.now)
	return span.End, ok && (g.Repo == nil || !g.Repo.HasRef(ctx, text))
}

// asOf returns the last commit on HEAD's first-parent line that is dated at or before t, without its Key.
func (g *Git) asOf(ctx context.Context, t time.Time) (timeline.Point, error) {
	head, err := g.Head(ctx)
	if head.ID == "" || !head.Time.After(t) {
		return head, unlessNoExport(err)
	}
	key := g.memoKey(head.ID)
	found, isNoted := stretchesNote.Find(g.cache, func(s stretch) bool {
		return s.Key == key && !t.Before(s.From) && t.Before(s.Until)
	})
	if !isNoted {
		if found, err = g.stretchAt(ctx, head, t); err != nil {
			return timeline.Point{}, err
		}
		found.Key = key
		stretchesNote.Add(g.cache, found)
	}
	p, _, err := asOf(ctx, g, &timeline.Commit{Point: found.Last, Cut: found.Cut}, t)
	return p, err
}

// stretchAt returns the stretch that has t, which is before head.
func (g *Git) stretchAt(ctx context.Context, head timeline.Point, t time.Time) (stretch, error) {
	found := stretch{Until: head.Time}
	id := head.ID
	// Git skips the later commits much faster. Without it they are read one by one.
	later, _ := g.revList(ctx, "%ct", "--first-parent", maxAge(t.Unix()+1), head.ID)
	for _, c := range later {
		id = c.id
		found.Until = earliest(found.Until, time.Unix(c.second, 0))
	}
	for {
		c, err := g.commit(ctx, id)
		if err != nil {
			return found, err
		}
		found.Last = c.Point
		found.Cut = c.Cut
		if !c.Time.After(t) {
			found.From = c.Time
			return found, nil
		}
		found.Until = earliest(found.Until, c.Time)
		if len(c.Parents) == 0 {
			return found, nil
		}
		id = c.Parents[0]
	}
}

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

// dated is a commit, with one of its dates as a Unix time.
type dated struct {
	id     string
	second int64
}

// revList runs git rev-list. format is %at or %ct, for the date of the author or of the committer.
func (g *Git) revList(ctx context.Context, format string, args ...string) (commits []dated, err error) {
	out, err := g.Repo.Git(ctx, slices.Concat([]string{"rev-list", "--format=" + format}, args, []string{"--"})...)
	for entry := range strings.SplitSeq(out, "commit ") {
		if words := strings.Fields(entry); len(words) == 2 {
			second, _ := strconv.ParseInt(words[1], 10, 64)
			commits = append(commits, dated{words[0], second})
		}
	}
	return commits, err
}

// maxAge has git rev-list stop at the commits that are older than a Unix time.
func maxAge(second int64) string { return "--max-age=" + strconv.FormatInt(max(second, 0), 10) }

// writesExport reports whether a commit has an export that none of its parents has.
// That is unknown at the edge of a shallow clone.
func (g *Git) writesExport(ctx context.Context, p timeline.Point) bool {
	if p.Key == "" || IsBackup(p.Key) {
		return false
	}
	writes, _ := writesMemo.Get(g.cache, g.memoKey(p.ID), func() (bool, error) {
		c, err := g.commit(ctx, p.ID)
		if err != nil || c.Cut {
			return false, err
		}
		for _, id := range c.Parents {
			parent, err := g.Point(ctx, gitrepo.ID(id))
			if err = unlessNoExport(err); err != nil || parent.Key == p.Key {
				return false, err
			}
		}
		return true, nil
	})
	return writes
}

// OnlyCodeSince returns git's tip, if all that the strands have gained since a summary
// of them was made is a few commits of git's that leave the export alone.
func (s Strands) OnlyCodeSince(ctx context.Context, then timeline.Basis) (tip timeline.Point, ok bool) {
	const few = 8
	now := s.Basis()
	last := s.list[len(s.list)-1]
	if last.origin() != timeline.Git || now.Ancestry != then.Ancestry {
		return tip, false
	}
	g := s.sources.Git
	tip, err := g.Point(ctx, gitrepo.ID(last.tip))
	if err == nil { // the gaps of a history count each commit whose export cannot be read
		_, err = g.Snapshot(ctx, tip)
	}
	if unlessNoExport(err) != nil {
		return tip, false
	}
	for id, steps := gitrepo.ID(tip.ID), 0; steps < few; steps++ {
		commit, err := g.Repo.Commit(ctx, id)
		if err != nil || len(commit.Parents) != 1 {
			break
		}
		id = commit.Parents[0]
		parent, err := g.Point(ctx, id)
		if unlessNoExport(err) != nil || parent.Key != tip.Key || parent.Time.After(tip.Time) {
			break
		}
		if then.Tips == strings.Replace(now.Tips, tip.ID, parent.ID, 1) {
			return tip, true
		}
	}
	return tip, false
}
