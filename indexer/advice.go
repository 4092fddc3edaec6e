package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/plain"
)

// isMissing reports whether err is about something that this clone has not fetched.
func isMissing(err error) bool {
	_, missing := errors.AsType[*gitrepo.MissingError](err)
	return missing
}

// fetchCommand brings the database that a project pushes to its git remote.
const fetchCommand = "git fetch origin " + doltRef + ":" + doltRef

// howToFetch says how a clone of a Dolt project gets its beads. We never fetch.
func (x *Indexer) howToFetch(ctx context.Context) string {
	switch remote := x.Store.SyncRemote(); {
	case x.git != nil && x.git.repo.HasRef(ctx, doltRef):
		return "`" + strings.Replace(fetchCommand, " refs/", " +refs/", 1) + "` brings any that were pushed since"
	case x.git != nil && x.git.repo.HasRef(ctx, "origin/__dolt_remote_info__"): // which bd pushes along with the database
		return "`" + fetchCommand + "` brings them"
	case remote != "" && !strings.Contains(remote, "git"):
		return "`bd bootstrap` brings them from the project's Dolt remote"
	case x.git != nil && x.git.hasOrigin(ctx):
		return "if it pushes them with git, `" + fetchCommand + "` brings them; if not, whoever has the database can commit a new `bd export`"
	}
	return "whoever has the database can commit a new `bd export`"
}

func (g *gitExports) hasOrigin(ctx context.Context) bool {
	return slices.ContainsFunc([]string{"origin/HEAD", "origin/main", "origin/master"}, func(ref string) bool { return g.repo.HasRef(ctx, ref) })
}

// whereElse says where the beads of a store that has none on disk may be.
func (x *Indexer) whereElse(ctx context.Context) string {
	if why := x.choose(ctx).whyNoDolt; why != nil {
		return why.Error()
	}
	var places []string
	if x.git != nil {
		if place := x.git.otherCommits(ctx); place != "" {
			places = append(places, place)
		}
	}
	if x.Store.UsesDolt() {
		places = append(places, "the project keeps its beads in Dolt: "+x.howToFetch(ctx))
	}
	if places == nil {
		return "`bd init` makes one"
	}
	return strings.Join(places, "; ")
}

// otherCommits says which commits have an export, when HEAD has none, or is "".
func (g *gitExports) otherCommits(ctx context.Context) string {
	if branch := g.syncBranch(ctx); branch != "" {
		return "its beads are on the sync branch: try --at " + branch
	}
	head, err := g.repo.Head(ctx)
	if err != nil {
		return ""
	}
	if c, ok := g.Store.NearestExport(ctx, head); ok {
		return fmt.Sprintf("the last commit with an export is %s: try --at %[1]s or --at all", c.ID.Short())
	}
	return ""
}

// syncBranch returns, as a word for a shell, the branch that an older bd commits
// the export to. It is "" unless this clone has an export there.
func (g *gitExports) syncBranch(ctx context.Context) string {
	branch := cmp.Or(g.Store.SyncBranch(), "beads-sync")
	if _, err := g.resolveExport(ctx, branch); err != nil {
		return ""
	}
	return plain.ShellWord(branch)
}

// HasHistory reports whether the store has commits that can be asked about.
func (x *Indexer) HasHistory(ctx context.Context) bool {
	return x.git != nil || x.choose(ctx).dolt != nil
}

// explainNoExport adds the next step to err, which says that a commit has no export.
func (g *gitExports) explainNoExport(ctx context.Context, commit string, err error) error {
	if c, ok := g.Store.NearestExport(ctx, gitrepo.ID(commit)); ok {
		return fmt.Errorf("%w; the nearest commit with one is %s (%s)", err, c.ID.Short(), day(c.Time))
	}
	if g.repo.Shallow() {
		return fmt.Errorf("%w, and older commits are not here: %w", err, &gitrepo.MissingError{Shallow: true})
	}
	return fmt.Errorf("%w or near it; %s", err, g.whereHistoryIs(ctx))
}

// errNoHistory says that no commit has a bead, and why that may be.
func (x *Indexer) errNoHistory(ctx context.Context, warnings []string) error {
	if c := x.choose(ctx); c.whyNoDolt != nil {
		return c.errNoDolt()
	}
	if len(warnings) > 0 {
		return fmt.Errorf("no commit of this history has an export with beads; %s", warnings[0])
	}
	return fmt.Errorf("no commit of this history has an export with beads; %s", x.git.whereHistoryIs(ctx))
}

// whereHistoryIs says how to get a history, when no commit near has an export.
func (g *gitExports) whereHistoryIs(ctx context.Context) string {
	if branch := g.syncBranch(ctx); branch != "" {
		return "the beads are on the sync branch: try --at " + branch
	}
	if g.Store.UsesDolt() {
		return "the project keeps its beads in Dolt: " + g.howToFetch(ctx)
	}
	return "the history starts when the export is first committed"
}
