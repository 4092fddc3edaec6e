package query

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"bd-explore/indexer"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
	"bd-explore/query/link"
)

// citations returns the commits whose message has the whole of one of a bead's
// ids, up to the end of the history that at names.
func citations(ctx context.Context, x *indexer.Indexer, h *indexer.History, at string, ids []string) ([]answer.Citation, error) {
	if x.Store.Project != nil {
		return citationsInProject(ctx, x, h, at, ids)
	}
	tip := gitTip(h.Timeline)
	if tip == "" {
		return []answer.Citation{}, nil
	}
	repo := x.CodeOfHistory()
	index, err := repo.Ancestry(ctx, tip)
	if err != nil {
		return nil, err
	}
	citing := link.Citing(index, ids)
	slices.SortStableFunc(citing, func(a, b *commits.Commit) int { return a.Time.Compare(b.Time) })
	return describeCitations(ctx, repo, index, citing, h.All)
}

// citationsInProject is citations for a fork, whose code is in another repository than its beads.
func citationsInProject(ctx context.Context, x *indexer.Indexer, h *indexer.History, at string, ids []string) ([]answer.Citation, error) {
	repo, err := x.Code()
	var index *commits.Index
	if err == nil {
		index, err = repo.Head(ctx)
	}
	if errors.Is(err, indexer.ErrNoCode) {
		return []answer.Citation{}, nil
	}
	if err != nil {
		return nil, err
	}
	citing := link.Citing(index, ids)
	if at != "" && at != indexer.AtNow && at != indexer.AtAll {
		citing = slices.DeleteFunc(citing, func(c *commits.Commit) bool { return c.AuthorTime.After(h.All.About.Date) })
	}
	return describeCitations(ctx, repo, index, citing, h.All)
}

// describeCitations warns state if the files of a commit are unknown.
func describeCitations(ctx context.Context, repo *indexer.Code, index *commits.Index, citing []*commits.Commit, state *indexer.State) ([]answer.Citation, error) {
	found := []answer.Citation{}
	gap := ""
	for _, commit := range citing {
		files, warning, err := repo.Touched(ctx, index, commit)
		if err != nil {
			return nil, err
		}
		gap = cmp.Or(gap, warning)
		found = append(found, answer.Citation{
			Commit: commit.ID, Date: commit.AuthorTime, Author: commit.Author, Subject: commit.Subject, Files: append([]string{}, files...),
		})
	}
	if gap != "" {
		state.Warn(gap)
	}
	return found, index.Err()
}

// gitTip returns the hash of a timeline's last git commit, or "".
func gitTip(t *timeline.Timeline) string {
	for i := range slices.Backward(t.Commits) {
		if t.Commits[i].Origin == timeline.Git {
			return t.Commits[i].ID
		}
	}
	return ""
}
