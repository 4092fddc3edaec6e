package source

import (
	"context"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

const writerMemo cache.Memo[gitrepo.Commit] = "writer"

// Written returns when the export was last written, or the zero time if there is none.
func (f *File) Written(ctx context.Context) time.Time {
	var committed time.Time
	head, err := f.git.Head(ctx)
	if err == nil {
		committed = f.git.WrittenAt(ctx, head)
	}
	file, err := f.present(ctx)
	if err != nil || head.Key != "" && f.git.Holds(ctx, head, file) {
		return committed
	}
	_, info, err := f.store.WorkingExport()
	if err != nil {
		return committed
	}
	return info.ModTime()
}

// Holds reports whether a commit's export has the beads that another export has.
func (g *Git) Holds(ctx context.Context, p timeline.Point, export Beads) bool {
	if export.About.Digest == p.Key {
		return true
	}
	committed, err := g.Snapshot(ctx, p)
	return err == nil && len(snapshot.Compare(committed, export.Snapshot)) == 0
}

// LastWriter returns the last commit on HEAD's first-parent line that changed the export, without its author or message.
func (g *Git) LastWriter(ctx context.Context, head timeline.Point) (gitrepo.Commit, bool) {
	writer, err := writerMemo.Get(g.cache, g.memoKey(head.ID), func() (gitrepo.Commit, error) {
		commit, export := g.commitAndExport(ctx, gitrepo.ID(head.ID))
		if len(commit.Parents) == 0 || export.Tree == "" {
			return g.findWriter(ctx, head.ID)
		}
		parent := string(commit.Parents[0])
		if _, before := g.commitAndExport(ctx, commit.Parents[0]); before != export {
			return g.findWriter(ctx, head.ID)
		}
		// The parent was as a rule the last HEAD, so this starts no git.
		return writerMemo.Get(g.cache, g.memoKey(parent), func() (gitrepo.Commit, error) { return g.findWriter(ctx, parent) })
	})
	return writer, err == nil
}

func (g *Git) findWriter(ctx context.Context, from string) (gitrepo.Commit, error) {
	id, err := g.Repo.Git(ctx, "--literal-pathspecs", "rev-list", "--max-count=1", "--first-parent", from, "--", g.PathAtHead(ctx))
	if err != nil {
		return gitrepo.Commit{}, err
	}
	c, err := g.Repo.Commit(ctx, gitrepo.ID(id))
	return gitrepo.Commit{ID: c.ID, Parents: c.Parents, Time: c.Time, Cut: c.Cut}, err
}

// WrittenAt returns when HEAD's export was committed, or the zero time if that
// cannot be told. A shallow clone may lack that commit, and then the beads tell.
func (g *Git) WrittenAt(ctx context.Context, head timeline.Point) time.Time {
	if writer, _ := g.LastWriter(ctx, head); !writer.Cut {
		return writer.Time
	}
	snap, err := g.Snapshot(ctx, head)
	if err != nil {
		return time.Time{}
	}
	return lastUpdate(snap)
}

func lastUpdate(snap *snapshot.Snapshot) (last time.Time) {
	for doc := range snap.Docs().All() {
		if updated := snap.Updated(doc); updated.After(last) {
			last = updated
		}
	}
	return last
}
