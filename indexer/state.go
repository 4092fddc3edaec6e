package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/internal/gitrepo"
	"bd-explore/query/answer"
)

// The values of --at that are neither a revision nor a date.
const (
	AtNow = "now"
	AtAll = "all"
)

// State is the beads of a store at one point.
type State struct {
	Snapshot *snapshot.Snapshot
	// About names the point.
	About    answer.Snapshot
	Warnings []string
	// Today decides what is deferred, stale or recent: a commit that was asked
	// for by name is seen as on its own day.
	Today time.Time
	// Uncommitted lists, by id, how the present differs from a state that HEAD has.
	Uncommitted []snapshot.Difference
}

func (x *Indexer) newState(snap *snapshot.Snapshot, about answer.Snapshot) *State {
	about.Digest = snap.Key()
	return &State{Snapshot: snap, About: about, Warnings: slices.Clone(snap.Warnings()), Today: x.Now}
}

func (x *Indexer) emptyState(about answer.Snapshot) *State {
	return x.newState(x.Index.Compose(snapshot.Docs{}, nil), about)
}

// Warn adds a warning.
func (s *State) Warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// describe names the state that a commit has.
func describe(p timeline.Point) answer.Snapshot {
	return answer.Snapshot{Source: answer.FromCommit, Commit: new(p.ID), Date: p.Time}
}

// Open returns the state that at names: a revision, a date, AtNow, or "" for
// the committed one if there is one.
func (x *Indexer) Open(ctx context.Context, at string) (*State, error) {
	switch at {
	case "":
		return x.openDefault(ctx)
	case AtNow:
		return x.Present(ctx)
	}
	return x.openRevision(ctx, at)
}

// OpenOrEmpty is Open, except that before the first bead it returns a state
// that is empty and names no point, with the cause as its only warning.
func (x *Indexer) OpenOrEmpty(ctx context.Context, at string) (*State, error) {
	state, err := x.Open(ctx, at)
	_, unknown := errors.AsType[*gitrepo.MissingError](err)
	early := errors.Is(err, store.ErrTooEarly) || errors.Is(err, store.ErrNoExport) && at != AtNow
	if unknown || !early {
		return state, err
	}
	state = x.emptyState(answer.Snapshot{})
	state.Warn("every bead counts as added: %v", err)
	return state, nil
}

// Present returns the store as it is.
func (x *Indexer) Present(ctx context.Context) (*State, error) {
	state, err := x.presentSource().present(ctx)
	if errors.Is(err, store.ErrNoExport) {
		return nil, fmt.Errorf("%w, and no database; %s", err, x.whereElse(ctx))
	}
	return state, err
}

func (x *Indexer) openDefault(ctx context.Context) (*State, error) {
	head, err := x.currentExport(ctx)
	if err != nil {
		return nil, err
	}
	if head == nil {
		return x.Present(ctx)
	}
	state, err := x.git.openHead(ctx, *head)
	if err != nil {
		return nil, err
	}
	if present := x.compareWithPresent(ctx, state); present != nil {
		x.addMemories(state, present)
	}
	return state, nil
}

func (x *Indexer) openRevision(ctx context.Context, at string) (*State, error) {
	id, err := x.Store.ResolveCommit(ctx, at, x.Now)
	if err != nil {
		return nil, err
	}
	point, err := x.git.point(ctx, id)
	if errors.Is(err, store.ErrNoExport) {
		return nil, x.git.explainNoExport(ctx, id, err)
	}
	if err != nil {
		return nil, err
	}
	return x.openCommit(ctx, point)
}

// openCommit is OpenPoint and, if that is HEAD, compares it with the present.
func (x *Indexer) openCommit(ctx context.Context, point timeline.Point) (*State, error) {
	if !x.git.isHead(ctx, point.ID) {
		return x.OpenPoint(ctx, point)
	}
	state, err := x.git.openHead(ctx, point)
	if err != nil {
		return nil, err
	}
	state.Today = point.Time
	x.compareWithPresent(ctx, state)
	return state, nil
}

// OpenPoint returns the state that a commit of a history has.
func (x *Indexer) OpenPoint(ctx context.Context, point timeline.Point) (*State, error) {
	state := x.emptyState(describe(point))
	if point.Key != "" {
		snap, err := x.git.snapshot(ctx, point)
		if err != nil {
			return nil, err
		}
		state = x.newState(snap, describe(point))
	}
	state.Today = point.Time
	return state, nil
}

// compareWithPresent finds how the store has moved on from HEAD's state. It
// returns the present, or nil if that cannot be had.
func (x *Indexer) compareWithPresent(ctx context.Context, head *State) *State {
	present, err := x.presentSource().present(ctx)
	if err != nil {
		if !errors.Is(err, store.ErrNoExport) {
			head.Warn("cannot count uncommitted beads: %v", err)
		}
		return nil
	}
	head.Uncommitted = Compare(head, present)
	head.About.Uncommitted = len(head.Uncommitted)
	return present
}

// addMemories gives a committed state the memories in bd's database, which no commit has.
func (x *Indexer) addMemories(head, present *State) {
	memories := present.Snapshot.Memories()
	if present.About.Source != answer.FromDatabase || memories.IsEmpty() {
		return
	}
	var replaced []snapshot.Doc
	for doc := range memories.All() {
		replaced = append(replaced, head.Snapshot.Versions(present.Snapshot.ID(doc))...)
	}
	kept := head.Snapshot.Docs().Without(snapshot.DocsOf(replaced...))
	head.Snapshot = x.Index.Compose(snapshot.Union(kept, memories), nil)
}

// Compare lists, by id, the beads that really differ between two states. The
// memories in bd's database, which an export leaves out, are no difference.
func Compare(from, to *State) []snapshot.Difference {
	eitherIsDatabase := from.About.Source == answer.FromDatabase || to.About.Source == answer.FromDatabase
	return slices.DeleteFunc(snapshot.Compare(from.Snapshot, to.Snapshot), func(d snapshot.Difference) bool {
		return eitherIsDatabase && strings.HasPrefix(d.ID, bead.MemoryPrefix)
	})
}
