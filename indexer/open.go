package indexer

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

// The values of --at that are neither a revision nor a date.
const (
	AtNow = "now"
	AtAll = "all"
)

// Open returns the state that at names: a revision, a date or AtNow.
func (x *Indexer) Open(ctx context.Context, at string) (*State, error) {
	if at == AtNow {
		return x.Present(ctx)
	}
	point, err := x.resolve(ctx, at)
	if err != nil {
		return nil, err
	}
	return x.openCommit(ctx, point)
}

// DefaultAt returns the value of --at that names what Committed reads.
func (x *Indexer) DefaultAt(ctx context.Context) (string, error) {
	head, err := x.openCurrentExport(ctx)
	if head == nil {
		return AtNow, err
	}
	return "HEAD", nil
}

// OpenOrEmpty is Open, except that before the first bead it returns a state
// that is empty and names no point, with the cause as its only warning.
func (x *Indexer) OpenOrEmpty(ctx context.Context, at string) (*State, error) {
	state, err := x.Open(ctx, at)
	early := errors.Is(err, store.ErrTooEarly) || errors.Is(err, store.ErrNoExport) && at != AtNow
	if !early || isMissing(err) {
		return state, err
	}
	state = x.emptyState(answer.Snapshot{})
	state.warnf("every bead counts as added: %v", err)
	return state, nil
}

// Present returns the store as it is.
func (x *Indexer) Present(ctx context.Context) (*State, error) {
	c := x.choose(ctx)
	state, err := x.presentOf(ctx, c)
	if errors.Is(err, store.ErrNoExport) {
		return nil, fmt.Errorf("%w, and no database; %s", err, x.whereElse(ctx))
	}
	if err != nil {
		return nil, err
	}
	x.addMemories(state, c.unused)
	x.markIfBehind(ctx, state)
	return state, nil
}

// Latest is Present, except that a working file that is HEAD's export is named
// by that commit.
func (x *Indexer) Latest(ctx context.Context) (*State, error) {
	present, err := x.Present(ctx)
	if err != nil || x.git == nil || present.About.Source != answer.FromFile {
		return present, err
	}
	if head, err := x.git.head(ctx); err == nil && head.Key == present.About.Digest {
		x.remember(indexedMemo, memo{commit: head.ID, key: head.Key})
		named := x.Describe(head)
		present.About.Source = named.Source
		present.About.Commit = named.Commit
		present.About.Date = named.Date
	}
	return present, nil
}

// presentOf reads the present where c says. Where there is no working file, as
// in a sparse checkout, that is HEAD's export.
func (x *Indexer) presentOf(ctx context.Context, c *choice) (*State, error) {
	if c.present != source(x.file) || x.git == nil {
		return c.present.present(ctx)
	}
	head, noHead := x.git.head(ctx)
	x.file.committedKey = head.Key
	state, err := x.file.present(ctx)
	if noHead == nil && errors.Is(err, store.ErrNoExport) {
		return x.git.openHead(ctx, head)
	}
	return state, err
}

// Committed returns the export at HEAD where that is kept current, with how the
// store has moved on from it, and otherwise the present.
func (x *Indexer) Committed(ctx context.Context) (*State, error) {
	head, err := x.openCurrentExport(ctx)
	if err != nil {
		return nil, err
	}
	if head == nil {
		return x.Present(ctx)
	}
	present := x.compareWithPresent(ctx, head)
	if present == nil {
		return head, nil
	}
	head.Warn(x.Behind()...)
	if len(head.Uncommitted) > 0 {
		head.Present = present
	}
	if !present.isExport() || x.choose(ctx).unused != nil {
		x.addMemories(head, present)
	}
	return head, nil
}

// openCurrentExport returns the state of HEAD's export, or nil if the present is
// to be read instead: the export is not kept current, a commit emptied it, or
// only the working file can be read.
func (x *Indexer) openCurrentExport(ctx context.Context) (*State, error) {
	point, err := x.currentExport(ctx)
	if point == nil {
		return nil, err
	}
	head, err := x.git.openHead(ctx, *point)
	if err != nil && x.git.isFiltered(ctx) && x.file.exists() {
		return nil, nil
	}
	if err != nil || head.Snapshot.Size() == 0 && x.choose(ctx).database {
		return nil, err
	}
	return head, nil
}

// resolve returns the commit whose state a revision or a date asks for.
func (x *Indexer) resolve(ctx context.Context, at string) (timeline.Point, error) {
	c := x.choose(ctx)
	rev, isDolt := strings.CutPrefix(at, timeline.DoltPrefix)
	switch {
	case isDolt && c.dolt == nil:
		return timeline.Point{}, c.errNoDolt()
	case isDolt:
		return c.dolt.resolve(ctx, rev)
	case c.dolt != nil:
		return x.resolveInDolt(ctx, c, at)
	}
	point, err := x.resolveExport(ctx, at)
	if c.whyNoDolt != nil && (x.git == nil || errors.Is(err, store.ErrNoExport) || errors.Is(err, store.ErrTooEarly)) {
		return point, c.errNoDolt()
	}
	if errors.Is(err, store.ErrNoExport) {
		err = x.git.explainNoExport(ctx, point.ID, err)
	}
	return point, err
}

// resolveExport returns the git commit that at names, also if the error is that it has no export.
func (x *Indexer) resolveExport(ctx context.Context, at string) (timeline.Point, error) {
	id, err := x.Store.ResolveCommit(ctx, at, x.Now)
	if err != nil {
		return timeline.Point{}, err
	}
	return x.git.point(ctx, id)
}

// resolveInDolt returns the last Dolt commit at the time of a git revision or a
// date. It prefers an export that is kept current, or is older than Dolt's first bead.
func (x *Indexer) resolveInDolt(ctx context.Context, c *choice, at string) (timeline.Point, error) {
	when, err := x.Store.TimeOf(ctx, at, x.Now)
	if err != nil {
		return timeline.Point{}, err
	}
	if c.exportIsCurrent {
		if exported, err := x.resolveExport(ctx, at); err == nil {
			return exported, nil
		}
	}
	point, err := c.dolt.asOf(ctx, when)
	if err == nil {
		if had, err := c.dolt.hadBeads(ctx, point); had || err != nil {
			return point, err
		}
	}
	if exported, err := x.resolveExport(ctx, at); err == nil {
		return exported, nil
	}
	return point, err
}

// openCommit is OpenPoint for a commit that was asked for. HEAD is compared with the present.
func (x *Indexer) openCommit(ctx context.Context, point timeline.Point) (state *State, err error) {
	if point.Origin == timeline.Git && x.git.isHead(ctx, point.ID) {
		if state, err = x.git.openHead(ctx, point); err == nil {
			x.compareWithPresent(ctx, state)
		}
	} else {
		state, err = x.OpenPoint(ctx, point)
	}
	if err != nil {
		return nil, err
	}
	state.Today = point.Time
	if c := x.choose(ctx); c.whyNoDolt != nil && !c.exportIsCurrent {
		state.warnf("this is the export that git has, which bd does not keep current; %v", c.errNoDolt())
	}
	return state, nil
}

// OpenPoint returns the state that a commit of a history has.
func (x *Indexer) OpenPoint(ctx context.Context, point timeline.Point) (*State, error) {
	state := x.emptyState(x.Describe(point))
	if point.Key != "" {
		snap, err := x.archiveOf(ctx, point.Origin).snapshot(ctx, point)
		if err != nil {
			return nil, err
		}
		state = x.newState(snap, x.Describe(point))
		state.About.Digest = point.Key
	}
	state.Today = point.Time
	return state, nil
}

func (x *Indexer) archiveOf(ctx context.Context, origin timeline.Origin) archive {
	if origin == timeline.Dolt {
		return x.choose(ctx).dolt
	}
	return x.git
}

// compareWithPresent finds how the store has moved on from HEAD's state. It
// returns the present, or nil if that cannot be had.
func (x *Indexer) compareWithPresent(ctx context.Context, head *State) *State {
	present, err := x.Present(ctx)
	if err != nil {
		head.warnf("cannot count uncommitted beads: %v", err)
		return nil
	}
	head.Uncommitted = Compare(head, present)
	head.About.Uncommitted = len(head.Uncommitted)
	head.About.Written = present.About.Written
	head.Warn(x.lag.warnings...)
	return present
}

// addMemories gives an export's state the memories of a database, which may be nil.
func (x *Indexer) addMemories(to, database *State) {
	if database == nil || database.Snapshot.Memories().IsEmpty() {
		return
	}
	memories := database.Snapshot.Memories()
	var replaced []snapshot.Doc
	for doc := range memories.All() {
		replaced = append(replaced, to.Snapshot.Versions(database.Snapshot.ID(doc))...)
	}
	kept := to.Snapshot.Docs().Without(docsOf(replaced))
	to.Snapshot = x.Index.Compose(snapshot.Union(kept, memories), nil)
}

// day writes a time as a date.
func day(t time.Time) string { return t.Format(time.DateOnly) }
