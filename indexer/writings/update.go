package writings

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/cespare/xxhash/v2"

	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/record"
)

// update makes the snapshot of tip from base, which is that of from.
type update struct {
	ctx       context.Context
	repo      *gitrepo.Repo
	writer    *snapshot.Writer
	progress  func(done, total int64)
	tip, from latest
	base      *snapshot.Snapshot
	// The new snapshot is the base without dropped, and then with added.
	dropped, added []snapshot.Doc
	// warnings are its own. One that has any is incomplete.
	warnings []string
}

func (u *update) run(ancestry func() (*commits.Index, error)) error {
	var index *commits.Index
	var documentsErr, indexErr error
	snapshot.Together(func() { documentsErr = u.changeDocuments() }, func() { index, indexErr = ancestry() })
	if err := cmp.Or(indexErr, documentsErr); err != nil {
		return err
	}
	if err := u.changeMessages(index); err != nil {
		return err
	}
	slices.Sort(u.added)
	kept := u.base.Docs().Without(snapshot.DocsOf(u.dropped...))
	u.writer.KeepDocs(u.tip.key(), snapshot.Union(kept, snapshot.DocsOf(u.added...)), u.warnings...)
	return nil
}

// drop drops the base's versions of one kind that are gone, and returns them by their origins.
func (u *update) drop(kind record.Kind, isGone func(snapshot.Doc) bool) map[uint64][]snapshot.Doc {
	dropped := map[uint64][]snapshot.Doc{}
	for doc := range u.base.Docs().All() {
		if u.base.Shape(doc).Kind() == kind && isGone(doc) {
			u.dropped = append(u.dropped, doc)
			dropped[u.base.Digest(doc)] = append(dropped[u.base.Digest(doc)], doc)
		}
	}
	return dropped
}

// changes returns those from the base's documents to the tip's.
func (u *update) changes() (*changes, error) {
	if u.from.Ancestry == u.tip.Ancestry && len(u.base.Warnings()) == 0 {
		if c, err := compare(u.ctx, u.repo, u.from.Commit, u.tip.Commit); err == nil {
			return c, nil
		} // git may have pruned the old commit
	}
	return compare(u.ctx, u.repo, "", u.tip.Commit)
}

// changeDocuments reads those that the base lacks. One that a partial clone has not fetched is left out.
func (u *update) changeDocuments() error {
	c, err := u.changes()
	if err != nil {
		return err
	}
	var had map[uint64][]snapshot.Doc
	if len(c.gone) > 0 {
		had = u.drop(record.Doc, func(doc snapshot.Doc) bool {
			section, _ := record.ParseSection(u.base.ID(doc))
			return c.drops(section.Path)
		})
	}
	var blobs []gitrepo.ID
	withBlob := map[gitrepo.ID][]file{}
	for _, f := range c.added {
		if docs := had[f.origin()]; docs != nil {
			u.added = append(u.added, docs...)
			continue
		}
		if withBlob[f.blob] == nil {
			blobs = append(blobs, f.blob)
		}
		withBlob[f.blob] = append(withBlob[f.blob], f)
	}
	done := int64(0)
	missing, err := u.repo.PresentBlobs(u.ctx, blobs, func(id gitrepo.ID, size int64, r io.Reader) error {
		content, err := io.ReadAll(io.LimitReader(r, maxDocument))
		if err != nil {
			return err
		}
		for _, f := range withBlob[id] {
			for _, section := range sectionsOf(f.path, content, size) {
				u.added = append(u.added, u.writer.AddRecord(section, f.origin()))
			}
		}
		done++
		u.progress(done, int64(len(blobs)))
		return u.ctx.Err()
	})
	if len(missing) > 0 {
		u.warnings = append(u.warnings, fmt.Sprintf("this clone lacks %d of the documents", len(missing)))
	}
	return err
}

// changeMessages drops those of the base's messages that do not lead to the tip, and reads the others that do.
func (u *update) changeMessages(index *commits.Index) error {
	shared, gone := u.divergence(index)
	if shared == nil || len(gone) > 0 {
		u.drop(record.Commit, func(doc snapshot.Doc) bool { return shared == nil || gone[u.base.Digest(doc)] })
	}
	rows := index.Since(index.Tip().Row, shared)
	for i, row := range rows {
		commit := index.Commit(row)
		if message := messageOf(commit, index.Message(row)); message != nil {
			u.added = append(u.added, u.writer.AddRecord(message, xxhash.Sum64String(commit.ID)))
		}
		u.progress(int64(i+1), int64(len(rows)))
	}
	return cmp.Or(index.Err(), u.ctx.Err())
}

// divergence returns the commits whose ancestry the base and the tip share, and the origins
// of those that only the base has. shared is nil if that cannot be told.
func (u *update) divergence(index *commits.Index) (shared []commits.Row, gone map[uint64]bool) {
	if u.from.Commit == "" || u.from.Ancestry != u.tip.Ancestry {
		return nil, nil
	}
	apart, shared, err := index.Apart(u.ctx, u.repo, u.from.Commit)
	if err != nil {
		return nil, nil // git has pruned it
	}
	gone = map[uint64]bool{}
	for _, commit := range apart {
		gone[xxhash.Sum64String(string(commit.ID))] = true
	}
	return shared, gone
}
