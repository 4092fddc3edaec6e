package indexer

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// An export counts as stopped once the code has gone on without it for this
// long. Where bd is set to write it, a quiet backlog is the likelier cause.
const (
	stoppedAfter     = 7 * 24 * time.Hour
	stoppedAfterAuto = 30 * 24 * time.Hour
)

// lag is how the present falls short of the project's beads.
type lag struct {
	// warnings name each cause, with its date and the command that mends it.
	warnings []string
	// emptiedFile is one more, which does not concern a commit.
	emptiedFile []string
	// written is when an export that has stopped was last written.
	written time.Time
	// unimported is for State.
	unimported snapshot.Docs
}

func (l *lag) warnf(format string, args ...any) {
	l.warnings = append(l.warnings, fmt.Sprintf(format, args...))
}

// Behind says in what ways the present, once it has been opened, is not all
// that the project has.
func (x *Indexer) Behind() []string {
	if x.lag == nil {
		return nil
	}
	return slices.Concat(x.lag.warnings, x.lag.emptiedFile)
}

// markIfBehind makes the present say so if its source is behind.
func (x *Indexer) markIfBehind(ctx context.Context, present *State) {
	if x.lag == nil {
		x.lag = x.findLag(ctx, present)
	}
	present.Warn(x.Behind()...)
	present.About.Written = x.lag.written
	present.unimported = x.lag.unimported
}

func (x *Indexer) findLag(ctx context.Context, present *State) *lag {
	c := x.choose(ctx)
	l := &lag{warnings: slices.Clone(c.warnings)}
	if x.git == nil {
		return l
	}
	head, err := x.git.head(ctx)
	if err != nil {
		return l
	}
	if c.database && c.dolt != nil {
		x.checkImported(ctx, l, head, present)
	}
	if c.exportIsCurrent {
		x.checkEmptied(ctx, l, head, present)
	}
	if present.isExport() && present.Snapshot.Size() > 0 {
		x.checkStopped(ctx, l, head, present)
		x.checkSyncBranch(ctx, l, head, present)
	}
	return l
}

// checkEmptied finds an export that a commit, or an edit since, left without a bead.
func (x *Indexer) checkEmptied(ctx context.Context, l *lag, head timeline.Point, present *State) {
	if present.isExport() && present.Snapshot.Size() > 0 {
		return
	}
	committed, err := x.git.snapshot(ctx, head)
	if err != nil {
		return
	}
	if committed.Size() > 0 {
		if present.isExport() {
			l.emptiedFile = []string{fmt.Sprintf("the export file is empty, but HEAD's (%s) has %s; `git checkout HEAD -- %s` brings them back",
				day(head.Time), plain.Count(committed.Size(), "bead", "beads"), x.exportPath(ctx))}
		}
		return
	}
	emptied, ok := x.git.lastWriter(ctx, head)
	if !ok || len(emptied.Parents) == 0 {
		return
	}
	before, err := x.git.point(ctx, emptied.Parents[0])
	if err != nil {
		return
	}
	lost, err := x.git.snapshot(ctx, before)
	if err != nil || lost.Size() == 0 {
		return
	}
	mend := fmt.Sprintf("`git checkout %s -- %s` brings them back, and --at %[1]s reads them", before.Short(), x.exportPath(ctx))
	if !present.isExport() && present.Snapshot.Size() > 0 {
		mend = fmt.Sprintf("`bd export -o %s` writes it again", x.exportPath(ctx))
	}
	l.warnf("commit %s (%s) emptied the export, which had %s; %s", emptied.ID.Short(), day(emptied.Time), plain.Count(lost.Size(), "bead", "beads"), mend)
}

// checkStopped finds an export that a project left behind when its beads went on in Dolt.
func (x *Indexer) checkStopped(ctx context.Context, l *lag, head timeline.Point, present *State) {
	if !x.Store.UsesDolt() || present.About.Source == answer.FromFile && !x.sameBeads(ctx, head, present) {
		return
	}
	written := x.git.writtenAt(ctx, head)
	patience := stoppedAfter
	if x.Store.AutoExport() {
		patience = stoppedAfterAuto
	}
	if written.IsZero() || head.Time.Sub(written) < patience {
		return
	}
	l.written = written
	l.warnf("the export was last written on %s, %d days before HEAD, and the project keeps its beads in Dolt, where they may have moved on; %s",
		day(written), head.Time.Sub(written)/(24*time.Hour), x.howToFetch(ctx))
}

// sameBeads reports whether the working file has what HEAD's export has.
func (x *Indexer) sameBeads(ctx context.Context, head timeline.Point, file *State) bool {
	if file.About.Digest == head.Key {
		return true
	}
	committed, err := x.git.snapshot(ctx, head)
	return err == nil && len(snapshot.Compare(committed, x.Index.MustSnapshot(file.About.Digest))) == 0
}

// checkSyncBranch finds a clone of an older project that commits its beads to another branch.
func (x *Indexer) checkSyncBranch(ctx context.Context, l *lag, head timeline.Point, present *State) {
	branch := x.Store.SyncBranch()
	if branch == "" || x.Store.HasSQLite() || !x.sameBeads(ctx, head, present) {
		return
	}
	synced, err := x.resolveExport(ctx, branch)
	if err != nil || synced.Key == head.Key {
		return
	}
	if written := x.git.writtenAt(ctx, head); synced.Time.After(written) {
		l.warnf("the export here was last written on %s, and the sync branch has one of %s; --at %s reads that",
			day(written), day(synced.Time), plain.ShellWord(branch))
	}
}

// emptyDatabaseWarning says that a copy is read in place of a database that never held a bead.
func (x *Indexer) emptyDatabaseWarning(ctx context.Context, copied *State) string {
	if !copied.isExport() {
		return fmt.Sprintf("bd's database has never held a bead, so this is the fetched %s of %s; `bd bootstrap` gives bd a clone's beads",
			doltRef, day(copied.About.Date))
	}
	return fmt.Sprintf("bd's database has never held a bead, so this is the export of %s; `bd import %s` gives bd its %s",
		day(x.exportWritten(ctx)), x.exportPath(ctx), plain.Count(countBeads(copied.Snapshot), "bead", "beads"))
}

// exportWritten returns when the export was last written, or the zero time if there is none.
func (x *Indexer) exportWritten(ctx context.Context) time.Time {
	var committed time.Time
	var head timeline.Point
	if x.git != nil {
		var err error
		if head, err = x.git.head(ctx); err == nil {
			committed = x.git.writtenAt(ctx, head)
		}
	}
	x.file.committedKey = head.Key
	file, err := x.file.present(ctx)
	if err != nil || head.Key != "" && x.sameBeads(ctx, head, file) {
		return committed
	}
	_, info, err := x.Store.WorkingExport()
	if err != nil {
		return committed
	}
	return info.ModTime()
}

// exportPath returns the export's path as a word for a shell in the working directory.
func (x *Indexer) exportPath(ctx context.Context) string {
	path, _, err := x.Store.WorkingExport()
	if err != nil && x.git != nil {
		path = filepath.Join(x.git.repo.WorkTree, x.git.pathAtHead(ctx))
	}
	if relative, err := filepath.Rel(x.dir, path); err == nil {
		path = relative
	}
	return plain.ShellWord(filepath.ToSlash(path))
}

// lastWriter returns the last commit on HEAD's first-parent line that changed the export.
func (g *gitExports) lastWriter(ctx context.Context, head timeline.Point) (gitrepo.Commit, bool) {
	id, err := g.repo.Git(ctx, "--literal-pathspecs", "rev-list", "--max-count=1", "--first-parent", head.ID, "--", g.pathAtHead(ctx))
	if err != nil || id == "" {
		return gitrepo.Commit{}, false
	}
	commit, err := g.repo.Commit(ctx, gitrepo.ID(id))
	return commit, err == nil
}

// writtenAt returns when HEAD's export was committed, or the zero time if that
// cannot be told. A shallow clone may lack that commit, and then the beads tell.
func (g *gitExports) writtenAt(ctx context.Context, head timeline.Point) time.Time {
	fingerprint := head.ID + " " + g.repo.Ancestry()
	if m := g.memo(writtenMemo); m.fingerprint == fingerprint {
		return m.time
	}
	writer, ok := g.lastWriter(ctx, head)
	if !ok {
		return time.Time{}
	}
	written := writer.Time
	if writer.Cut {
		snap, err := g.snapshot(ctx, head)
		if err != nil {
			return time.Time{}
		}
		written = lastUpdate(snap)
	}
	g.remember(writtenMemo, memo{fingerprint: fingerprint, time: written})
	return written
}

func lastUpdate(snap *snapshot.Snapshot) (last time.Time) {
	for doc := range snap.Docs().All() {
		if updated := snap.Updated(doc); updated.After(last) {
			last = updated
		}
	}
	return last
}
