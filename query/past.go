package query

import (
	"cmp"
	"context"
	"fmt"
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
	// holders keeps the views of the commits that hits were found in.
	holders map[gitrepo.ID]*view
}

// tipOf returns the commit whose history at asks about.
func tipOf(ctx context.Context, x *indexer.Indexer, at string, now time.Time) (gitrepo.ID, error) {
	if at == "" || at == atNow || at == atAll {
		at = "HEAD"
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
	return pastView(x, p, now), nil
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

func pastView(x *indexer.Indexer, p *timeline.Past, now time.Time) *view {
	about := committed(indexer.Commit{ID: p.Tip().Commit, Time: p.Tip().Time})
	about.History = true
	v := newView(x, x.Index.Compose(p.Docs, p.Warnings), now, about)
	v.past = &past{Past: p, holders: map[gitrepo.ID]*view{}}
	return v
}

// compareVersions orders the versions of one bead by age, with tombstones first.
func (v *view) compareVersions(a, b snapshot.Doc) int {
	if buried := v.snap.Shape(a).Tombstone(); buried != v.snap.Shape(b).Tombstone() {
		if buried {
			return -1
		}
		return 1
	}
	return cmp.Compare(v.past.Recency(a), v.past.Recency(b))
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
func (v *view) held(ctx context.Context, doc snapshot.Doc, compacted bool) (*answer.Held, error) {
	h := v.past.Holder(doc)
	held := &answer.Held{Commit: string(h.Commit), Date: h.Time, Fate: answer.Deleted}
	if v.past.Tip().Key == "" {
		return held, nil
	}
	tip, err := v.openHolder(ctx, v.past.Tip())
	if err != nil {
		return nil, err
	}
	switch present, ok := tip.find(v.snap.ID(doc)); {
	case !ok || tip.snap.Shape(present).Tombstone():
	case tip.snap.Digest(present) == v.snap.Digest(doc):
		held.Fate = answer.Current
	case !compacted && tip.snap.Bead(present).Compacted:
		held.Fate = answer.Compacted
	default:
		held.Fate = answer.Changed
	}
	return held, nil
}
