package health

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/internal/plain"
)

// howToFetch says how a clone of a Dolt project gets its beads. We never fetch.
func (c *Checker) howToFetch(ctx context.Context) string {
	const refspec = source.DoltRef + ":" + source.DoltRef
	repo := c.store.Repo
	has := func(ref string) bool { return repo != nil && repo.HasRef(ctx, ref) }
	fetch := func(refspec string) string { return repo.Advise("fetch", "origin", refspec) }
	switch remote := c.store.SyncRemote(); {
	case has(source.DoltRef):
		return fetch("+"+refspec) + " brings any that were pushed since"
	case has("origin/__dolt_remote_info__"): // which bd pushes along with the database
		return fetch(refspec) + " brings them"
	case remote != "" && !strings.Contains(remote, "git"):
		return "`" + c.bootstrapLine() + "` brings them from the project's Dolt remote"
	case has("origin/HEAD") || has("origin/main") || has("origin/master"):
		return "if it pushes them with git, " + fetch(refspec) + " brings them; if not, whoever has the database can commit a new `bd export`"
	}
	return "whoever has the database can commit a new `bd export`"
}

// ExplainNoBeads adds to err, which says that the store has no export on disk, where its beads may be.
func (c *Checker) ExplainNoBeads(ctx context.Context, err error) error {
	return fmt.Errorf("%w, and no database; %s", err, c.whereElse(ctx))
}

func (c *Checker) whereElse(ctx context.Context) string {
	if why := c.sources.WhyNoDolt; why != nil {
		return why.Error()
	}
	var places []string
	if place := c.otherCommits(ctx); place != "" {
		places = append(places, place)
	}
	if c.store.UsesDolt() {
		places = append(places, "the project keeps its beads in Dolt: "+c.howToFetch(ctx))
	}
	if places == nil {
		return "`bd init` makes one"
	}
	return strings.Join(places, "; ")
}

// otherCommits says which commits have an export, when HEAD has none, or is "".
func (c *Checker) otherCommits(ctx context.Context) string {
	if branch := c.syncBranch(ctx); branch != "" {
		return "its beads are on the sync branch: try --at " + branch
	}
	head, err := c.sources.Git.Tip(ctx)
	if err != nil {
		return ""
	}
	if near, ok := c.sources.Git.NearestExport(ctx, head); ok {
		return fmt.Sprintf("the last commit with an export is %s: try --at %[1]s or --at all", near.Short())
	}
	return ""
}

// syncBranch returns, as a word for a shell, the branch that an older bd commits
// the export to. It is "" unless this clone has an export there.
func (c *Checker) syncBranch(ctx context.Context) string {
	branch := cmp.Or(c.store.SyncBranch(), "beads-sync")
	if _, err := c.sources.Git.Resolve(ctx, branch); err != nil {
		return ""
	}
	return plain.ShellWord(branch)
}

// ExplainNoExport adds the next step to err, which says that a commit has no export.
func (c *Checker) ExplainNoExport(ctx context.Context, commit string, err error) error {
	if near, ok := c.sources.Git.NearestExport(ctx, commit); ok {
		return fmt.Errorf("%w; the nearest commit with one is %s (%s)", err, near.Short(), day(near.Time))
	}
	if c.store.Repo.Shallow() {
		return fmt.Errorf("%w, and older commits are not here: %w", err, c.store.Repo.ErrShallow())
	}
	return fmt.Errorf("%w or near it; %s", err, c.whereHistoryIs(ctx))
}

// CheckHistory says, if no commit has a bead, why that may be. docs are the history's
// versions, and warnings what it lacks.
func (c *Checker) CheckHistory(ctx context.Context, docs snapshot.Docs, warnings []string) error {
	if !docs.IsEmpty() || c.sources.Dolt != nil {
		return nil
	}
	if c.sources.WhyNoDolt != nil {
		return c.sources.ErrNoDolt()
	}
	if len(warnings) == 0 {
		warnings = []string{c.whereHistoryIs(ctx)}
	}
	return fmt.Errorf("no commit of this history has an export with beads; %s", warnings[0])
}

// whereHistoryIs says how to get a history, when no commit near has an export.
func (c *Checker) whereHistoryIs(ctx context.Context) string {
	if branch := c.syncBranch(ctx); branch != "" {
		return "the beads are on the sync branch: try --at " + branch
	}
	if c.store.UsesDolt() {
		return "the project keeps its beads in Dolt: " + c.howToFetch(ctx)
	}
	return "the history starts when the export is first committed"
}
