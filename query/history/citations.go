package history

import (
	"context"
	"errors"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
	"bd-explore/query/answer"
	"bd-explore/query/mention"
)

// Citations returns the commits whose message names the whole id, oldest first.
// If the clone lacks what some of them touched, the rest come with a *gitrepo.MissingError.
func Citations(ctx context.Context, repo *gitrepo.Repo, t *timeline.Timeline, id string) ([]answer.Citation, error) {
	citations, term := []answer.Citation{}, analysis.IDTerm(id)
	var commits []gitrepo.ID
	for i := range t.Commits {
		c := &t.Commits[i]
		if (!analysis.IsASCII(id) || strings.Contains(strings.ToLower(c.Message), term)) && mention.Cites(c.Message, id) {
			commits = append(commits, c.ID)
			citations = append(citations, answer.Citation{Commit: string(c.ID), Date: c.AuthorTime, Author: c.Author, Subject: c.Subject()})
		}
	}
	if len(commits) == 0 {
		return citations, nil
	}
	files, err := repo.Files(ctx, commits)
	if _, missing := errors.AsType[*gitrepo.MissingError](err); err != nil && !missing {
		return nil, err
	}
	for i, commit := range commits {
		citations[i].Files = append([]string{}, files[commit]...)
	}
	return citations, err
}
