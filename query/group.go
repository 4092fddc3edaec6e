package query

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bd-explore/indexer"
	"bd-explore/query/answer"
	"bd-explore/query/syntax"
)

// group is the views of the stores that one request is about. As a rule there is one.
type group struct {
	views []*view
	// targets is how they were found, and warnings tells of those that cannot be read.
	targets  indexer.Targets
	warnings []string
}

// askAll calls f with the views that scope asks for, and completes its answer. If
// f is about a bead that is only in the present, it is called again with that. If
// it is about one in another store, it is called again with that store added.
func askAll[A answer.Answer](ctx context.Context, s *Service, scope Scope, otherwise unnamed, f func(*group) (A, error)) (a A, err error) {
	openView := func(x *indexer.Indexer) (*view, error) { return open(ctx, x, s.at(scope), otherwise) }
	err = withDetours(s, scope, openView, func(views []*view, targets indexer.Targets, warnings []string) error {
		g := &group{views: asPeers(views), targets: targets, warnings: warnings}
		a, err = f(g)
		if errors.Is(err, errUncommitted) {
			if present := presentOf(views); present != nil {
				g.views = present
				a, err = f(g)
			}
		}
		if err != nil {
			return err
		}
		*a.About() = g.about()
		return nil
	})
	return a, err
}

// detour is the error by which work asks to be done again with more stores.
type detour struct{ indexer.Targets }

func (*detour) Error() string { return "the bead is in another store" }

// withDetours is indexer.WithAll for work that may return a detour.
func withDetours[T any](s *Service, scope Scope, open func(*indexer.Indexer) (T, error), f func([]T, indexer.Targets, []string) error) error {
	targets := scope.targets()
	for {
		err := indexer.WithAll(s.pool, targets, open, func(opened []T, warnings []string) error {
			err := f(opened, targets, warnings)
			if isUnknownID(err) && len(warnings) > 0 {
				return fmt.Errorf("%w; %s", err, warnings[0])
			}
			return err
		})
		wider, ok := errors.AsType[*detour](err)
		if !ok {
			return err
		}
		targets = wider.Targets
		targets.Rebuild = false // that has been done
	}
}

// asPeers lets each of several views know of the others, and returns them.
func asPeers(views []*view) []*view {
	if len(views) > 1 {
		for _, v := range views {
			v.peers = views
		}
	}
	return views
}

// keepOnly makes the answer reflect only some of the views.
func (g *group) keepOnly(views ...*view) {
	g.views = slices.DeleteFunc(slices.Clone(g.views), func(v *view) bool { return !slices.Contains(views, v) })
}

// about returns what an answer from the group says of itself.
func (g *group) about() answer.Meta {
	var parts []storeMeta
	for _, v := range g.views {
		parts = append(parts, storeMeta{v.x, v.about()})
	}
	return joinMeta(parts, g.warnings)
}

// storeMeta is what an answer from one store would say of itself.
type storeMeta struct {
	x *indexer.Indexer
	answer.Meta
}

// joinMeta returns what an answer from some stores says of itself. warnings tells of those that were left out.
func joinMeta(parts []storeMeta, warnings []string) answer.Meta {
	namesStores := slices.ContainsFunc(parts, func(part storeMeta) bool { return part.x.Label != "" })
	joined := answer.Meta{Snapshot: parts[0].Snapshot, Warnings: append([]string{}, warnings...)}
	for _, part := range parts {
		joined.Hints = append(joined.Hints, part.Hints...)
		if !namesStores {
			joined.Warnings = append(joined.Warnings, part.Warnings...)
			continue
		}
		state := *part.Snapshot
		state.Store = part.x.Name()
		joined.Stores = append(joined.Stores, state)
		joined.Snapshot = &joined.Stores[0]
		for _, warning := range part.Warnings {
			joined.Warnings = append(joined.Warnings, state.Store+": "+warning)
		}
	}
	return joined
}

// narrowToLatest makes the views of histories those of their last states, for a command that filters narrow.
func (g *group) narrowToLatest(filters []syntax.Filter) error {
	for _, v := range g.views {
		v.narrowTo(v.latest())
	}
	return g.followFilters(filters)
}

// entry is a pointer to an entry of a list that has an answer.Ref.
type entry[T any] interface {
	*T
	SetStore(string)
}

// label has the entries of a list name the view's store, if the answer is to. It returns the list.
func label[T any, P entry[T]](v *view, list []T) []T {
	for i := range list {
		P(&list[i]).SetStore(v.x.Label)
	}
	return list
}

// commandDir returns where a command about the view's beads has to run, or "" if that goes without saying.
func (v *view) commandDir() string {
	if v.x.Label == "" {
		return ""
	}
	return v.x.Store.Root()
}
