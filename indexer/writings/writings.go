// Package writings indexes what a repository says in words: the messages of the
// commits that lead to one commit, and the sections of the documents in it.
//
// They have an index of their own, in which a snapshot is those of one commit. It is
// made from the snapshot that the checkout last had, so work follows the change:
// a message is analysed once, and a document once for each blob and path.
package writings

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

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

// Open returns the writings of the tip of an index of commits, which c indexes if need be.
func Open(ctx context.Context, c *cache.Cache, repo *gitrepo.Repo, index *commits.Index) (*Writings, error) {
	tip := latest{gitrepo.ID(index.Commit(commits.Row(index.Len() - 1)).ID), repo.Ancestry()}
	err := c.Ensure(tip.key(), func(w *snapshot.Writer) error {
		c.Receive(repo, tip.Commit)
		u := update{ctx: ctx, repo: repo, index: index, writer: w, progress: c.Progress, tip: tip}
		u.from = latestNote.Get(c)
		u.base = c.Index.Snapshot(u.from.key())
		if u.base == nil {
			u.from = latest{}
			u.base = c.Index.Compose(snapshot.Docs{}, nil)
		}
		return u.run()
	})
	if err != nil {
		return nil, fmt.Errorf("index the commit messages and documents: %w", err)
	}
	if head, _ := repo.Head(ctx); head == tip.Commit {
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

// update makes the snapshot of tip from base, which is that of from.
type update struct {
	ctx       context.Context
	repo      *gitrepo.Repo
	index     *commits.Index
	writer    *snapshot.Writer
	progress  func(done, total int64)
	tip, from latest
	base      *snapshot.Snapshot
	// docs gathers the new snapshot.
	docs []snapshot.Doc
}

func (u *update) run() error {
	// had holds the base's versions, by their origins.
	had := map[uint64][]snapshot.Doc{}
	var messages []snapshot.Doc
	for doc := range u.base.Docs().All() {
		if u.base.Shape(doc).Kind() == record.Commit {
			messages = append(messages, doc)
		} else {
			had[u.base.Digest(doc)] = append(had[u.base.Digest(doc)], doc)
		}
	}
	if err := u.addDocuments(had); err != nil {
		return err
	}
	if err := u.addMessages(messages); err != nil {
		return err
	}
	slices.Sort(u.docs)
	u.writer.KeepDocs(u.tip.key(), snapshot.DocsOf(u.docs...))
	return nil
}

// addDocuments reads those that the base lacks. One that a partial clone has not fetched is left out.
func (u *update) addDocuments(had map[uint64][]snapshot.Doc) error {
	files, err := documentsIn(u.ctx, u.repo, u.tip.Commit)
	if err != nil {
		return err
	}
	var blobs []gitrepo.ID
	withBlob := map[gitrepo.ID][]file{}
	for _, f := range files {
		if docs := had[f.origin()]; docs != nil {
			u.docs = append(u.docs, docs...)
			continue
		}
		if withBlob[f.blob] == nil {
			blobs = append(blobs, f.blob)
		}
		withBlob[f.blob] = append(withBlob[f.blob], f)
	}
	done := int64(0)
	_, err = u.repo.PresentBlobs(u.ctx, blobs, func(id gitrepo.ID, size int64, r io.Reader) error {
		content, err := io.ReadAll(io.LimitReader(r, MaxDocument))
		if err != nil {
			return err
		}
		for _, f := range withBlob[id] {
			for _, section := range sectionsOf(f.path, content, size) {
				u.docs = append(u.docs, u.writer.AddRecord(section, f.origin()))
			}
		}
		done++
		u.progress(done, int64(len(blobs)))
		return u.ctx.Err()
	})
	return err
}

// addMessages keeps those of the base's messages that lead to the tip, and reads the others that do.
func (u *update) addMessages(had []snapshot.Doc) error {
	shared, gone := u.divergence()
	if shared != nil {
		u.docs = append(u.docs, slices.DeleteFunc(had, func(doc snapshot.Doc) bool { return gone[u.base.Digest(doc)] })...)
	}
	rows := u.index.Since(commits.Row(u.index.Len()-1), shared)
	for i, row := range rows {
		commit := u.index.Commit(row)
		if message := messageOf(commit, u.index.Message(row)); message != nil {
			u.docs = append(u.docs, u.writer.AddRecord(message, xxhash.Sum64String(commit.ID)))
		}
		u.progress(int64(i+1), int64(len(rows)))
	}
	return cmp.Or(u.index.Err(), u.ctx.Err())
}

// divergence returns the commits whose ancestry the base and the tip share, and the origins
// of those that only the base has. shared is nil if that cannot be told.
func (u *update) divergence() (shared []commits.Row, gone map[uint64]bool) {
	if u.from.Commit == "" || u.from.Ancestry != u.tip.Ancestry {
		return nil, nil
	}
	if ancestor := u.index.Find(string(u.from.Commit)); ancestor != nil {
		return []commits.Row{ancestor.Row}, nil
	}
	apart, err := u.repo.Log(u.ctx, u.from.Commit, []gitrepo.ID{u.tip.Commit})
	if err != nil {
		return nil, nil // git has pruned it
	}
	gone = map[uint64]bool{}
	for _, commit := range apart {
		gone[xxhash.Sum64String(string(commit.ID))] = true
		for _, parent := range commit.Parents {
			if known := u.index.Find(string(parent)); known != nil {
				shared = append(shared, known.Row)
			}
		}
	}
	return shared, gone
}
