package store

import (
	"context"
	"strings"
	"time"

	"bd-explore/internal/gitrepo"
)

// inHead returns the first candidate that HEAD holds. Reading that may start git, so what was found before comes first.
func (f finder) inHead(ctx context.Context, candidates []*Store) *Store {
	repo := candidates[0].Repo
	head, err := repo.Head(ctx)
	if err != nil {
		return nil
	}
	search := strings.Join([]string{string(head), repo.Ancestry(), candidates[0].Rel}, " ")
	for _, s := range candidates {
		s.InHead = search
		if f.wasFound != nil && f.wasFound(s) {
			return s
		}
		s.InHead = ""
	}
	s := committedAt(ctx, candidates, string(head))
	if s != nil {
		s.InHead = search
	}
	return s
}

// everCommitted finds a store that lives on another branch or has been deleted.
// The candidates share one repository.
func everCommitted(ctx context.Context, candidates []*Store) *Store {
	if s := committedAt(ctx, candidates, "beads-sync", "origin/beads-sync"); s != nil {
		return s
	}
	// Most repositories that get here never had a store, and proving that can take minutes.
	const patience = 2 * time.Second
	search, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	args := []string{"--literal-pathspecs", "rev-list", "--max-count=1", "--all", "--"}
	for _, s := range candidates {
		args = append(args, s.Rel)
	}
	last, err := candidates[0].Repo.Git(search, args...)
	if err != nil || last == "" {
		return nil
	}
	return committedAt(ctx, candidates, last, last+"^")
}

// committedAt returns the first candidate that one of the revisions holds.
func committedAt(ctx context.Context, candidates []*Store, revs ...string) *Store {
	for _, rev := range revs {
		for _, s := range candidates {
			if entry := s.entryAt(ctx, rev, s.Rel); entry.IsDir() || entry.IsSymlink() {
				return s
			}
		}
	}
	return nil
}

// entryAt returns what a revision has at a path, or nothing if that cannot be told.
func (s *Store) entryAt(ctx context.Context, rev, path string) gitrepo.Entry {
	id, err := s.Repo.Resolve(ctx, rev)
	if err != nil {
		return gitrepo.Entry{}
	}
	entry, _ := s.Repo.EntryAt(ctx, id, path)
	return entry
}
