package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/internal/gitrepo"
	"bd-explore/query/answer"
	"bd-explore/query/history"
)

// Diff compares two snapshots. To defaults to the scope's, and that to HEAD.
func (s *Service) Diff(ctx context.Context, req DiffRequest) (a *answer.Diff, err error) {
	if from, to, isRange := strings.Cut(req.From, ".."); isRange && req.To == "" {
		if strings.HasPrefix(to, ".") {
			return nil, Usagef("diff takes FROM..TO, not three dots; for the latter, give the result of git merge-base as FROM")
		}
		req.From, req.To = cmp.Or(from, "HEAD"), to
	}
	if req.To = cmp.Or(req.To, s.at(req.Scope), "HEAD"); req.From == "" || req.From == atAll || req.To == atAll {
		return nil, Usagef("diff needs FROM and TO to be a revision, a date or now")
	}
	now := s.config.Now()
	err = s.with(req.Scope, func(x *indexer.Indexer) error {
		to, err := open(ctx, x, req.To, now)
		if err != nil {
			return err
		}
		from, err := open(ctx, x, req.From, now)
		if errors.Is(err, store.ErrNoExport) && req.From != atNow || errors.Is(err, store.ErrTooEarly) {
			if _, missing := errors.AsType[*gitrepo.MissingError](err); !missing {
				// "What happened this week?" has an answer in a store that is three days old.
				from = &view{snap: x.Index.Compose(snapshot.Docs{}, nil)}
				from.warn("every bead counts as added: %v", err)
				err = nil
			}
		}
		if err != nil {
			return err
		}
		ends := [2]*answer.Snapshot{from.meta.Snapshot, to.meta.Snapshot}
		fromDatabase := ends[1].Source == answer.FromDatabase || ends[0] != nil && ends[0].Source == answer.FromDatabase
		a = history.Diff(from.snap, to.snap, compare(from.snap, to.snap, fromDatabase))
		a.Ends, a.To, a.Warnings = ends, endName(ends[1]), []string{}
		if ends[0] != nil {
			a.From = new(endName(ends[0]))
		}
		for i, end := range [...]*view{from, to} {
			for _, warning := range end.meta.Warnings {
				a.Warnings = append(a.Warnings, fmt.Sprintf("at %s: %s", [...]string{req.From, req.To}[i], warning))
			}
		}
		return nil
	})
	return a, err
}

func endName(s *answer.Snapshot) string {
	if s.Commit == nil {
		return atNow
	}
	return *s.Commit
}
