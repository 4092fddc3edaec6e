package indexer

import (
	"context"
	"errors"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// ErrBeforeBeads is what the error of Open is, for a time before the first bead or commit.
var ErrBeforeBeads = errors.New("the store had no beads yet")

// beforeBeads makes an error ErrBeforeBeads, and keeps its words.
type beforeBeads struct{ error }

func (e beforeBeads) Unwrap() []error { return []error{e.error, ErrBeforeBeads} }

// Open returns the state that at means.
func (s *Store) Open(ctx context.Context, at At) (*State, error) {
	s.choose(ctx)
	switch at.kind {
	case atCommitted:
		return s.openCommitted(ctx)
	case atLatest, atNow:
		return s.openPresent(ctx, at)
	case atAll:
		return openPast(ctx, s)
	case atPoint:
		return s.openPoint(ctx, at, at.point)
	default:
		return s.openRevision(ctx, at)
	}
}

// Empty returns a state that has no beads and names no point.
func (s *Store) Empty() *State {
	return newState(Latest, source.Beads{Snapshot: s.Compose(snapshot.Docs{})}, s.now)
}

// openPresent returns the store as it is. at says what it was asked for as.
func (s *Store) openPresent(ctx context.Context, at At) (*State, error) {
	present, err := s.sources.Present(ctx)
	if errors.Is(err, store.ErrNoExport) {
		err = s.health.ExplainNoBeads(ctx, err)
	}
	if err != nil {
		return nil, err
	}
	if s.lag == nil {
		s.lag = s.health.Lag(ctx, present)
		s.lag.Warnings = append(s.lag.Warnings, s.Settings().Warnings()...)
	}
	if head, ok := s.sources.EditedFrom(ctx, present.About); ok && at == Latest && head.Key == present.About.Digest {
		present.About = s.Describe(head)
		present.About.Digest = head.Key
	}
	state := newState(at, present, s.now)
	state.Warn(s.Behind()...)
	state.About.Written = s.lag.Written
	state.unimported = s.lag.Unimported
	if unused := s.sources.Unused; unused != nil {
		state.Snapshot = withMemories(s, state.Snapshot, unused.Snapshot)
	}
	return state, nil
}

func (s *Store) openCommitted(ctx context.Context) (*State, error) {
	committed, err := s.sources.Committed(ctx)
	if err != nil {
		return nil, err
	}
	if committed == nil {
		return s.openPresent(ctx, Committed)
	}
	head := newState(Committed, *committed, s.now)
	present := s.compareWithPresent(ctx, head)
	if present == nil {
		return head, nil
	}
	head.Warn(s.Behind()...)
	if len(head.Uncommitted) > 0 {
		head.Present = present
	}
	if !present.beads().IsExport() || s.sources.Unused != nil {
		head.Snapshot = withMemories(s, head.Snapshot, present.Snapshot)
	}
	return head, nil
}

// openRevision returns the state of a commit that was asked for. HEAD is compared with the present.
func (s *Store) openRevision(ctx context.Context, at At) (*State, error) {
	moment, err := s.sources.Resolve(ctx, at.text)
	if errors.Is(err, store.ErrNoExport) {
		err = s.health.ExplainNoExport(ctx, moment.ID, err)
	}
	if (errors.Is(err, store.ErrNoExport) || errors.Is(err, source.ErrTooEarly)) && !gitrepo.IsMissing(err) {
		err = beforeBeads{err}
	}
	if err != nil {
		return nil, err
	}
	state, err := s.openMoment(ctx, at, moment)
	if err != nil {
		return nil, err
	}
	if s.sources.IsHead(ctx, moment.Point) {
		s.compareWithPresent(ctx, state)
	}
	state.Warn(s.health.OfCommit()...)
	return state, nil
}

func (s *Store) openPoint(ctx context.Context, at At, point timeline.Point) (*State, error) {
	return s.openMoment(ctx, at, source.Moment{Point: point})
}

func (s *Store) openMoment(ctx context.Context, at At, moment source.Moment) (*State, error) {
	beads, err := s.sources.OpenMoment(ctx, moment)
	if err != nil {
		return nil, err
	}
	return newState(at, beads, beads.About.Date.In(s.now.Location())), nil
}

// compareWithPresent finds how the store has moved on from HEAD's state. It
// returns the present, or nil if that cannot be had.
func (s *Store) compareWithPresent(ctx context.Context, head *State) *State {
	present, err := s.openPresent(ctx, Committed)
	if err != nil {
		head.Warn("cannot count uncommitted beads: " + err.Error())
		return nil
	}
	head.Uncommitted = Compare(head, present)
	head.About.Uncommitted = len(head.Uncommitted)
	head.About.Written = present.About.Written
	head.Warn(s.lag.Warnings...)
	return present
}

// withMemories returns an export with the memories of a database in place of its own.
func withMemories(s *Store, export, database *snapshot.Snapshot) *snapshot.Snapshot {
	memories := database.Memories()
	if memories.IsEmpty() {
		return export
	}
	var replaced []snapshot.Doc
	for doc := range memories.All() {
		replaced = append(replaced, export.Versions(database.ID(doc))...)
	}
	return s.Compose(snapshot.Union(export.Docs().Without(snapshot.DocsOf(replaced...)), memories))
}
