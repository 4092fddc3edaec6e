package source

import (
	"context"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// Forget erases from the cache the versions that are in no commit, and that the present
// no longer has. Snapshots obtained before are void afterwards.
func (s *Sources) Forget(ctx context.Context) error {
	if head, err := s.Git.Head(ctx); err == nil && s.cache.Index.Snapshot(head.Key) != nil {
		// HEAD's export may have been read from the working file.
		err := s.cache.Write(func(w *snapshot.Writer) error {
			return s.Git.pin(w, head, func() error { return nil })
		})
		if err != nil {
			return err
		}
	}
	if s.File.lastKey() != "" {
		_, _ = s.File.present(ctx) // a file that cannot be read has nothing to keep
	}
	keys := []string{s.File.key}
	if exported, ok := s.source.(*bdExport); ok {
		keys = append(keys, exported.lastKey()) // since bd is not run for the sake of this
	}
	for _, d := range s.opened {
		keys = append(keys, d.current.Key, d.current.Base)
	}
	return s.cache.Erase(keys...)
}

// pin calls read to index a commit's export, and keeps that for as long as git has the commit.
func (g *Git) pin(w *snapshot.Writer, p timeline.Point, read func() error) error {
	g.cache.Receive(g.Repo, gitrepo.ID(p.ID))
	if err := read(); err != nil {
		return err
	}
	w.Flush()
	w.Pin(g.cache.Index.MustSnapshot(p.Key).Docs())
	return nil
}
