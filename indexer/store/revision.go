package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/when"
)

// ResolveCommit returns the commit that a revision or a date names. A ref's
// name wins over a date, and a date over the start of a hash. A branch that was
// fetched from origin need not have been checked out.
func (s *Store) ResolveCommit(ctx context.Context, text string, now time.Time) (gitrepo.ID, error) {
	if s.Repo == nil {
		return "", s.errNoHistory()
	}
	if span, ok := when.Parse(text, now); ok && !s.Repo.HasRef(ctx, text) {
		return s.commitAsOf(ctx, span.End)
	}
	id, err := s.Repo.Resolve(ctx, text)
	if !errors.Is(err, gitrepo.ErrUnknownRevision) {
		return id, err
	}
	switch name := startOf(text); {
	case name == "HEAD":
		if _, err := s.Repo.Head(ctx); err != nil {
			return "", err
		}
	case name != "" && !s.Repo.HasRef(ctx, name):
		if id, err := s.Repo.Resolve(ctx, "origin/"+text); err == nil {
			return id, nil
		}
	}
	if _, missing := errors.AsType[*gitrepo.MissingError](err); missing {
		return "", err
	}
	if s.Repo.Shallow() {
		return "", fmt.Errorf("%w; this clone is shallow, so it may not have been fetched", err)
	}
	return "", fmt.Errorf("%w; give a commit, a branch, a tag, or a date such as 2026-01-14 or 3d", err)
}

// TimeOf returns the end of the date that text names, or the time of its commit.
func (s *Store) TimeOf(ctx context.Context, text string, now time.Time) (time.Time, error) {
	if span, ok := when.Parse(text, now); ok && (s.Repo == nil || !s.Repo.HasRef(ctx, text)) {
		return span.End, nil
	}
	id, err := s.ResolveCommit(ctx, text, now)
	if err != nil {
		return time.Time{}, err
	}
	commit, err := s.Repo.Commit(ctx, id)
	return commit.Time, err
}

// startOf returns the name that a revision starts from: main, in main@{1}~2.
func startOf(rev string) string {
	if strings.HasPrefix(rev, "@") {
		return "HEAD"
	}
	if i := strings.IndexAny(rev, "~^@:"); i >= 0 {
		return rev[:i]
	}
	return rev
}

// commitAsOf returns the last commit on HEAD's first-parent line that is dated at or before t.
func (s *Store) commitAsOf(ctx context.Context, t time.Time) (gitrepo.ID, error) {
	id, err := s.Repo.Head(ctx)
	if err != nil {
		return "", err
	}
	for {
		switch c, err := s.Repo.Commit(ctx, id); {
		case err != nil:
			return "", err
		case !c.Time.After(t):
			return id, nil
		case c.Cut:
			return "", fmt.Errorf("no commit as old as %s: %w", t.Format(time.DateTime), &gitrepo.MissingError{Shallow: true})
		case len(c.Parents) == 0:
			return "", fmt.Errorf("%w as %s; the history begins at %s (%s)", ErrTooEarly,
				t.Format(time.DateTime), c.Time.In(t.Location()).Format(time.DateTime), id.Short())
		default:
			id = c.Parents[0]
		}
	}
}

// NearestExport returns the commit with an export that is the fewest steps from
// the given one, among its ancestors and its descendants towards HEAD. Of two
// equally near it prefers the ancestor.
func (s *Store) NearestExport(ctx context.Context, commit gitrepo.ID) (gitrepo.Commit, bool) {
	if s.Repo == nil {
		return gitrepo.Commit{}, false
	}
	commits, err := s.Repo.Log(ctx, commit, nil)
	if err != nil {
		return gitrepo.Commit{}, false
	}
	if head, err := s.Repo.Head(ctx); err == nil {
		later, _ := s.Repo.Log(ctx, head, []gitrepo.ID{commit}) // the ancestors are still worth a look
		commits = append(commits, later...)
	}

	// Parents precede children, so one pass in each direction finds every distance.
	steps := map[gitrepo.ID]int{commit: 0}
	reach := func(to, from gitrepo.ID) {
		if n, ok := steps[from]; ok && (steps[to] == 0 || n+1 < steps[to]) {
			steps[to] = n + 1
		}
	}
	for _, c := range commits {
		for _, parent := range c.Parents {
			reach(c.ID, parent)
		}
	}
	own := slices.IndexFunc(commits, func(c gitrepo.Commit) bool { return c.ID == commit })
	for _, c := range slices.Backward(commits[:own+1]) {
		for _, parent := range c.Parents {
			reach(parent, c.ID)
		}
	}
	commits = slices.DeleteFunc(commits, func(c gitrepo.Commit) bool { return steps[c.ID] == 0 })
	slices.SortStableFunc(commits, func(a, b gitrepo.Commit) int { return steps[a.ID] - steps[b.ID] })

	const batch = 1000
	for nearest := range slices.Chunk(commits, batch) {
		exports, err := s.ExportsAt(ctx, nearest)
		if err != nil {
			break
		}
		if i := slices.IndexFunc(exports, func(e Export) bool { return e.Blob != "" }); i >= 0 {
			return nearest[i], true
		}
	}
	return gitrepo.Commit{}, false
}
