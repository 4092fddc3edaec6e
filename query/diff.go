package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
	"bd-explore/query/history"
)

// Diff compares two states. To defaults to the scope's, and that to what a question reads.
func (s *Service) Diff(ctx context.Context, req DiffRequest) (a *answer.Diff, err error) {
	if from, to, isRange := strings.Cut(req.From, ".."); isRange && req.To == "" {
		if strings.HasPrefix(to, ".") {
			return nil, Usagef("diff takes FROM..TO, not three dots; for the latter, give the result of git merge-base as FROM")
		}
		req.From = cmp.Or(from, "HEAD")
		req.To = to
	}
	req.To = cmp.Or(req.To, s.at(req.Scope))
	if req.From == "" || req.From == indexer.AtAll || req.To == indexer.AtAll {
		return nil, Usagef("diff needs FROM and TO to be a revision, a date or now")
	}
	err = s.with(req.Scope, func(x *indexer.Indexer) error {
		toAt := req.To
		if toAt == "" {
			var err error
			if toAt, err = x.DefaultAt(ctx); err != nil {
				return err
			}
		}
		to, err := x.Open(ctx, toAt)
		if err != nil {
			return err
		}
		// "What happened this week?" has an answer in a store that is three days old.
		from, err := x.OpenOrEmpty(ctx, req.From)
		if err != nil {
			return err
		}
		a = history.Diff(from.Snapshot, to.Snapshot, indexer.Compare(from, to))
		a.Ends[1] = &to.About
		a.To = endName(to.About)
		if from.About.Source != "" {
			a.Ends[0] = &from.About
			a.From = new(endName(from.About))
		}
		behind := x.Behind()
		a.Warnings = slices.Concat(warningsAt(req.From, from, behind), warningsAt(toAt, to, behind), behind)
		if a.Warnings == nil {
			a.Warnings = []string{}
		}
		return nil
	})
	return a, err
}

// warningsAt returns the warnings of one end, but for those about the whole store.
func warningsAt(at string, state *indexer.State, general []string) (warnings []string) {
	for _, warning := range state.Warnings {
		if !slices.Contains(general, warning) {
			warnings = append(warnings, fmt.Sprintf("at %s: %s", at, warning))
		}
	}
	return warnings
}

func endName(s answer.Snapshot) string {
	switch s.Source {
	case answer.FromCommit:
		return *s.Commit
	case answer.FromDolt:
		return timeline.DoltPrefix + *s.DoltCommit
	}
	return indexer.AtNow
}
