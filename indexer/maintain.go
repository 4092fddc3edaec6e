package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/query/answer"
)

// Index brings the index of the store at path to what a question reads by default
// and, if all is set or was before, the history too. Then it tidies the cache. Unlike
// a question, it waits for other writers, and fails if the cache cannot be written.
func (p *Pool) Index(ctx context.Context, path string, o Options, all bool) (*answer.Indexed, error) {
	return p.index(ctx, path, o, func(s *Store) (*answer.Indexed, error) { return update(ctx, s, all) })
}

func (p *Pool) index(ctx context.Context, path string, o Options, update func(*Store) (*answer.Indexed, error)) (a *answer.Indexed, err error) {
	var lines, writings int // that were analysed
	round := func(isFirst bool) error {
		return p.ServeOne(ctx, path, o, func(s *Store) error {
			s.cache.Mode = snapshot.Wait
			defer func() {
				lines += s.cache.Analysed
				if s.writings != nil {
					writings += s.writings.Analysed
				}
			}()
			if isFirst {
				dropBad(ctx, s)
			}
			var failed error
			a, failed = update(s)
			if err := s.cache.Index.Unsaved(); err != nil && failed == nil {
				return fmt.Errorf("save the index: %w", err)
			}
			if !isFirst || ctx.Err() != nil {
				return failed
			}
			// A source that cannot be read any more has forgotten the most.
			return cmp.Or(failed, tidy(ctx, s))
		})
	}
	if err := round(true); err != nil {
		return nil, err
	}
	// The second round sees a commit that came while the first waited or worked,
	// and restores the history if tidying numbered the versions anew.
	o.Rebuild = false
	if err := round(false); err != nil {
		return nil, err
	}
	a.Analysed = lines
	a.AnalysedWritings = writings
	return a, nil
}

// IndexInTurn is Index for a detached process. However quickly commits come, a
// checkout has one of those at work and at most one waiting.
func (p *Pool) IndexInTurn(ctx context.Context, path string) error {
	var end func()
	err := p.ServeOne(ctx, path, Options{}, func(s *Store) error {
		end = s.cache.Turn("index")
		return nil
	})
	if end == nil {
		return err
	}
	defer end()
	_, err = p.index(ctx, path, Options{}, func(s *Store) (*answer.Indexed, error) {
		if !s.found.AutoExport() && s.found.NeedsBd(ctx) {
			// Only bd can read the beads, and nothing tells when they change.
			s.choose(ctx)
			return &answer.Indexed{}, updateCode(ctx, s)
		}
		return update(ctx, s, false)
	})
	return err
}

func update(ctx context.Context, s *Store, all bool) (*answer.Indexed, error) {
	s.choose(ctx)
	a := &answer.Indexed{Meta: answer.Meta{Warnings: []string{}}}
	state, failed := openForUpdate(ctx, s)
	if failed == nil {
		a.Commit = state.About.Commit
		a.Beads = state.Snapshot.Size()
		a.Snapshot = &state.About
		a.Warnings = append(a.Warnings, state.Warnings...)
	}
	if err := updateCode(ctx, s); err != nil {
		return nil, err
	}
	// Dolt's history is always kept current, and git's once it has been asked for.
	if !all && s.sources.Dolt == nil && !s.cache.KeepsHistory() {
		return a, failed
	}
	if err := updateHistory(ctx, s, a); err != nil {
		return nil, err
	}
	if failed != nil { // a history is worth having when the present is gone
		a.Warnings = append(a.Warnings, failed.Error())
	}
	return a, nil
}

// updateCode indexes the commits that lead to HEAD, and its writings, if there are any.
func updateCode(ctx context.Context, s *Store) error {
	w, err := s.headWritings(ctx)
	if errors.Is(err, ErrNoCode) {
		return nil
	}
	if err != nil {
		return err
	}
	return w.Commits.Check()
}

// openForUpdate is Open(Committed), without reading the present beside HEAD's export.
func openForUpdate(ctx context.Context, s *Store) (*State, error) {
	committed, err := s.sources.Committed(ctx)
	switch {
	case err != nil:
		return nil, err
	case committed == nil:
		return s.openPresent(ctx, Committed)
	}
	return newState(Committed, *committed, s.now), nil
}

// updateHistory indexes the history and what questions read of it, and tells of it in a.
func updateHistory(ctx context.Context, s *Store, a *answer.Indexed) error {
	strands, err := s.sources.Strands(ctx, "")
	if err != nil {
		return err
	}
	t, gaps, err := strands.Timeline(ctx)
	if err != nil {
		return err
	}
	a.Commits = t.Length
	a.Warnings = append(a.Warnings, s.health.OfHistory(gaps)...)
	if _, err := committedPast(ctx, s, strands); err != nil {
		return err
	}
	_, err = committedSetbacks(ctx, s, strands, true)
	return err
}

// CatchUp has a detached process bring the index of project to HEAD, with the history, as a
// hook does. It reads no beads itself: even a small export would hold git up for too long.
func (p *Pool) CatchUp(ctx context.Context, project *store.Store) error {
	return p.Serve(ctx, Options{}, func(session *Session) error {
		s, err := session.listed(project)
		if err != nil {
			return err
		}
		if hasCommit(ctx, s.found) && !s.cache.KeepsHistory() {
			s.cache.KeepHistory()
		}
		return p.Detach(project)
	})
}

func hasCommit(ctx context.Context, st *store.Store) bool {
	if st.Repo == nil {
		return false
	}
	_, err := st.Repo.Head(ctx)
	return err == nil
}
