package indexer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bd-explore/indexer/commits"
	"bd-explore/indexer/setback"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

// Store is one store, opened for one request. It serves one goroutine at a time.
type Store struct{ x *Indexer }

// Name returns the value of --store that names the store.
func (s *Store) Name() string { return s.x.Name() }

// Root returns where bd has to run to act on the store.
func (s *Store) Root() string { return s.x.Store.Root() }

// Settings returns the store whose routes and external projects bd follows for
// these beads: in a fork the project's, and otherwise this one.
func (s *Store) Settings() *store.Store { return cmp.Or(s.x.Store.Project, s.x.Store) }

// Now returns when the request came. A date without a zone is in its zone.
func (s *Store) Now() time.Time { return s.x.Now }

// ErrBeforeBeads is what the error of Open is, for a time before the first bead or commit.
var ErrBeforeBeads = errors.New("the store had no beads yet")

// tooEarly makes an error ErrBeforeBeads, and keeps its words.
type tooEarly struct{ error }

func (e tooEarly) Unwrap() []error { return []error{e.error, ErrBeforeBeads} }

// Open returns the state that at means.
func (s *Store) Open(ctx context.Context, at At) (state *State, err error) {
	s.x.choose(ctx)
	switch at.kind {
	case atCommitted:
		state, err = s.x.Committed(ctx)
	case atLatest:
		state, err = s.x.Latest(ctx)
	case atNow:
		state, err = s.x.Present(ctx)
	case atPoint:
		state, err = s.x.OpenPoint(ctx, at.point)
	case atRevision:
		state, err = s.x.Open(ctx, at.text)
		if (errors.Is(err, store.ErrTooEarly) || errors.Is(err, store.ErrNoExport)) && !isMissing(err) {
			err = tooEarly{err}
		}
	case atAll:
		var p *Past
		if p, err = s.x.Past(ctx); err == nil {
			state = withPast(p)
		}
	}
	if err != nil {
		return nil, err
	}
	state.At = at
	state.Today = state.Today.In(s.Now().Location())
	if state.Present != nil {
		state.Present.At = Latest
	}
	return state, nil
}

func withPast(p *Past) *State {
	p.All.At = All
	p.All.Past = p
	p.Latest.At = Latest
	p.Latest.Today = p.All.Today
	return p.All
}

// Empty returns a state that has no beads and names no point.
func (s *Store) Empty() *State { return s.x.emptyState(answer.Snapshot{}) }

// KnownPast is Open(All) if that needs no history to be read, and otherwise nil.
func (s *Store) KnownPast(ctx context.Context) *State {
	if p := s.x.KnownPast(ctx); p != nil {
		return withPast(p)
	}
	return nil
}

// History returns what led to the state that at means, in git and in Dolt.
func (s *Store) History(ctx context.Context, at At) (*History, error) {
	h, err := s.x.History(ctx, at.text)
	if err != nil {
		return nil, err
	}
	h.store = s
	h.All.At = at
	return h, nil
}

// Acts returns what the store's own log says of who changed a bead, oldest first.
func (h *History) Acts(ctx context.Context, id string) []timeline.Act { return h.store.x.Acts(ctx, id) }

// Commits is the code's commits up to the end of a history.
type Commits struct {
	Code *Code
	// Index may go on past the end: see Covers.
	Index *commits.Index
	// until, unless it is zero, is the time of the end.
	until time.Time
}

// Covers reports whether a commit of the index was made by the end of the history.
func (c *Commits) Covers(commit *commits.Commit) bool {
	return c.until.IsZero() || !commit.AuthorTime.After(c.until)
}

// Commits returns the code's commits up to the history's end, or nil if there are none.
func (h *History) Commits(ctx context.Context) (*Commits, error) {
	code, err := h.store.Code()
	if err != nil {
		return nil, nil
	}
	c := &Commits{Code: code}
	if h.store.x.Store.Project != nil {
		// A fork's code is in another repository than its beads, so only time relates them.
		if h.All.At.revision() != "" {
			c.until = h.All.About.Date
		}
		c.Index, err = code.Head(ctx)
		if errors.Is(err, ErrNoCode) {
			return nil, nil
		}
		return c, err
	}
	for _, tip := range slices.Backward(h.Tips()) {
		if last := &h.Timeline.Commits[tip]; last.Origin == timeline.Git {
			c.Index, err = code.Ancestry(ctx, last.ID)
			return c, err
		}
	}
	return nil, nil
}

// Setbacks returns those of the history that leads to a state of this store. If
// the store has no history, the report has none, and a warning that says so.
func (s *Store) Setbacks(ctx context.Context, state *State) (*setback.Report, error) {
	report, err := s.x.Setbacks(ctx, state.At.revision(), state)
	if err != nil && !s.x.HasHistory(ctx) {
		return &setback.Report{Warnings: []string{"undone work cannot be looked for: " + err.Error()}}, nil
	}
	if err != nil {
		return nil, err
	}
	for i := range report.Setbacks {
		if one := &report.Setbacks[i]; s.x.Names(ctx, one.Source) {
			one.SourceAt = one.Source.At()
		}
	}
	return report, nil
}

// Code returns the repository of the store's project, or ErrNoCode.
func (s *Store) Code() (*Code, error) { return s.x.Code() }

// Compose returns a snapshot of any versions of the store's beads. It can read
// every version that the request has met so far.
func (s *Store) Compose(docs snapshot.Docs) *snapshot.Snapshot { return s.x.Index.Compose(docs, nil) }

// Describe names the state that a commit has, without opening it.
func (s *Store) Describe(p timeline.Point) answer.Snapshot { return s.x.Describe(p) }

// Behind says in what ways the present, once it has been opened, is not all that the project has.
func (s *Store) Behind() []string { return s.x.Behind() }
