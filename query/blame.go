package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/query/answer"
	"bd-explore/query/code"
	"bd-explore/query/corpus"
	"bd-explore/query/usage"
)

// BlameRequest asks for the beads behind some code.
type BlameRequest struct {
	Scope
	// Paths are each PATH, PATH:LINE or PATH:FROM-TO. With Diff they are one revision, or none.
	Paths []string
	// Diff asks about what the work tree has changed since that revision.
	Diff bool
	// FromRoot makes paths start at the repository's root, and not at the working directory.
	FromRoot bool
	// Limit is the number of hits; 0 is the default.
	Limit int
}

// Blame finds the beads behind files, directories, lines or a diff.
func (s *Service) Blame(ctx context.Context, req BlameRequest) (*answer.Blame, error) {
	switch {
	case req.Diff && len(req.Paths) > 1:
		return nil, usage.Errorf("blame --diff takes one revision, and no path")
	case !req.Diff && (len(req.Paths) == 0 || slices.Contains(req.Paths, "")):
		return nil, usage.Errorf("blame needs PATH, PATH:LINE, PATH:FROM-TO or --diff")
	}
	if err := cmp.Or(checkLimit(req.Limit), req.OneStore("blame")); err != nil {
		return nil, err
	}
	return ask(ctx, s, req.Scope, indexer.Latest, corpus.IDs{}, func(c *corpus.Corpus) (a *answer.Blame, err error) {
		repo, err := code.Open(c.Parts[0])
		if err != nil {
			return nil, err
		}
		if req.Diff {
			a, err = repo.BlameDiff(cmp.Or(strings.Join(req.Paths, ""), "HEAD"), req.Limit)
		} else {
			a, err = repo.BlamePaths(req.Paths, req.FromRoot, req.Limit)
		}
		if err != nil {
			return nil, err
		}
		a.Meta = c.About()
		return a, nil
	})
}
