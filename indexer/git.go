package indexer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// gitExports is the archive of the exports that were committed to git. The key
// of a state is its export's blob hash. The working file gets the same, which
// makes a clean work tree a fast copy of HEAD.
type gitExports struct {
	*Indexer
	repo *gitrepo.Repo
	// headPoint and headErr are the result of head, once headKnown is set.
	headPoint timeline.Point
	headErr   error
	headKnown bool
	// filtered is the result of isFiltered, once it is known.
	filtered *bool
	// checkedMissing is set once ancestry has looked for the missing blobs.
	checkedMissing bool
}

func (g *gitExports) origin() timeline.Origin { return timeline.Git }

// ancestry also changes when a blob arrives that the timeline had to do without.
func (g *gitExports) ancestry() string {
	m := g.memo(missingMemo)
	if m.objects != "" && !g.checkedMissing {
		g.checkedMissing = true
		var ids []gitrepo.ID
		for id := range strings.FieldsSeq(m.objects) {
			ids = append(ids, gitrepo.ID(id))
		}
		_, err := g.repo.PresentBlobs(context.Background(), ids, func(gitrepo.ID, int64, io.Reader) error { return errArrived })
		if errors.Is(err, errArrived) {
			m = memo{fingerprint: shortHash(m.fingerprint + m.objects)}
			g.remember(missingMemo, m)
		}
	}
	return g.repo.Ancestry() + m.fingerprint
}

var errArrived = errors.New("a missing blob has arrived")

// noteMissing records blobs that the timeline has to do without.
func (g *gitExports) noteMissing(blobs map[string]gitrepo.ID) {
	if len(blobs) == 0 {
		return
	}
	m := g.memo(missingMemo)
	for _, id := range blobs {
		if !strings.Contains(m.objects, string(id)) {
			m.objects += " " + string(id)
		}
	}
	g.remember(missingMemo, m)
}

func (g *gitExports) isHead(ctx context.Context, id string) bool {
	head, _ := g.repo.Head(ctx)
	return string(head) == id
}

// head returns the commit that is checked out, as the request first saw it. The error
// is gitrepo.ErrUnborn or store.ErrNoExport if there is none or it has no export.
func (g *gitExports) head(ctx context.Context) (timeline.Point, error) {
	if !g.headKnown {
		g.headPoint, g.headErr = g.readHead(ctx)
		g.headKnown = true
	}
	return g.headPoint, g.headErr
}

func (g *gitExports) readHead(ctx context.Context) (timeline.Point, error) {
	id, err := g.repo.Head(ctx)
	if err != nil {
		return timeline.Point{}, err
	}
	// A replace ref can give a commit other content.
	ancestry := g.repo.Ancestry()
	m := g.memo(headMemo)
	if m.commit == string(id) && m.fingerprint == ancestry {
		if m.key == "" {
			return timeline.Point{}, store.ErrNoExport
		}
		return timeline.Point{ID: m.commit, Time: m.time, Key: m.key}, nil
	}
	head, err := g.point(ctx, id)
	if err == nil || errors.Is(err, store.ErrNoExport) {
		g.remember(headMemo, memo{fingerprint: ancestry, commit: head.ID, time: head.Time, key: head.Key})
	}
	return head, err
}

// point finds the export of any commit. The error is store.ErrNoExport if it has none.
func (g *gitExports) point(ctx context.Context, id gitrepo.ID) (timeline.Point, error) {
	commit, err := g.repo.Commit(ctx, id)
	if err != nil {
		return timeline.Point{}, err
	}
	found, err := g.Store.ExportAt(ctx, id)
	return timeline.Point{ID: string(id), Time: commit.Time, Key: keyOf(found)}, err
}

// openHead returns the state of HEAD, and records that the index reflects it.
func (g *gitExports) openHead(ctx context.Context, head timeline.Point) (*State, error) {
	g.file.committedKey = head.Key
	if g.Index.Snapshot(head.Key) == nil {
		// The file in the work tree is nearly always this export, and much quicker
		// to read than a blob. If it is not, git has the right one.
		_, _ = g.file.present(ctx)
	}
	snap, err := g.snapshot(ctx, head)
	if err != nil {
		return nil, err
	}
	g.remember(indexedMemo, memo{commit: head.ID, key: head.Key})
	return g.newState(snap, g.Describe(head)), nil
}

func (g *gitExports) snapshot(ctx context.Context, p timeline.Point) (snap *snapshot.Snapshot, err error) {
	err = g.ensure(p.Key, func(w *snapshot.Writer) error { return g.readOne(ctx, w, p.Key) })
	if err == nil && g.Index.MustSnapshot(p.Key).Unreadable() != "" {
		err = g.write(func(w *snapshot.Writer) error { return g.unfilter(ctx, w, p.Key) })
	}
	if err == nil {
		snap, err = g.readable(p.Key)
	}
	if err != nil {
		return nil, fmt.Errorf("read the export of commit %s: %w", p.Short(), err)
	}
	return snap, nil
}

func (g *gitExports) log(ctx context.Context, known *timeline.Timeline, tip string) ([]timeline.Commit, error) {
	// HEAD goes first, into segments of its own, so that questions about the
	// present never read past the history. If it has no export there is no need.
	if head, err := g.currentExport(ctx); err == nil && head != nil {
		_, _ = g.openHead(ctx, *head)
	}
	if known.Index(tip) >= 0 {
		return nil, nil
	}
	var exclude []gitrepo.ID
	if old := known.Tip().ID; old != "" {
		exclude = append(exclude, gitrepo.ID(old))
	}
	commits, err := g.repo.Log(ctx, gitrepo.ID(tip), exclude)
	if err != nil {
		return nil, err
	}
	// If the old tip is gone, git has excluded nothing.
	isKnown := known.IDs()
	commits = slices.DeleteFunc(commits, func(c gitrepo.Commit) bool { return isKnown[string(c.ID)] })
	exports, err := g.Store.ExportsAt(ctx, commits)
	if err != nil {
		return nil, err
	}
	fresh := make([]timeline.Commit, len(commits))
	for i, c := range commits {
		fresh[i] = timeline.Commit{
			Point:  timeline.Point{ID: string(c.ID), Time: c.Time, Key: keyOf(exports[i])},
			Author: c.Author, AuthorTime: c.AuthorTime, Subject: c.Subject(), Cut: c.Cut,
		}
		for _, parent := range c.Parents {
			fresh[i].Parents = append(fresh[i].Parents, string(parent))
		}
	}
	return fresh, nil
}

func (g *gitExports) differ(ctx context.Context, w *snapshot.Writer, fresh []timeline.Commit) (timeline.Differ, error) {
	keys := make([]string, len(fresh))
	for i := range fresh {
		keys[i] = fresh[i].Key
	}
	missing, err := g.readMany(ctx, w, keys...)
	if err != nil {
		return nil, err
	}
	if err := g.unfilter(ctx, w, keys...); err != nil {
		return nil, err
	}
	g.noteMissing(missing)
	for i, key := range keys {
		switch snap := g.Index.Snapshot(key); {
		case missing[key] != "":
			fresh[i].Gap = timeline.Missing
		case key != "" && (snap == nil || snap.Unreadable() != ""):
			fresh[i].Gap = timeline.Unreadable
		}
	}
	docs := func(key string) snapshot.Docs {
		if key == "" {
			return snapshot.Docs{}
		}
		return g.Index.MustSnapshot(key).Docs()
	}
	return func(from, to string) (added, removed snapshot.Docs, err error) {
		// The snapshot of an old commit may have been lost since.
		if _, err := g.readMany(ctx, w, from, to); err != nil {
			return added, removed, err
		}
		return docs(to).Without(docs(from)), docs(from).Without(docs(to)), nil
	}, nil
}

func (g *gitExports) gaps(t *timeline.Timeline) (warnings []string) {
	if i := slices.IndexFunc(t.Commits, func(c timeline.Commit) bool { return c.Cut }); i >= 0 {
		warnings = append(warnings, fmt.Sprintf(
			"history is missing before commit %s: this clone is shallow; run `git fetch --unshallow`", t.Commits[i].Short()))
	}
	if last, n := t.WithGap(timeline.Missing); n > 0 {
		warnings = append(warnings, fmt.Sprintf("history is missing in %d of the commits, up to %s, which count as changing nothing: "+
			"this clone lacks their exports; in a partial clone run `git fetch --refetch --no-filter`, else `git fsck`", n, last.Short()))
	}
	if last, n := t.WithGap(timeline.Unreadable); n > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"the export cannot be read in %d of the commits, which count as changing nothing; --at %s says why", n, last.Short()))
	}
	return warnings
}
