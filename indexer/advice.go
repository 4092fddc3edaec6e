package indexer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bd-explore/internal/gitrepo"
)

const exportAdvice = "`bd config set export.auto true` and `bd config set export.git-add true` commit one from now on, which publishes the issues with the code"

// isMissing reports whether err is about something that this clone has not fetched.
func isMissing(err error) bool {
	_, missing := errors.AsType[*gitrepo.MissingError](err)
	return missing
}

// whereElse says where the beads of a store that has none on disk may be.
func (x *Indexer) whereElse(ctx context.Context) string {
	const initialise = "in a new clone, run `bd bootstrap`; otherwise `bd init`"
	if x.git == nil {
		return initialise
	}
	if branch := x.Store.SyncBranch(); branch != "" {
		return "its beads may be on the sync branch: try --at " + branch
	}
	head, err := x.git.repo.Head(ctx)
	if err != nil {
		return initialise
	}
	if c, ok := x.Store.NearestExport(ctx, head); ok {
		return fmt.Sprintf("the last commit with an export is %s: try --at %[1]s or --at all", c.ID.Short())
	}
	return initialise
}

// WhereDeleted says where a bead that the store does not have may be, or is "".
func (x *Indexer) WhereDeleted() string {
	switch {
	case x.git == nil:
		return ""
	case x.git.repo.Shallow():
		return "it may be in the history that this shallow clone is missing"
	}
	return "if it was deleted, `history` and --at all will find it"
}

// explainNoExport adds the next step to err, which says that a commit has no export.
func (g *gitExports) explainNoExport(ctx context.Context, id gitrepo.ID, err error) error {
	if c, ok := g.Store.NearestExport(ctx, id); ok {
		return fmt.Errorf("%w; the nearest commit with one is %s (%s)", err, c.ID.Short(), c.Time.Format(time.DateOnly))
	}
	if g.repo.Shallow() {
		return fmt.Errorf("%w, and older commits are not here: %w", err, &gitrepo.MissingError{Shallow: true})
	}
	return fmt.Errorf("%w or near it; %s", err, exportAdvice)
}

// errNoHistory says that no commit has a bead, and why that may be.
func (x *Indexer) errNoHistory(warnings []string) error {
	advice := exportAdvice
	if len(warnings) > 0 {
		advice = warnings[0]
	} else if branch := x.Store.SyncBranch(); branch != "" {
		advice = "the beads may be on the sync branch: try --at " + branch
	}
	return fmt.Errorf("no commit of this history has an export with beads; %s", advice)
}
