package health

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bdcli"
	"bd-explore/internal/plain"
	"bd-explore/internal/shell"
	"bd-explore/query/answer"
)

// An export counts as stopped once the code has gone on without it for this
// long. Where bd is set to write it, a quiet backlog is the likelier cause.
const (
	stoppedAfter     = 7 * 24 * time.Hour
	stoppedAfterAuto = 30 * 24 * time.Hour
)

// Lag is how the present falls short of the project's beads.
type Lag struct {
	// Warnings name each cause, with its date and the command that mends it.
	Warnings []string
	// emptiedFile is one more, which does not concern a commit.
	emptiedFile []string
	// Written is when an export that has stopped was last written.
	Written time.Time
	// Unimported holds the versions that HEAD has and bd's database has yet to import.
	Unimported snapshot.Docs
}

// OfPresent returns the Warnings, and those that hold for the present but not for HEAD.
func (l *Lag) OfPresent() []string { return slices.Concat(l.Warnings, l.emptiedFile) }

func (l *Lag) warnf(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
}

// Lag finds in what ways the present is not all that the project has.
func (c *Checker) Lag(ctx context.Context, present source.Beads) *Lag {
	l := &Lag{Warnings: slices.Clone(c.sources.Warnings)}
	if c.sources.Unused != nil {
		l.Warnings = append(l.Warnings, c.emptyDatabaseWarning(ctx, present))
	}
	head, err := c.sources.Git.Head(ctx)
	if err != nil {
		return l
	}
	if c.sources.IsDatabase && c.sources.Dolt != nil {
		c.checkImported(ctx, l, head, present)
	}
	if c.sources.ExportIsCurrent {
		c.checkEmptied(ctx, l, head, present)
	}
	if present.IsExport() && present.Snapshot.Size() > 0 {
		c.checkStopped(ctx, l, head, present)
		c.checkSyncBranch(ctx, l, head, present)
	}
	return l
}

// checkEmptied finds an export that a commit, or an edit since, left without a bead.
func (c *Checker) checkEmptied(ctx context.Context, l *Lag, head timeline.Point, present source.Beads) {
	if present.IsExport() && present.Snapshot.Size() > 0 {
		return
	}
	committed, err := c.sources.Git.Snapshot(ctx, head)
	if err != nil {
		return
	}
	if committed.Size() > 0 {
		if present.IsExport() {
			l.emptiedFile = []string{fmt.Sprintf("the export file is empty, but HEAD's (%s) has %s; --at HEAD reads them",
				day(head.Time), plain.Count(committed.Size(), "bead", "beads"))}
		}
		return
	}
	emptied, ok := c.sources.Git.LastWriter(ctx, head)
	if !ok || len(emptied.Parents) == 0 {
		return
	}
	before, err := c.sources.Git.Point(ctx, emptied.Parents[0])
	if err != nil {
		return
	}
	lost, err := c.sources.Git.Snapshot(ctx, before)
	if err != nil || lost.Size() == 0 {
		return
	}
	// It may have been emptied on purpose, so the advice only reads.
	l.warnf("commit %s (%s) emptied the export, which had %s; --at %s reads them",
		emptied.ID.Short(), day(emptied.Time), plain.Count(lost.Size(), "bead", "beads"), before.Short())
}

// checkStopped finds an export that a project left behind when its beads went on in Dolt.
func (c *Checker) checkStopped(ctx context.Context, l *Lag, head timeline.Point, present source.Beads) {
	if !c.store.UsesDolt() || present.About.Source == answer.FromFile && !c.sources.Git.Holds(ctx, head, present) {
		return
	}
	written := c.sources.Git.WrittenAt(ctx, head)
	patience := stoppedAfter
	if c.store.AutoExport() {
		patience = stoppedAfterAuto
	}
	if written.IsZero() || head.Time.Sub(written) < patience {
		return
	}
	l.Written = written
	l.warnf("the export was last written on %s, %d days before HEAD, and the project keeps its beads in Dolt, where they may have moved on; %s",
		day(written), head.Time.Sub(written)/(24*time.Hour), c.howToFetch(ctx))
}

// checkSyncBranch finds a clone of an older project that commits its beads to another branch.
func (c *Checker) checkSyncBranch(ctx context.Context, l *Lag, head timeline.Point, present source.Beads) {
	branch := c.store.SyncBranch()
	if branch == "" || c.store.HasSQLite() || !c.sources.Git.Holds(ctx, head, present) {
		return
	}
	synced, err := c.sources.Git.Resolve(ctx, branch)
	if err != nil || synced.Key == head.Key {
		return
	}
	if written := c.sources.Git.WrittenAt(ctx, head); synced.Time.After(written) {
		l.warnf("the export here was last written on %s, and the sync branch has one of %s; --at %s reads that",
			day(written), day(synced.Time), plain.ShellWord(branch))
	}
}

// emptyDatabaseWarning says that a copy is read in place of a database that never held a bead.
func (c *Checker) emptyDatabaseWarning(ctx context.Context, copied source.Beads) string {
	if !copied.IsExport() {
		return fmt.Sprintf("bd's database has never held a bead, so this is the fetched %s of %s; `%s` gives bd a clone's beads",
			source.DoltRef, day(copied.About.Date), c.bootstrapLine())
	}
	return fmt.Sprintf("bd's database has never held a bead, so this is the export of %s; `%s` gives bd its %s",
		day(c.sources.File.Written(ctx)), c.importLine(ctx), plain.Count(source.Count(copied.Snapshot), "bead", "beads"))
}

// importLine returns the command that has bd read the export.
func (c *Checker) importLine(ctx context.Context) string {
	path, _, err := c.store.WorkingExport()
	if err != nil && c.store.Repo != nil {
		path = filepath.Join(c.store.Repo.WorkTree, c.sources.Git.PathAtHead(ctx))
	}
	return bdcli.Line(c.env, c.store.Dir, shell.New("bd import", filepath.ToSlash(path)))
}

// bootstrapLine returns the command that gives bd the beads of a fresh clone.
func (c *Checker) bootstrapLine() string {
	return bdcli.Line(c.env, c.store.Dir, shell.New("bd bootstrap"))
}
