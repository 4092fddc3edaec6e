package query

import (
	"cmp"
	"context"
	"slices"

	"bd-explore/indexer"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
	"bd-explore/query/link"
)

// citations returns the commits of a history whose message has the whole of one
// of a bead's ids, in the history's order.
func citations(ctx context.Context, x *indexer.Indexer, h *indexer.History, ids []string) ([]answer.Citation, error) {
	found := []answer.Citation{}
	tip := gitTip(h.Timeline)
	if tip == "" {
		return found, nil
	}
	repo := x.CodeOfHistory()
	index, err := repo.Ancestry(ctx, tip)
	if err != nil {
		return nil, err
	}
	citing := map[string]*commits.Commit{}
	for _, commit := range link.Citing(index, ids) {
		citing[commit.ID] = commit
	}
	gap := ""
	for i := range h.Commits {
		commit := citing[h.Commits[i].ID]
		if commit == nil {
			continue
		}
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
		h.All.Warn(gap)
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
