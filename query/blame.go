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
	"bd-explore/query/syntax"
	"bd-explore/query/usage"
)

// BlameRequest asks why some code is as it is.
type BlameRequest struct {
	// SearchRequest may have a question, which then chooses among the reasons.
	SearchRequest
	// Paths are each PATH, PATH:LINE, PATH:FROM-TO or PATH:NAME. With Diff they are one revision, or none.
	Paths []string
	// Diff asks about what the work tree has changed since its merge base with that revision.
	Diff bool
	// FromRoot makes paths start at the repository's root, and not at the working directory.
	FromRoot bool
}

// parse checks a request and parses its question, which may be empty.
func (req *BlameRequest) parse() (q syntax.Question, err error) {
	switch {
	case req.Diff && len(req.Paths) > 1:
		return q, usage.Errorf("blame --diff takes one revision, and no path")
	case !req.Diff && (len(req.Paths) == 0 || slices.Contains(req.Paths, "")):
		return q, usage.Errorf("blame needs PATH, PATH:LINE, PATH:FROM-TO, PATH:NAME or --diff")
	case strings.TrimSpace(req.Question) != "":
		q, err = req.SearchRequest.parse()
	case len(req.Wordings) > 0:
		err = usage.Errorf("other wordings go with a question")
	}
	return q, cmp.Or(err, checkLimit(req.Limit), req.OneStore("blame"))
}

// Blame finds the reasons for files, directories, lines or a diff. It is a search whose
// question is the code's rarest words, and in which the commits behind the code and their beads start ahead.
func (s *Service) Blame(ctx context.Context, req BlameRequest) (*answer.Blame, error) {
	q, err := req.parse()
	if err != nil {
		return nil, err
	}
	return askWith(ctx, s, req.Scope, besideWritings(s.at(req.Scope, indexer.Latest)), corpus.IDs{}, func(c *corpus.Corpus) (*answer.Blame, error) {
		repo, err := code.Open(c.Parts[0])
		if err != nil {
			return nil, err
		}
		var trace *code.Trace
		rev := cmp.Or(strings.Join(req.Paths, ""), "HEAD")
		if req.Diff {
			trace, err = repo.TraceDiff(rev)
		} else {
			trace, err = repo.TracePaths(req.Paths, req.FromRoot)
		}
		if err != nil {
			return nil, err
		}
		a, err := reasonsFor(c.Parts[0], trace, req.SearchRequest, q)
		if err != nil {
			return nil, err
		}
		if trace.Unchanged {
			a.Unchanged = rev
		}
		a.Meta = c.About()
		return a, nil
	})
}
