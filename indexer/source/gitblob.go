package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"bd-explore/indexer/export"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/gitrepo"
)

// backupPrefix and the hash of a tree make the key of a state that is in
// .beads/backup. Any other key is the hash of an export's blob.
const backupPrefix = "backup-"

// IsBackup reports whether a key names such a state.
func IsBackup(key string) bool { return strings.HasPrefix(key, backupPrefix) }

func keyOf(e store.Export) string {
	if e.Backup != "" {
		return backupPrefix + string(e.Backup)
	}
	return string(e.Blob)
}

// readOne indexes the export of key.
func (g *Git) readOne(ctx context.Context, w *snapshot.Writer, key string) error {
	if IsBackup(key) {
		return g.readBackup(ctx, w, key)
	}
	blob, size, err := g.Repo.Blob(ctx, gitrepo.ID(key))
	if err != nil {
		return err
	}
	return errors.Join(keep(w, key, metered(g.cache, blob, size), size, size), blob.Close())
}

// keep makes an export the snapshot of key. expected is for Writer.Read.
func keep(w *snapshot.Writer, key string, r io.Reader, size, expected int64) error {
	draft, err := w.Read(r, size, expected)
	if err == nil {
		w.Keep(key, draft)
	}
	return err
}

// readMany indexes those of the given exports that the index lacks, and returns
// for each that the clone lacks a blob that it needs. One that is past a limit is left out.
func (g *Git) readMany(ctx context.Context, w *snapshot.Writer, keys ...string) (missing map[string]gitrepo.ID, err error) {
	var blobs []gitrepo.ID
	var backups []string
	seen := map[string]bool{"": true}
	for _, key := range keys {
		switch {
		case seen[key] || g.cache.Index.Snapshot(key) != nil:
		case IsBackup(key):
			backups = append(backups, key)
		default:
			blobs = append(blobs, gitrepo.ID(key))
		}
		seen[key] = true
	}
	if len(blobs)+len(backups) == 0 {
		return nil, nil
	}
	var done int64
	next := func(err error) error {
		if _, refused := errors.AsType[*export.Error](err); err != nil && !refused {
			return err
		}
		done++
		g.cache.Progress(done, int64(len(blobs)+len(backups)))
		w.Checkpoint()
		return ctx.Err()
	}
	absent, err := g.Repo.PresentBlobs(ctx, blobs, func(id gitrepo.ID, size int64, r io.Reader) error {
		return next(keep(w, string(id), r, size, export.MaxSize))
	})
	missing = map[string]gitrepo.ID{}
	for _, id := range absent {
		missing[string(id)] = id
	}
	for i := 0; i < len(backups) && err == nil; i++ {
		err = g.readBackup(ctx, w, backups[i])
		if lacking, ok := errors.AsType[*gitrepo.MissingError](err); ok {
			missing[backups[i]] = lacking.ID
			err = nil
		}
		err = next(err)
	}
	w.Flush()
	return missing, err
}

func (g *Git) readBackup(ctx context.Context, w *snapshot.Writer, key string) error {
	dir, err := g.Repo.Dir(ctx, gitrepo.ID(strings.TrimPrefix(key, backupPrefix)))
	if err != nil {
		return err
	}
	var backup export.Backup
	for name, content := range map[string]*[]byte{
		"issues.jsonl": &backup.Issues, "comments.jsonl": &backup.Comments, "labels.jsonl": &backup.Labels,
		"dependencies.jsonl": &backup.Dependencies, "config.jsonl": &backup.Config,
	} {
		if entry, _ := dir.Entry(name); entry.IsFile() {
			if *content, err = g.Repo.ReadBlob(ctx, entry.ID); err != nil {
				return err
			}
		}
	}
	joined := backup.Join()
	return keep(w, key, bytes.NewReader(joined), int64(len(joined)), int64(len(joined)))
}

// isFiltered reports whether git stores the export through a filter, as
// git-crypt and Git LFS have it do.
func (g *Git) isFiltered(ctx context.Context) bool {
	if g.filtered == nil {
		attribute, err := g.Repo.Git(ctx, "check-attr", "filter", "--", g.PathAtHead(ctx))
		g.filtered = new(err == nil && !strings.HasSuffix(attribute, ": unspecified") && !strings.HasSuffix(attribute, ": unset"))
	}
	return *g.filtered
}

// unfilter indexes again, as a checkout would write them, those of the given
// exports that cannot be read as git stores them. One that the filter fails on stays unreadable.
func (g *Git) unfilter(ctx context.Context, w *snapshot.Writer, keys ...string) error {
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	for _, key := range keys {
		snap := g.cache.Index.Snapshot(key)
		if snap == nil || snap.Unreadable() == "" || IsBackup(key) || !g.isFiltered(ctx) {
			continue
		}
		// With no server to ask, Git LFS fetches nothing.
		text, err := g.Repo.Git(ctx, "-c", "lfs.url=file://"+os.DevNull, "cat-file", "--filters", "--path="+g.PathAtHead(ctx), key)
		if err != nil {
			continue
		}
		if err := keep(w, key, strings.NewReader(text), int64(len(text)), int64(len(text))); err != nil {
			return err
		}
	}
	w.Flush()
	return nil
}

// PathAtHead returns the export's path from the root of the work tree, or "".
func (g *Git) PathAtHead(ctx context.Context) string {
	head, err := g.Repo.Head(ctx)
	if err != nil {
		return ""
	}
	_, found := g.commitAndExport(ctx, head)
	return found.Path
}

// commitAndExport returns zero values for what cannot be read.
func (g *Git) commitAndExport(ctx context.Context, id gitrepo.ID) (commit gitrepo.Commit, export store.Export) {
	commit, err := g.Repo.Commit(ctx, id)
	if err == nil {
		export, _ = g.exportOf(ctx, commit)
	}
	return commit, export
}
