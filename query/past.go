package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
	"bd-explore/query/answer"
)

// past is what a view of a whole history has besides its snapshot.
type past struct {
	*timeline.Past
	// tip is the view of its last commit.
	tip *view
	// holders keeps the views of the commits that hits were found in.
	holders map[gitrepo.ID]*view
}

// tipOf returns the commit whose history at asks about.
func tipOf(ctx context.Context, x *indexer.Indexer, at string, now time.Time) (gitrepo.ID, error) {
	if at == "" || at == atNow || at == atAll {
		if at = "HEAD"; x.Store.Repo != nil {
			return x.Store.Repo.Head(ctx) // which, unlike a revision, reads no object
		}
	}
	return x.Store.ResolveCommit(ctx, at, now)
}

func openPast(ctx context.Context, x *indexer.Indexer, now time.Time) (*view, error) {
	tip, err := tipOf(ctx, x, atAll, now)
	if err != nil {
		return nil, err
	}
	p, err := x.Past(ctx, tip)
	if err != nil {
		return nil, err
	}
	if p.Docs.IsEmpty() {
		return nil, errNoHistory(x, p.Warnings)
	}
	return pastView(ctx, x, p, now)
}

// errNoHistory says that no commit has a bead, and why that may be.
func errNoHistory(x *indexer.Indexer, warnings []string) error {
	advice := exportAdvice
	if len(warnings) > 0 {
		advice = warnings[0]
	} else if branch := x.Store.SyncBranch(); branch != "" {
		advice = "the beads may be on the sync branch: try --at " + branch
	}
	return fmt.Errorf("no commit of this history has an export with beads; %s", advice)
}

func pastView(ctx context.Context, x *indexer.Indexer, p *timeline.Past, now time.Time) (_ *view, err error) {
	about := committed(indexer.Commit{ID: p.Tip().Commit, Time: p.Tip().Time})
	about.History = true
	v := newView(x, x.Index.Compose(p.Docs, p.Warnings), now, about)
	v.past = &past{Past: p, holders: map[gitrepo.ID]*view{}}
	if p.Tip().Key == "" {
		about.History = false
		v.past.tip = newView(x, x.Index.Compose(snapshot.Docs{}, nil), p.Tip().Time, about)
		return v, nil
	}
	v.past.tip, err = v.openHolder(ctx, p.Tip())
	return v, err
}

// present returns the view in which to ask what is ready, blocked or stale. In
// a history that is the tip's, for work that was deleted is none of those.
func (v *view) present() *view {
	if v.past == nil {
		return v
	}
	tip := *v.past.tip
	tip.today = v.today
	return &tip
}

// become makes v a view of one of the commits of its history.
func (v *view) become(commit *view) {
	if v.past != nil {
		warnings := v.meta.Warnings
		*v = *commit
		v.meta.Warnings = slices.Concat(warnings, commit.meta.Warnings)
	}
}

// compareVersions orders the versions of one bead by how well they stand for
// it: a tombstone least, then a summary left by compaction, and then by age.
func (v *view) compareVersions(a, b snapshot.Doc) int {
	wholeness := func(doc snapshot.Doc) int {
		switch shape := v.snap.Shape(doc); {
		case shape.Tombstone():
			return 0
		case shape.Compacted():
			return 1
		}
		return 2
	}
	return cmp.Or(cmp.Compare(wholeness(a), wholeness(b)), cmp.Compare(v.past.Recency(a), v.past.Recency(b)))
}

// holder returns the view in which a version's neighbours are to be found: in a
// history, that of the last commit that held it.
func (v *view) holder(ctx context.Context, doc snapshot.Doc) (*view, error) {
	if v.past == nil {
		return v, nil
	}
	return v.openHolder(ctx, v.past.Holder(doc))
}

func (v *view) openHolder(ctx context.Context, h timeline.Holder) (_ *view, err error) {
	if v.past.holders[h.Commit] == nil {
		v.past.holders[h.Commit], err = openCommit(ctx, v.x, indexer.Commit{ID: h.Commit, Time: h.Time, Key: h.Key})
	}
	return v.past.holders[h.Commit], err
}

// held says when a version of the history was last held, and what became of it.
func (v *view) held(doc snapshot.Doc) *answer.LastSeen {
	h, tip := v.past.Holder(doc), v.past.tip
	held := &answer.LastSeen{Commit: string(h.Commit), Date: h.Time, Fate: answer.Deleted}
	switch present, ok := tip.find(v.snap.ID(doc)); {
	case !ok || tip.snap.Shape(present).Tombstone():
	case tip.snap.Digest(present) == v.snap.Digest(doc):
		held.Fate = answer.Current
	case !v.snap.Shape(doc).Compacted() && tip.snap.Shape(present).Compacted():
		held.Fate = answer.Compacted
	default:
		held.Fate = answer.Changed
	}
	return held
}
