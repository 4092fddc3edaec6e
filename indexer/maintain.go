package indexer

import (
	"context"
	"errors"
	"fmt"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/query/answer"
)

// Index brings the index to what a question reads by default and, if all is set
// or was before, the history too. Then it tidies the cache. Unlike a question,
// it waits for other writers, and fails if the cache cannot be written.
func (p *Pool) Index(ctx context.Context, target Target, all bool) (a *answer.Indexed, err error) {
	analysed := 0
	round := func(tidy bool) error {
		return p.With(target, func(x *Indexer) error {
			x.mode = snapshot.Wait
			defer func() { analysed += x.analysed }()
			if a, err = x.update(ctx, all); err != nil {
				return err
			}
			if err := x.Index.Unsaved(); err != nil {
				return fmt.Errorf("save the index: %w", err)
			}
			if tidy {
				return x.tidy()
			}
			return nil
		})
	}
	if err := round(true); err != nil {
		return nil, err
	}
	// The second round sees a commit that came while the first waited or worked,
	// and restores the history if tidying numbered the versions anew.
	target.Rebuild = false
	if err := round(false); err != nil {
		return nil, err
	}
	a.Analysed = analysed
	return a, nil
}

// IndexInTurn is Index for a detached process. However quickly commits come, a
// checkout has one of those at work and at most one waiting.
func (p *Pool) IndexInTurn(ctx context.Context, target Target) error {
	var end func()
	err := p.With(target, func(x *Indexer) error {
		end = x.Index.Turn(x.own("index"))
		return nil
	})
	if end == nil {
		return err
	}
	defer end()
	_, err = p.Index(ctx, target, false)
	return err
}

func (x *Indexer) update(ctx context.Context, all bool) (*answer.Indexed, error) {
	a := &answer.Indexed{Meta: answer.Meta{Warnings: []string{}}}
	state, failed := x.openCurrentExport(ctx)
	if state == nil && failed == nil {
		state, failed = x.Present(ctx)
	}
	if failed == nil {
		a.Commit = state.About.Commit
		a.Beads = state.Snapshot.Size()
		a.Snapshot = &state.About
		a.Warnings = append(a.Warnings, state.Warnings...)
	}
	if all || x.keepsCommits() {
		if err := x.updateCommits(ctx); err != nil {
			return nil, err
		}
	}
	if !all && !x.keepsHistory(ctx) {
		return a, failed
	}
	strands, err := x.strands(ctx, AtNow)
	if err != nil {
		return nil, err
	}
	t, warnings, err := x.weave(ctx, strands)
	if err != nil {
		return nil, err
	}
	if _, err := x.currentPast(ctx); err != nil {
		return nil, err
	}
	a.Commits = t.Length
	a.Warnings = append(a.Warnings, warnings...)
	if failed != nil { // a history is worth having when the present is gone
		a.Warnings = append(a.Warnings, failed.Error())
	}
	return a, nil
}

// The largest exports that a hook reads while git waits, in bytes: into an empty
// index, and into one that probably knows nearly all of their lines.
const (
	quickBuild  = 512 << 10
	quickUpdate = 16 << 20
)

// CatchUp brings the index of st to HEAD, as a hook does: at once if that is
// quick, and otherwise in a detached process.
func (p *Pool) CatchUp(ctx context.Context, st *store.Store) error {
	return p.withStore(st, Target{}, func(x *Indexer) error {
		db, _ := x.Store.Database()
		if db != nil && db.Path == "" && !x.Store.AutoExport() {
			return nil // only bd can read it, and nothing tells when it changes
		}
		// How much a database has changed is known only once it has been read.
		if db != nil || x.fetched(ctx) != nil {
			return p.Detach(st)
		}
		head, err := x.currentExport(ctx)
		if err == nil && head == nil && x.keepsCommits() {
			return p.Detach(st)
		}
		if err != nil || head == nil {
			return err
		}
		if x.Index.Snapshot(head.Key) == nil && !x.fileIsQuick() {
			return p.Detach(st)
		}
		if _, err := x.git.openHead(ctx, *head); err != nil {
			return err
		}
		if errors.Is(x.Index.Unsaved(), snapshot.ErrBusy) || x.keepsHistory(ctx) || x.keepsCommits() {
			return p.Detach(st)
		}
		return nil
	})
}

// fileIsQuick reports whether the working file can be read while git waits.
func (x *Indexer) fileIsQuick() bool {
	limit := int64(quickUpdate)
	if x.Index.Empty() {
		limit = quickBuild
	}
	_, file, err := x.Store.WorkingExport()
	return err == nil && file.Size() <= limit
}
