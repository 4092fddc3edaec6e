package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bd-explore/indexer/setback"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

// Targets says which stores a request is about. One that is named twice, or by two paths, counts once.
type Targets struct {
	// Stores holds paths, as in a Target. With none, one is looked for.
	Stores []string
	// Everywhere adds the stores that those name. What these name in turn is not
	// added: a setting in someone else's repository does not widen a question.
	Everywhere bool
	// Detours and Projects add stores for the sake of an id. Projects adds, where
	// bd lists another store's beads for a project, the project's own.
	Detours  []store.Link
	Projects bool

	Rebuild  bool
	Progress func(done, total int64)
}

// Several reports whether the request asks for more than one store, however many there turn out to be.
func (t Targets) Several() bool { return len(t.Stores) > 1 || t.Everywhere }

// WithAll finds the stores and calls open with the indexer of each, several at a
// time. It then calls f with what came of those that could be read, in order, and
// a warning for each of the others. It is an error if none could.
func WithAll[T any](p *Pool, t Targets, open func(*Indexer) (T, error), f func(opened []T, warnings []string) error) error {
	return p.Serve(context.Background(), Options{Rebuild: t.Rebuild, Progress: t.Progress}, func(s *Session) error {
		g := &gathering{session: s}
		g.gather(t)
		results := make([]T, len(g.stores))
		var opened []T
		for i, err := range s.Each(g.stores, func(i int) (err error) {
			results[i], err = open(g.members[i])
			return err
		}) {
			if err == nil {
				opened = append(opened, results[i])
			} else {
				g.failures = append(g.failures, failure{g.members[i].Label, err})
			}
		}
		if opened == nil {
			return g.failures.asError()
		}
		return f(opened, g.failures.warnings())
	})
}

// Visit calls f with the indexer of a store that x's names, unless that is x's own.
func (x *Indexer) Visit(link store.Link, f func(*Indexer) error) error {
	st, err := x.session.Follow(link)
	if err != nil || st == x.s {
		return err
	}
	return f(newIndexer(x.session, st))
}

// Indexer is a Store as package query has known it.
type Indexer struct {
	s       *Store
	session *Session
	Store   *store.Store
	Index   *snapshot.Index
	Now     time.Time
	Label   string
	Detour  bool
}

// The values of --at that are neither a revision nor a date.
const (
	AtNow = "now"
	AtAll = "all"
)

func newIndexer(session *Session, s *Store) *Indexer {
	return &Indexer{s: s, session: session, Store: s.found, Index: s.cache.Index, Now: s.now}
}

func (x *Indexer) Name() string                                  { return x.s.Name() }
func (x *Indexer) Behind() []string                              { return x.s.Behind() }
func (x *Indexer) Code() (*Code, error)                          { return x.s.Code() }
func (x *Indexer) CodeOfHistory() *Code                          { code, _ := x.s.Code(); return code }
func (x *Indexer) Describe(p timeline.Point) answer.Snapshot     { return x.s.Describe(p) }
func (x *Indexer) Committed(ctx context.Context) (*State, error) { return x.s.Open(ctx, Committed) }
func (x *Indexer) Latest(ctx context.Context) (*State, error)    { return x.s.Open(ctx, Latest) }
func (x *Indexer) Present(ctx context.Context) (*State, error)   { return x.s.Open(ctx, Now) }
func (x *Indexer) Open(ctx context.Context, at string) (*State, error) {
	return x.s.Open(ctx, ParseAt(at, Now))
}
func (x *Indexer) OpenPoint(ctx context.Context, p timeline.Point) (*State, error) {
	return x.s.Open(ctx, PointAt(p))
}
func (x *Indexer) History(ctx context.Context, at string) (*History, error) {
	return x.s.History(ctx, ParseAt(at, Committed))
}
func (x *Indexer) Acts(ctx context.Context, id string) []timeline.Act {
	return x.s.sources.Acts(ctx, id)
}
func (x *Indexer) HasHistory(context.Context) bool { return x.s.sources.HasHistory() }
func (x *Indexer) Names(_ context.Context, p timeline.Point) bool {
	return x.s.sources.Revision(p) != ""
}
func (x *Indexer) Setbacks(ctx context.Context, _ string, state *State) (*setback.Report, error) {
	return x.s.Setbacks(ctx, state)
}

func (x *Indexer) DefaultAt(ctx context.Context) (string, error) {
	x.s.choose(ctx)
	head, err := x.s.sources.Committed(ctx)
	if head == nil {
		return AtNow, err
	}
	return "HEAD", nil
}

func (x *Indexer) OpenOrEmpty(ctx context.Context, at string) (*State, error) {
	state, err := x.Open(ctx, at)
	if !errors.Is(err, ErrBeforeBeads) {
		return state, err
	}
	state = x.s.Empty()
	state.Warn("every bead counts as added: " + err.Error())
	return state, nil
}

func (x *Indexer) Past(ctx context.Context) (*Past, error) {
	state, err := x.s.Open(ctx, All)
	if err != nil {
		return nil, err
	}
	return state.Past, nil
}

func (x *Indexer) KnownPast(ctx context.Context) *Past {
	if state := x.s.KnownPast(ctx); state != nil {
		return state.Past
	}
	return nil
}

// gathering collects the stores of a request.
type gathering struct {
	session  *Session
	stores   []*Store
	members  []*Indexer
	failures failures
}

func (g *gathering) gather(t Targets) {
	paths := t.Stores
	if len(paths) == 0 {
		paths = []string{""}
	}
	var found []*Store
	for _, path := range paths {
		st, err := g.session.Find(path)
		if err != nil {
			g.failures = append(g.failures, failure{path, err})
			continue
		}
		found = append(found, st)
		g.add(st, t.Several(), false)
	}
	for _, st := range found {
		if t.Everywhere || t.Projects {
			project, _ := g.session.Project(st)
			g.add(project, true, !t.Everywhere)
		}
		if t.Everywhere {
			g.follow(st.Settings().Reach(), false)
		}
	}
	g.follow(t.Detours, true)
}

func (g *gathering) follow(links []store.Link, detour bool) {
	for _, link := range links {
		st, err := g.session.Follow(link)
		if err != nil {
			g.failures = append(g.failures, failure{err: err})
			continue
		}
		g.add(st, true, detour)
	}
}

func (g *gathering) add(st *Store, labelled, detour bool) {
	if slices.Contains(g.stores, st) {
		return
	}
	x := newIndexer(g.session, st)
	x.Detour = detour
	if labelled {
		x.Label = st.Name()
	}
	g.stores = append(g.stores, st)
	g.members = append(g.members, x)
}

// failure is why a store cannot be read. store is its name, unless that goes without saying.
type failure struct {
	store string
	err   error
}

type failures []failure

func (f failure) named() error {
	if f.store == "" {
		return f.err
	}
	return fmt.Errorf("%s: %w", f.store, f.err)
}

func (list failures) warnings() (warnings []string) {
	for _, f := range list {
		warning := "a store is left out: " + f.named().Error()
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// asError says why no store can be read. A cause that they share is the request's, and is told once.
func (list failures) asError() error {
	first := list[0].err
	if !slices.ContainsFunc(list, func(f failure) bool { return f.err.Error() != first.Error() }) {
		return first
	}
	var errs []error
	for _, f := range list {
		if errors.Is(f.err, context.Canceled) {
			return f.err
		}
		errs = append(errs, f.named())
	}
	return fmt.Errorf("none of the stores can be read:\n%w", errors.Join(errs...))
}
