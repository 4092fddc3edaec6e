// Package writings indexes what a repository says in words: the messages of the
// commits that lead to one commit, and the sections of the documents in it.
//
// They have an index of their own, in which a snapshot is those of one commit. It is
// made from the snapshot that the checkout last had, so work follows the change:
// a message is analysed once, a document once for each blob and path, and only the
// directories that differ are read.
package writings

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/record"
)

// Writings is those of one commit.
type Writings struct {
	Snapshot *snapshot.Snapshot
	// Commits is the commit's ancestry.
	Commits *commits.Index
}

// latest is the commit whose writings a checkout last indexed.
type latest struct {
	Commit gitrepo.ID
	// Ancestry is the repository's, which changes when a commit gains or loses parents.
	Ancestry string
}

const latestNote = cache.Note[latest]("writings")

func (l latest) key() string { return string(l.Commit) + "-" + cache.Hash(l.Ancestry) }

// Open returns the writings of a commit, which c indexes if need be. ancestry returns the
// commit's index, and is called once. That can take as long as the documents, and runs beside them.
func Open(ctx context.Context, c *cache.Cache, repo *gitrepo.Repo, commit gitrepo.ID, ancestry func() (*commits.Index, error)) (*Writings, error) {
	ancestry = sync.OnceValues(ancestry)
	tip := latest{commit, repo.Ancestry()}
	failed := c.Ensure(tip.key(), func(w *snapshot.Writer) error {
		c.Receive(repo, tip.Commit)
		u := update{ctx: ctx, repo: repo, writer: w, progress: c.Progress, tip: tip, from: latestNote.Get(c)}
		u.base = c.Index.Snapshot(u.from.key())
		if u.base == nil {
			u.from = latest{}
			u.base = c.Index.Compose(snapshot.Docs{}, nil)
		}
		return u.run(ancestry)
	})
	index, err := ancestry()
	if err != nil {
		return nil, err
	}
	if failed != nil {
		return nil, fmt.Errorf("index the commit messages and documents: %w", failed)
	}
	// A snapshot that is only in memory would leave the next update nothing to start from.
	if head, _ := repo.Head(ctx); head == tip.Commit && c.Index.Unsaved() == nil {
		latestNote.Set(c, tip, tip.key())
	}
	return &Writings{c.Index.MustSnapshot(tip.key()), index}, nil
}

// Skipped says which documents are not searched, and why.
func (w *Writings) Skipped() (reasons []string) {
	for doc := range w.Snapshot.Docs().All() {
		if w.Snapshot.Shape(doc).Fields() != 0 {
			continue
		}
		if r := w.Snapshot.Record(doc); r.Title != "" {
			reasons = append(reasons, strings.TrimPrefix(r.ID, record.DocPrefix)+" "+r.Title)
		}
	}
	slices.Sort(reasons)
	return reasons
}
