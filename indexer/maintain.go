package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/indexer/store"
	"bd-explore/query/answer"
)

// Index brings the index of the store at path to what a question reads by default
// and, if all is set or was before, the history too. Then it tidies the cache. Unlike
// a question, it waits for other writers, and fails if the cache cannot be written.
func (p *Pool) Index(ctx context.Context, path string, o Options, all bool) (a *answer.Indexed, err error) {
	analysed := 0
	round := func(isFirst bool) error {
		return p.ServeOne(ctx, path, o, func(s *Store) error {
			s.cache.Mode = snapshot.Wait
			defer func() { analysed += s.cache.Analysed }()
			if isFirst {
				dropBad(ctx, s)
			}
			var failed error
			a, failed = update(ctx, s, all)
			if err := s.cache.Index.Unsaved(); err != nil && failed == nil {
				return fmt.Errorf("save the index: %w", err)
			}
			if !isFirst || ctx.Err() != nil {
				return failed
			}
			// A source that cannot be read any more has forgotten the most.
			return cmp.Or(failed, tidy(ctx, s, readIn(a)))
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
	a.Analysed = analysed
	return a, nil
}

// readIn returns the key of the snapshot that an update has read, or "".
func readIn(a *answer.Indexed) string {
	if a == nil || a.Snapshot == nil {
		return ""
	}
	return a.Snapshot.Digest
}

// IndexInTurn is Index for a detached process. However quickly commits come, a
// checkout has one of those at work and at most one waiting.
func (p *Pool) IndexInTurn(ctx context.Context, path string) error {
	var end func()
	err := p.ServeOne(ctx, path, Options{}, func(s *Store) error {
		end = s.cache.Index.Turn(s.cache.Own("index"))
		return nil
	})
	if end == nil {
		return err
	}
	defer end()
	_, err = p.Index(ctx, path, Options{}, false)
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
	if err := updateCode(ctx, s); err != nil && !errors.Is(err, ErrNoCode) {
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

// updateCode indexes the commits that lead to HEAD, and its writings.
func updateCode(ctx context.Context, s *Store) error {
	w, err := s.Writings(ctx, &State{At: Now})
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

// CatchUp brings the index of project to HEAD, as a hook does. It reads HEAD's export
// at once if that is quick, and leaves the rest, with the history, to a detached process.
func (p *Pool) CatchUp(ctx context.Context, project *store.Store) error {
	return p.Serve(ctx, Options{}, func(session *Session) error {
		s, err := session.listed(project)
		if err != nil {
			return err
		}
		db, _ := s.found.Database()
		if db != nil && db.Path == "" && !s.found.AutoExport() {
			return nil // only bd can read it, and nothing tells when it changes
		}
		// How much a database has changed is known only once it has been read.
		if _, isFetched := source.Fetched(ctx, s.found); db == nil && !isFetched {
			if err := readHeadIfQuick(ctx, s); err != nil {
				return err
			}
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

// The largest exports that a hook reads while git waits, in bytes: into an empty
// index, and into one that probably knows nearly all of their lines.
const (
	quickBuild  = 512 << 10
	quickUpdate = 16 << 20
)

// readHeadIfQuick indexes HEAD's export, if it has one that can be read while git waits.
func readHeadIfQuick(ctx context.Context, s *Store) error {
	s.choose(ctx)
	head, err := s.sources.CurrentExport(ctx)
	if head == nil || err != nil {
		return err
	}
	limit := int64(quickUpdate)
	if s.cache.Index.Empty() {
		limit = quickBuild
	}
	_, file, err := s.found.WorkingExport()
	isQuick := err == nil && file.Size() <= limit
	if !isQuick && s.cache.Index.Snapshot(head.Key) == nil {
		return nil
	}
	_, err = s.sources.Open(ctx, *head)
	return err
}
