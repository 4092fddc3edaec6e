package blame

import (
	"context"
	"slices"
	"sync"

	"bd-explore/internal/gitrepo"
)

// A route is a history in which git meets only the commits that changed a file, and their parents.
// Each such parent is grafted on the last of those commits that came before it:
//
//	A ── b ── c ── d ── E ── f ── g      A and E changed the file
//	A ──────────── d ── E ─────── g      its route from g
//
// Git compares the same versions as before, so it finds the same, as long as the lines stay in the file.
// The zero route is the whole history.
type route struct {
	// names are those that the file has had.
	names  []string
	grafts map[gitrepo.ID]gitrepo.ID
}

func (r *Reader) routeOf(s Stretch) route {
	// Our grafts would take the place of the user's, and a commit that is unread may have changed anything.
	if r.repo.Ancestry() != "" || len(r.index.Unread()) > 0 {
		return route{}
	}
	rt := route{names: []string{s.Path}, grafts: map[gitrepo.ID]gitrepo.ID{}}
	for _, touch := range r.index.Follow(s.Path) {
		if !slices.Contains(rt.names, touch.Path) {
			rt.names = append(rt.names, touch.Path)
		}
	}
	for from, to := range r.index.Shortcuts(s.Commit.Row, rt.names) {
		rt.grafts[gitrepo.ID(r.index.Commit(from).ID)] = gitrepo.ID(r.index.Commit(to).ID)
	}
	return rt
}

// start runs a command in the background, and returns what waits for its clues. If
// they lead out of the route's file, or it fails, the command is run again on the whole history.
func (r *Reader) start(ctx context.Context, rt route, c command) (wait func() ([]clue, error)) {
	wait = sync.OnceValues(func() ([]clue, error) {
		r.running <- struct{}{}
		defer func() { <-r.running }()
		args := slices.Concat(defaults, c.args)
		out, err := r.repo.GitGrafted(ctx, rt.grafts, args...)
		clues := c.parse(out)
		isAstray := slices.ContainsFunc(clues, func(c clue) bool { return !slices.Contains(rt.names, c.path) })
		if len(rt.grafts) == 0 || err == nil && !isAstray {
			return clues, err
		}
		out, err = r.repo.Git(ctx, args...)
		return c.parse(out), err
	})
	go wait() //nolint:errcheck // The caller gets the same results.
	return wait
}
