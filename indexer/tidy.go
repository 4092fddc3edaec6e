package indexer

import (
	"context"
	"errors"

	"bd-explore/indexer/cache"
	"bd-explore/internal/gitrepo"
)

// dropBad empties those of a store's indexes that hold something of a commit that git has
// pruned, and finds any damage in the others. It comes before any other use of the store.
func dropBad(ctx context.Context, s *Store) {
	if s.found.Repo != nil {
		s.cache.ForgetPruned(ctx, s.found.Repo)
	}
	s.cache.Index.Check()
	if code, err := s.Code(); err == nil {
		code.cache.ForgetPruned(ctx)
		s.writingsCache().ForgetPruned(ctx, code.repo)
		s.writingsCache().Index.Check()
	}
}

// tidy bounds the cache, and erases what the present no longer has.
func tidy(ctx context.Context, s *Store) error {
	cache.RemoveAbandoned(cache.Root(s.config.Env))
	if err := s.sources.Tidy(); err != nil {
		return err
	}
	if err := s.sources.Forget(ctx); err != nil {
		return err
	}
	code, err := s.Code()
	if err != nil {
		return nil //nolint:nilerr // Without code there are no writings.
	}
	if err := mergeReceipts(ctx, s, code); err != nil {
		return err
	}
	return s.writingsCache().Tidy()
}

// mergeReceipts keeps dropBad from having to look for every commit that was ever HEAD.
func mergeReceipts(ctx context.Context, s *Store, code *Code) error {
	index, err := code.Head(ctx)
	if err != nil {
		return nil //nolint:nilerr // They can wait until there is a HEAD.
	}
	head := gitrepo.ID(index.Tip().ID)
	leadsToHead := func(id gitrepo.ID) bool { return index.Find(string(id)) != nil }
	return errors.Join(s.cache.MergeReceipts(code.repo, head, leadsToHead), s.writingsCache().MergeReceipts(code.repo, head, leadsToHead))
}
