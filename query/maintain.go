package query

import (
	"context"
	"errors"
	"fmt"

	"bd-explore/indexer"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/query/answer"
)

// Index brings the index to what a question reads by default and, if all is set
// or was before, the history too. Then it tidies the cache. Unlike a question,
// it waits for other writers, and fails if the cache cannot be written.
func (s *Service) Index(ctx context.Context, scope Scope, all bool) (a *answer.Indexed, err error) {
	analysed := 0
	err = s.with(scope, func(x *indexer.Indexer) error {
		x.Mode = snapshot.Wait
		defer func() { analysed += x.Analysed }()
		// The second round sees a commit that came while this waited or worked, and
		// restores the history's parts if tidying numbered the versions anew.
		for round := range 2 {
			if a, err = s.update(ctx, x, all); err == nil && round == 0 {
				err = x.Tidy()
			}
			if err != nil {
				return err
			}
		}
		if err := x.Index.Unsaved(); err != nil {
			return fmt.Errorf("save the index: %w", err)
		}
		return nil
	})
	if err == nil {
		a.Analysed = analysed
	}
	return a, err
}

// IndexInTurn is Index for a detached process. However quickly commits come, a
// checkout has one of those at work and at most one waiting.
func (s *Service) IndexInTurn(ctx context.Context, scope Scope) error {
	var end func()
	err := s.with(scope, func(x *indexer.Indexer) error {
		end = x.Turn()
		return nil
	})
	if end != nil {
		defer end()
		_, err = s.Index(ctx, scope, false)
	}
	return err
}

func (s *Service) update(ctx context.Context, x *indexer.Indexer, all bool) (*answer.Indexed, error) {
	a := &answer.Indexed{Meta: answer.Meta{Warnings: []string{}}}
	v, failed := s.openPresent(ctx, x)
	if failed == nil {
		a.Commit, a.Beads, a.Meta = v.meta.Snapshot.Commit, v.snap.Size(), v.about()
	}
	if !all && (!x.KeepsHistory() || x.Store.Repo == nil) {
		return a, failed
	}
	tip, err := tipOf(ctx, x, "", s.config.Now())
	if err != nil {
		return nil, err
	}
	t, err := x.Timeline(ctx, tip)
	if err == nil {
		_, err = x.Past(ctx, tip)
	}
	if err != nil {
		return nil, err
	}
	a.Commits, a.Warnings = len(t.Commits), append(a.Warnings, t.Warnings()...)
	if failed != nil { // a history is worth having when the present is gone
		a.Warnings = append(a.Warnings, failed.Error())
	}
	return a, nil
}

// openPresent opens what a question reads by default, without comparing it with now.
func (s *Service) openPresent(ctx context.Context, x *indexer.Indexer) (*view, error) {
	head, err := speakingHead(ctx, x)
	if err != nil {
		return nil, err
	} else if head == nil {
		return openNow(ctx, x, s.config.Now())
	}
	return openHead(ctx, x, *head, s.config.Now())
}

// The largest exports that a hook reads while git waits, in bytes: into an empty
// index, and into one that probably knows nearly all of their lines.
const (
	quickBuild  = 512 << 10
	quickUpdate = 16 << 20
)

// CatchUp brings the index of st to HEAD, as a hook does: at once if that is
// quick, and otherwise in a detached process.
func (s *Service) CatchUp(ctx context.Context, st *store.Store) error {
	return s.withStore(st, Scope{}, func(x *indexer.Indexer) error {
		head, err := speakingHead(ctx, x)
		if err != nil || head == nil {
			return err
		}
		limit := int64(quickUpdate)
		if x.Index.Empty() {
			limit = quickBuild
		}
		if x.Index.Snapshot(head.Key) == nil {
			if _, file, err := st.WorkingExport(); err != nil || file.Size() > limit {
				return s.config.Detach(st)
			}
		}
		if _, err := x.HeadSnapshot(ctx, *head); err != nil {
			return err
		}
		if errors.Is(x.Index.Unsaved(), snapshot.ErrBusy) || x.KeepsHistory() {
			return s.config.Detach(st)
		}
		return nil
	})
}
