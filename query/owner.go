package query

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/store"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/syntax"
)

// This file finds the store that has the bead which an id names. Like bd, it
// looks first in the stores that were asked, and then where routes.jsonl sends the
// id's prefix. In a fork it also looks among the project's own beads. The routes
// of a store that an id has led to are not followed, so a loop of them ends.

// named is a bead that a request names.
type named struct {
	*view
	id string
}

// askAbout is askAll for a command that is about one bead, and reads one store.
func askAbout[A answer.Answer](ctx context.Context, s *Service, scope Scope, text string, otherwise unnamed, f func(v *view, id string) (A, error)) (A, error) {
	return askAll(ctx, s, scope, otherwise, func(g *group) (a A, err error) {
		found, err := g.resolve(text)
		if err != nil {
			return a, err
		}
		g.keepOnly(found[0].view)
		return f(found[0].view, found[0].id)
	})
}

// resolve returns the bead that text names or, if several stores have its id, one
// for each. The error may be a detour.
func (g *group) resolve(text string) ([]named, error) {
	if err := g.follow(text); err != nil {
		return nil, err
	}
	return resolveAmong(g.views, text)
}

// follow returns a detour if text may name a bead of a store that the group lacks.
func (g *group) follow(text string) error {
	text = strings.TrimSpace(text)
	if slices.ContainsFunc(g.views, func(v *view) bool { return v.hasID(text) }) {
		return nil
	}
	for _, v := range g.views {
		if err := detourFor(v.x, g.targets, text); err != nil {
			return err
		}
	}
	return nil
}

// followFilters is follow for the ids in filters. To exclude a bead's kin adds no store.
func (g *group) followFilters(filters []syntax.Filter) error {
	for _, f := range filters {
		if f.Negated || !declarationOf(f).takesID {
			continue
		}
		for _, value := range f.Values {
			if err := g.follow(value); err != nil {
				return err
			}
		}
	}
	return nil
}

// detourFor returns a detour to where x's store would look for an id that it lacks, unless targets has been there.
func detourFor(x *indexer.Indexer, targets indexer.Targets, id string) error {
	if x.Detour || targets.Everywhere {
		return nil
	}
	link, isRouted := projectOf(x).Route(id)
	switch {
	case isRouted && !slices.ContainsFunc(targets.Detours, func(taken store.Link) bool { return taken.Dir == link.Dir }):
		targets.Detours = append(slices.Clip(targets.Detours), link)
	case x.Store.Project != nil && !targets.Projects:
		targets.Projects = true
	default:
		return nil
	}
	return &detour{targets}
}

// projectOf returns the store whose settings bd follows for x's beads.
func projectOf(x *indexer.Indexer) *store.Store { return cmp.Or(x.Store.Project, x.Store) }

// hasID reports whether the store has a bead with exactly this id, in the view or since.
func (v *view) hasID(id string) bool {
	_, changed := v.changeSince(id)
	return changed || len(v.snap.Versions(id)) > 0
}

// likeliest returns the views in which text is a whole id, else those in which it
// is a short form, else all. It spares the others a search of their histories.
func likeliest(views []*view, text string) []*view {
	if len(views) == 1 {
		return views
	}
	hasID := func(v *view) bool { return v.hasID(text) }
	hasShortForm := func(v *view) bool {
		id, err := resolveIn(v.snap, text)
		if ambiguous, ok := errors.AsType[*bead.IDError](err); ok && len(ambiguous.Candidates) > 0 {
			id = ambiguous.Candidates[0]
		}
		return isShortForm(id, text)
	}
	for _, has := range []func(*view) bool{hasID, hasShortForm} {
		found := slices.DeleteFunc(slices.Clone(views), func(v *view) bool { return !has(v) })
		if len(found) > 0 {
			return found
		}
	}
	return views
}

// resolveAmong returns what text names in each of the views that it names anything in.
func resolveAmong(views []*view, text string) (found []named, unknown error) {
	text = strings.TrimSpace(text)
	var ids []string
	for _, v := range likeliest(views, text) {
		id, err := v.resolve(text)
		ambiguous, isIDError := errors.AsType[*bead.IDError](err)
		switch {
		case err == nil:
			found = append(found, named{v, id})
			ids = append(ids, id)
		case isUnknownID(err):
			unknown = cmp.Or(unknown, err)
		case isIDError && len(views) > 1:
			ids = append(ids, ambiguous.Candidates...)
		default:
			return nil, err
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	switch {
	case len(ids) == 0:
		return nil, unknown
	case len(ids) > 1:
		return nil, &bead.IDError{Text: text, Candidates: ids}
	}
	return found, nil
}

// resolveValue returns the id that a filter's value names, in whichever store.
func (v *view) resolveValue(text string) (string, error) {
	views := v.peers
	if views == nil {
		views = []*view{v}
	}
	found, err := resolveAmong(views, text)
	if err == nil {
		return found[0].id, nil
	}
	// A negated filter has not added the store that an id is routed to, but beads here may point at it.
	if isUnknownID(err) && v.peers == nil && v.elsewhere(v.ctx, text)[text].ID == text {
		return text, nil
	}
	return "", err
}
