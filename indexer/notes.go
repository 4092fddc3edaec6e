package indexer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"bd-explore/internal/gitrepo"
)

// Note is what was said of a commit after it was made.
type Note struct{ Commit, Text string }

// Notes returns the git notes of the store's code, and an entry of bd's provenance log
// as a note that has only its bead's id. With an error, it returns those that could be read.
func (s *Store) Notes(ctx context.Context) ([]Note, error) {
	code, err := s.Code()
	if err != nil {
		return nil, err
	}
	notes, gitErr := gitNotes(ctx, code.repo)
	s.choose(ctx)
	bindings, doltErr := s.sources.Bindings(ctx)
	for _, b := range bindings {
		notes = append(notes, Note{Commit: b.Commit, Text: b.Bead})
	}
	slices.SortFunc(notes, func(a, b Note) int { return cmp.Or(cmp.Compare(a.Commit, b.Commit), cmp.Compare(a.Text, b.Text)) })
	if err := cmp.Or(gitErr, doltErr); err != nil {
		return notes, fmt.Errorf("links from git notes or bd provenance may be missing: %w", err)
	}
	return notes, nil
}

// gitNotes returns those of git notes, from where they are kept unless a user's settings say otherwise.
func gitNotes(ctx context.Context, repo *gitrepo.Repo) (notes []Note, err error) {
	const ref = "refs/notes/commits"
	if !repo.HasRef(ctx, ref) {
		return nil, nil
	}
	list, err := repo.Git(ctx, "notes", "--ref", ref, "list")
	if err != nil {
		return nil, err
	}
	noted := map[gitrepo.ID][]string{}
	for line := range strings.Lines(list) {
		blob, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		noted[gitrepo.ID(blob)] = append(noted[gitrepo.ID(blob)], commit)
	}
	_, err = repo.PresentBlobs(ctx, slices.Sorted(maps.Keys(noted)), func(blob gitrepo.ID, _ int64, content io.Reader) error {
		text, err := io.ReadAll(content)
		for _, commit := range noted[blob] {
			notes = append(notes, Note{commit, string(text)})
		}
		return err
	})
	return notes, err
}
