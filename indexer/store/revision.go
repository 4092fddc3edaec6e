package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/gitrepo"
)

// ResolveRevision returns the commit that a revision names. A branch that was
// fetched from origin need not have been checked out.
func (h History) ResolveRevision(ctx context.Context, text string) (gitrepo.ID, error) {
	if err := h.RequireRepo(); err != nil {
		return "", err
	}
	id, err := h.store.Repo.Resolve(ctx, text)
	if !errors.Is(err, gitrepo.ErrUnknownRevision) {
		return id, err
	}
	switch name := startOf(text); {
	case name == "HEAD":
		if _, err := h.store.Repo.Head(ctx); err != nil {
			return "", err
		}
	case name != "" && !h.store.Repo.HasRef(ctx, name):
		if id, err := h.store.Repo.Resolve(ctx, "origin/"+text); err == nil {
			return id, nil
		}
	}
	if gitrepo.IsMissing(err) {
		return "", err
	}
	if h.store.Repo.Shallow() {
		return "", fmt.Errorf("%w; this clone is shallow, so it may not have been fetched", err)
	}
	return "", fmt.Errorf("%w; give a commit, a branch, a tag, or a date such as 2026-01-14 or 3d", err)
}

// RevisionStamp is gitrepo.Repo.RevisionStamp for ResolveRevision.
func (h History) RevisionStamp(text string) string {
	if h.store.Repo == nil {
		return ""
	}
	return h.store.Repo.RevisionStamp(text) + h.store.Repo.RevisionStamp("origin/"+text)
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

// NearestExport returns the commit that is the fewest steps from the given one and has
// an export that is not empty, among its ancestors and its descendants towards HEAD.
// Of two equally near it prefers the ancestor.
func (h History) NearestExport(ctx context.Context, commit gitrepo.ID) (gitrepo.Commit, bool) {
	if h.store.Repo == nil {
		return gitrepo.Commit{}, false
	}
	commits, err := h.outline(ctx, commit, nil)
	if err != nil {
		return gitrepo.Commit{}, false
	}
	if head, err := h.store.Repo.Head(ctx); err == nil {
		later, _ := h.outline(ctx, head, []gitrepo.ID{commit}) // the ancestors are still worth a look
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
	bySteps := make([][]gitrepo.Commit, len(commits)+1)
	for _, c := range commits {
		bySteps[steps[c.ID]] = append(bySteps[steps[c.ID]], c)
	}

	const batch = 1000
	known := chooser{store: h.store}
	for nearest := range slices.Chunk(slices.Concat(bySteps[1:]...), batch) {
		exports, err := h.ExportsAt(ctx, nearest)
		if err != nil {
			break
		}
		if i := slices.IndexFunc(exports, func(e Export) bool { return e.Blob != "" && !known.isBlank(e.Blob) }); i >= 0 {
			whole, err := h.store.Repo.Commit(ctx, nearest[i].ID)
			return whole, err == nil
		}
	}
	return gitrepo.Commit{}, false
}

// outline is gitrepo.Repo.Log for a caller that needs only trees and parents. Git lists
// those much faster than the commits can be read.
func (h History) outline(ctx context.Context, tip gitrepo.ID, exclude []gitrepo.ID) (commits []gitrepo.Commit, err error) {
	args := []string{"rev-list", "--topo-order", "--reverse", "--format=%T %P", string(tip), "--not"}
	for _, id := range exclude {
		args = append(args, string(id))
	}
	out, err := h.store.Repo.Git(ctx, append(args, "--")...)
	if err != nil {
		return h.store.Repo.Log(ctx, tip, exclude)
	}
	for entry := range strings.SplitSeq(out, "commit ") {
		var ids []gitrepo.ID
		for word := range strings.FieldsSeq(entry) {
			ids = append(ids, gitrepo.ID(word))
		}
		if len(ids) >= 2 {
			commits = append(commits, gitrepo.Commit{ID: ids[0], Tree: ids[1], Parents: ids[2:]})
		}
	}
	return commits, nil
}
