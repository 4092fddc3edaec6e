package indexer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bd-explore/internal/gitrepo"
)

// Note is what was said of a commit after it was made.
type Note = gitrepo.Note

// Notes returns the git notes of the store's code, and an entry of bd's provenance log
// as a note that has only its bead's id. With an error, it returns those that could be read.
func (s *Store) Notes(ctx context.Context) ([]Note, error) {
	code, err := s.Code()
	if err != nil {
		return nil, err
	}
	notes, gitErr := code.repo.Notes(ctx)
	s.choose(ctx)
	bindings, doltErr := s.sources.Bindings(ctx)
	for _, b := range bindings {
		notes = append(notes, Note{Commit: gitrepo.ID(b.Commit), Text: b.Bead})
	}
	slices.SortFunc(notes, func(a, b Note) int { return cmp.Or(cmp.Compare(a.Commit, b.Commit), cmp.Compare(a.Text, b.Text)) })
	if err := cmp.Or(gitErr, doltErr); err != nil {
		return notes, fmt.Errorf("links from git notes or bd provenance may be missing: %w", err)
	}
	return notes, nil
}
