package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"bd-explore/indexer/store"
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

// member is one of the stores of a request.
type member struct {
	*store.Store
	// label and detour are as in an Indexer.
	label  string
	detour bool
}

// WithAll finds the stores and calls open with the indexer of each, several at a
// time. It then calls f with what came of those that could be read, in order, and
// a warning for each of the others. It is an error if none could. All of it
// happens again if an index turns out to be damaged.
func WithAll[T any](p *Pool, targets Targets, open func(*Indexer) (T, error), f func(opened []T, warnings []string) error) error {
	g := &gathering{pool: p}
	defer g.close()
	g.gather(targets)
	if len(g.members) == 0 {
		return g.failures.asError()
	}

	helpers, done := p.startWork(len(g.members) - 1)
	defer done()
	results := make([]T, len(g.members))
	openOne := func(i int, x *Indexer) (err error) {
		results[i], err = open(x)
		return err
	}
	work := job{members: g.members, helpers: helpers, rebuild: targets.Rebuild, progress: targets.Progress}
	return p.serve(work, openOne, func(errs []error) error {
		var opened []T
		failed := slices.Clone(g.failures)
		for i, err := range errs {
			if err == nil {
				opened = append(opened, results[i])
			} else {
				failed = append(failed, failure{g.members[i].label, err})
			}
		}
		if opened == nil {
			return failed.asError()
		}
		return f(opened, failed.warnings())
	})
}

// Visit calls f with the indexer of a store that x's names, unless that is x's own.
// Nothing of that store's index is valid once f has returned, and f must not use x's.
func (x *Indexer) Visit(link store.Link, f func(*Indexer) error) error {
	st, err := link.Open()
	if err != nil {
		return brokenLink(link, err)
	}
	defer st.Close()
	if st.CacheKey() == x.Store.CacheKey() {
		return nil
	}
	// It is part of x's request, so it does not wait for room to work.
	return x.pool.serveOne(job{members: []member{{Store: st}}, progress: x.progress}, f)
}

// gathering collects the stores of a request.
type gathering struct {
	pool     *Pool
	members  []member
	failures failures
	// keys holds the CacheKeys of the members, and found the stores that are to be closed.
	keys  []string
	found []*store.Store
}

func (g *gathering) gather(t Targets) {
	paths := t.Stores
	if len(paths) == 0 {
		paths = []string{""}
	}
	var projects []*store.Store
	for _, path := range paths {
		listed, err := g.find(path)
		if err != nil {
			g.failures = append(g.failures, failure{path, err})
			continue
		}
		projects = append(projects, cmp.Or(listed.Project, listed))
		g.add(listed, t.Several(), false)
	}
	for _, project := range projects {
		if t.Everywhere || t.Projects {
			g.add(project, true, !t.Everywhere)
		}
		if t.Everywhere {
			g.follow(project.Reach(), false)
		}
	}
	g.follow(t.Detours, true)
}

// find returns the store whose beads bd lists at a path.
func (g *gathering) find(path string) (*store.Store, error) {
	project, err := store.Find(store.Options{Dir: g.pool.Dir, Path: path, Env: g.pool.Env})
	if err != nil {
		return nil, err
	}
	g.found = append(g.found, project)
	return g.pool.listed(project)
}

func (g *gathering) follow(links []store.Link, detour bool) {
	for _, link := range links {
		st, err := link.Open()
		if err != nil {
			g.failures = append(g.failures, failure{err: brokenLink(link, err)})
			continue
		}
		g.found = append(g.found, st)
		g.add(st, true, detour)
	}
}

func brokenLink(link store.Link, err error) error { return fmt.Errorf("%w (%s)", err, link.Why) }

func (g *gathering) add(st *store.Store, labelled, detour bool) {
	key := st.CacheKey()
	if slices.Contains(g.keys, key) {
		return
	}
	m := member{Store: st, detour: detour}
	if labelled {
		m.label = g.pool.nameOf(st)
	}
	g.keys = append(g.keys, key)
	g.members = append(g.members, m)
}

func (g *gathering) close() {
	for _, st := range g.found {
		_ = st.Close() // only read
	}
}

// nameOf returns the value of --store that names a store: its path from the
// working directory, or its absolute path if that is shorter.
func (c Config) nameOf(st *store.Store) string {
	path := cmp.Or(st.File, st.Dir)
	if st.File == "" && filepath.Base(path) == ".beads" {
		path = st.Root()
	}
	relative, err := filepath.Rel(c.Dir, path)
	switch {
	case err != nil || len(relative) > len(path):
		return path
	case relative[0] == '-' || relative[0] == '~': // which would not be taken for a path
		return "." + string(filepath.Separator) + relative
	}
	return relative
}

// Name returns the value of --store that names x's store.
func (x *Indexer) Name() string { return x.pool.nameOf(x.Store) }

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
