package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// Git is the archive of the exports that were committed to git. The key of a
// state is its export's blob hash. The working file gets the same, which makes a
// clean work tree a fast copy of HEAD.
type Git struct {
	// Repo is nil for a store outside a repository.
	Repo  *gitrepo.Repo
	store *store.Store
	cache *cache.Cache
	now   time.Time

	// head and headErr are the result of Head, once headKnown is set.
	head      timeline.Point
	headErr   error
	headKnown bool
	// filtered is the result of isFiltered, and missing the note of that name, once they are known.
	filtered *bool
	missing  *missingBlobs
	// names is HEAD's .mailmap, once a commit has been read.
	names gitrepo.Mailmap
	// trees holds that of each commit that has been read, by its ID.
	trees map[string]gitrepo.ID
}

// missingBlobs lists the exports that the clone lacks.
type missingBlobs struct {
	IDs []gitrepo.ID
	// Arrivals changes whenever one that was lacking has come.
	Arrivals string
}

const (
	commitsMemo cache.Memo[timeline.Point] = "commits"
	mailmapMemo cache.Memo[string]         = "mailmap"
	exportsNote cache.Recent[store.Export] = "exports"
	missingNote cache.Note[missingBlobs]   = "missing"
)

func newGit(st *store.Store, c *cache.Cache, now time.Time) *Git {
	return &Git{Repo: st.Repo, store: st, cache: c, now: now, trees: map[string]gitrepo.ID{}}
}

func (g *Git) origin() timeline.Origin { return timeline.Git }

// ancestry also changes when a blob arrives that the timeline had to do without, and with the authors' names.
func (g *Git) ancestry() string {
	if g.missing == nil {
		g.missing = new(missingNote.Get(g.cache))
		if anyPresent(g.Repo, g.missing.IDs) {
			g.missing = &missingBlobs{Arrivals: cache.Hash(fmt.Sprint(*g.missing))}
			missingNote.Set(g.cache, *g.missing)
		}
	}
	head, _ := g.Head(context.Background())
	names, _ := mailmapMemo.Get(g.cache, g.memoKey(head.ID), func() (string, error) {
		text, err := g.mailmap(context.Background())
		return cache.Hash(text), err
	})
	return g.Repo.Ancestry() + g.missing.Arrivals + names
}

func anyPresent(repo *gitrepo.Repo, blobs []gitrepo.ID) bool {
	if len(blobs) == 0 {
		return false
	}
	found := errors.New("a blob is present")
	_, err := repo.PresentBlobs(context.Background(), blobs, func(gitrepo.ID, int64, io.Reader) error { return found })
	return errors.Is(err, found)
}

// Tip returns the commit that is checked out at this moment.
func (g *Git) Tip(ctx context.Context) (string, error) {
	if err := g.store.History().RequireRepo(); err != nil {
		return "", err
	}
	id, err := g.Repo.Head(ctx)
	return string(id), err
}

// Head returns the commit that is checked out, as the request first saw it. The error is
// gitrepo.ErrNoRepository or gitrepo.ErrUnborn if there is none, and store.ErrNoExport if it has no export.
func (g *Git) Head(ctx context.Context) (timeline.Point, error) {
	if !g.headKnown {
		g.head, g.headErr = g.readHead(ctx)
		g.headKnown = true
	}
	return g.head, g.headErr
}

func (g *Git) readHead(ctx context.Context) (timeline.Point, error) {
	id, err := g.Tip(ctx)
	if err != nil {
		return timeline.Point{}, err
	}
	return g.Point(ctx, gitrepo.ID(id))
}

// Point finds the export of any commit. The error is store.ErrNoExport if it has none.
func (g *Git) Point(ctx context.Context, id gitrepo.ID) (timeline.Point, error) {
	p, err := commitsMemo.Get(g.cache, g.memoKey(string(id)), func() (timeline.Point, error) {
		commit, err := g.Repo.Commit(ctx, id)
		if err != nil {
			return timeline.Point{}, err
		}
		export, err := g.exportOf(ctx, commit)
		return timeline.Point{ID: string(id), Time: commit.Time, Key: keyOf(export)}, err
	})
	if err == nil && p.Key == "" {
		err = fmt.Errorf("%w in commit %s", store.ErrNoExport, p.Short())
	}
	return p, err
}

// exportOf returns a commit's export, whose Blob is "" if it has none. Most commits leave the store's
// directory alone, and then what is noted of that spares reading it from a pack.
func (g *Git) exportOf(ctx context.Context, commit gitrepo.Commit) (store.Export, error) {
	if dir, path, _ := g.Repo.Follow(ctx, commit.Tree, g.store.Rel); dir.IsDir() && path == g.store.Rel {
		if export, isNoted := exportsNote.Find(g.cache, func(e store.Export) bool { return e.Tree == dir.ID }); isNoted {
			return export, nil
		}
	}
	exports, err := g.store.History().ExportsAt(ctx, []gitrepo.Commit{commit})
	if err != nil {
		return store.Export{}, err
	}
	if exports[0].Tree != "" {
		exportsNote.Add(g.cache, exports[0])
	}
	return exports[0], nil
}

// memoKey returns the key of something that follows from some commits. What is found
// in git's objects is noted, because reading a packed one starts the git program.
func (g *Git) memoKey(commits ...string) string {
	return g.Repo.Ancestry() + " " + g.store.Rel + " " + strings.Join(commits, " ")
}

// mailmap returns the text of HEAD's .mailmap. It is "" if there is no HEAD.
func (g *Git) mailmap(ctx context.Context) (string, error) {
	head, _ := g.Head(ctx)
	if head.ID == "" {
		return "", nil
	}
	return g.Repo.TextAt(ctx, gitrepo.ID(head.ID), gitrepo.MailmapFile)
}

// Snapshot returns the export of a commit that has one.
func (g *Git) Snapshot(ctx context.Context, p timeline.Point) (snap *snapshot.Snapshot, err error) {
	err = g.cache.Ensure(p.Key, func(w *snapshot.Writer) error {
		return g.pin(w, p, func() error { return g.readOne(ctx, w, p.Key) })
	})
	if err == nil && g.cache.Index.MustSnapshot(p.Key).Unreadable() != "" {
		err = g.cache.Write(func(w *snapshot.Writer) error {
			return g.pin(w, p, func() error { return g.unfilter(ctx, w, p.Key) })
		})
	}
	if err == nil {
		snap, err = readable(g.cache, p.Key)
	}
	if err != nil {
		return nil, fmt.Errorf("read the export of commit %s: %w", p.Short(), err)
	}
	return snap, nil
}

// commit leaves the Key to differ, which finds the exports of many commits at once.
func (g *Git) commit(ctx context.Context, id string) (*timeline.Commit, error) {
	read, err := g.Repo.Commit(ctx, gitrepo.ID(id))
	if err != nil {
		return nil, err
	}
	if g.names == nil {
		text, err := g.mailmap(ctx)
		if err != nil {
			return nil, err
		}
		g.names = gitrepo.ParseMailmap(text)
	}
	g.trees[id] = read.Tree
	c := &timeline.Commit{
		Point:      timeline.Point{ID: id, Time: read.Time},
		Author:     g.names.Name(gitrepo.Person{Name: read.Author, Email: read.AuthorEmail}),
		AuthorTime: read.AuthorTime, Subject: read.Subject(), Cut: read.Cut,
	}
	for _, parent := range read.Parents {
		c.Parents = append(c.Parents, string(parent))
	}
	return c, nil
}

func (g *Git) differ(ctx context.Context, w *snapshot.Writer, fresh []timeline.Commit) (timeline.Differ, error) {
	if len(fresh) > 0 {
		g.cache.Receive(g.Repo, gitrepo.ID(fresh[len(fresh)-1].ID))
	}
	commits := make([]gitrepo.Commit, len(fresh))
	for i, c := range fresh {
		commits[i] = gitrepo.Commit{ID: gitrepo.ID(c.ID), Tree: g.trees[c.ID]}
	}
	exports, err := g.store.History().ExportsAt(ctx, commits)
	if err != nil {
		return nil, err
	}
	keys := make([]string, len(fresh))
	for i := range fresh {
		keys[i] = keyOf(exports[i])
		fresh[i].Key = keys[i]
	}
	missing, err := g.readMany(ctx, w, keys...)
	if err != nil {
		return nil, err
	}
	if err := g.unfilter(ctx, w, keys...); err != nil {
		return nil, err
	}
	if len(missing) > 0 {
		g.missing.IDs = slices.AppendSeq(g.missing.IDs, maps.Values(missing))
		slices.Sort(g.missing.IDs)
		g.missing.IDs = slices.Compact(g.missing.IDs)
		missingNote.Set(g.cache, *g.missing)
	}
	for i, key := range keys {
		switch snap := g.cache.Index.Snapshot(key); {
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
		return g.cache.Index.MustSnapshot(key).Docs()
	}
	return func(from, to string) (added, removed snapshot.Docs, err error) {
		// The snapshot of an old commit may have been lost since.
		if _, err := g.readMany(ctx, w, from, to); err != nil {
			return added, removed, err
		}
		return docs(to).Without(docs(from)), docs(from).Without(docs(to)), nil
	}, nil
}

func (g *Git) gaps(t *timeline.Timeline) (warnings []string) {
	if i := slices.IndexFunc(t.Commits, func(c timeline.Commit) bool { return c.Cut }); i >= 0 {
		warnings = append(warnings, fmt.Sprintf(
			"history is missing before commit %s: this clone is shallow; run %s", t.Commits[i].Short(), g.Repo.Advise("fetch", "--unshallow")))
	}
	if last, n := t.WithGap(timeline.Missing); n > 0 {
		warnings = append(warnings, fmt.Sprintf("history is missing in %d of the commits, up to %s, which count as changing nothing: "+
			"this clone lacks their exports; %s", n, last.Short(), g.Repo.AdviseOnMissing()))
	}
	if last, n := t.WithGap(timeline.Unreadable); n > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"the export cannot be read in %d of the commits, which count as changing nothing; --at %s says why", n, last.Short()))
	}
	return warnings
}

func (g *Git) errCut(t time.Time, _ *timeline.Commit) error {
	return fmt.Errorf("no commit as old as %s: %w", t.Format(time.DateTime), g.Repo.ErrShallow())
}
