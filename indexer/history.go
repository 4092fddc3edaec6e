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
	"bd-explore/internal/gitrepo"
)

// History is every commit up to some point, with what it did to the beads.
type History struct {
	*timeline.Timeline
	// All has every version of every bead.
	All *State
	// Latest is the state in which the history ends, if that is HEAD or the present.
	Latest *State
	// Pending is set if Latest is the present, which may go on from the last commit.
	Pending *timeline.Pending
	// Names knows the renames up to there.
	Names timeline.Names

	store *Store
}

// strand is the ancestry of one commit of an archive.
type strand struct {
	archive
	tip string
}

// History returns what led to the point that at names, in git and in Dolt.
func (x *Indexer) History(ctx context.Context, at string) (*History, error) {
	c := x.choose(ctx)
	if at == AtAll || at == "" && (c.dolt != nil || !c.exportIsCurrent) {
		at = AtNow
	}
	strands, err := x.strands(ctx, at)
	if err != nil {
		return nil, err
	}
	t, warnings, err := x.weave(ctx, strands)
	if err != nil {
		return nil, err
	}
	docs := t.Docs()
	if docs.IsEmpty() && c.dolt == nil {
		return nil, x.errNoHistory(ctx, warnings)
	}
	h := &History{Timeline: t}
	if h.Latest, err = x.historyEnd(ctx, at, t); err != nil {
		return nil, err
	}
	about := x.Describe(t.Tip())
	if h.Latest != nil {
		about = h.Latest.About
		docs = snapshot.Union(docs, h.Latest.Snapshot.Docs())
	}
	if at == AtNow && h.Latest != nil {
		h.Pending = &timeline.Pending{Snapshot: h.Latest.Snapshot, After: timeline.Git}
		if h.Latest.About.DoltCommit != nil {
			h.Pending.After = timeline.Dolt
		}
	}
	h.All = x.newState(x.Index.Compose(docs, warnings), about)
	h.All.Warn(x.Behind()...)
	h.Names = x.names(h)
	return h, nil
}

// historyEnd returns the present or HEAD's state if the history ends there, and otherwise nil.
func (x *Indexer) historyEnd(ctx context.Context, at string, t *timeline.Timeline) (*State, error) {
	if at == AtNow {
		present, err := x.Present(ctx)
		if err == nil || x.choose(ctx).database {
			return present, err
		}
	}
	if tip := t.Tip(); tip.Origin == timeline.Git && tip.Key != "" && x.git.isHead(ctx, tip.ID) {
		return x.openCommit(ctx, tip)
	}
	return nil, nil
}

// Acts returns what the store's own log says of who changed a bead, oldest first.
func (x *Indexer) Acts(ctx context.Context, id string) []timeline.Act {
	if d := x.choose(ctx).dolt; d != nil {
		return d.acts(ctx, id)
	}
	return nil
}

// strands returns the ancestries that lead to the point that at names. A point
// in one archive is followed in the other up to the same time.
func (x *Indexer) strands(ctx context.Context, at string) ([]strand, error) {
	c := x.choose(ctx)
	var strands []strand
	doltTip, inDolt := x.doltTip(ctx, c, at)
	if inDolt == nil {
		strands = append(strands, strand{c.dolt, doltTip.ID})
	}
	if strings.HasPrefix(at, timeline.DoltPrefix) {
		if inDolt != nil {
			return nil, inDolt
		}
		at = doltTip.Time.Format(time.RFC3339)
	}
	gitTip, inGit := x.gitTip(ctx, at)
	switch {
	case inGit == nil:
		strands = append(strands, strand{x.git, string(gitTip)})
	case strands != nil: // git has no commit yet, or none so old
	case c.dolt != nil || c.whyNoDolt != nil && x.git == nil:
		return nil, inDolt
	default:
		return nil, inGit
	}
	if c.dolt != nil && inDolt != nil && !errors.Is(inDolt, store.ErrTooEarly) && !errors.Is(inDolt, errSquashed) {
		return nil, inDolt
	}
	return strands, nil
}

func isPresent(at string) bool { return at == "" || at == AtNow }

func (x *Indexer) gitTip(ctx context.Context, at string) (gitrepo.ID, error) {
	if isPresent(at) && x.git != nil {
		return x.git.repo.Head(ctx) // which, unlike a revision, reads no object
	}
	return x.Store.ResolveCommit(ctx, at, x.Now)
}

func (x *Indexer) doltTip(ctx context.Context, c *choice, at string) (timeline.Point, error) {
	if c.dolt == nil {
		return timeline.Point{}, c.errNoDolt()
	}
	if isPresent(at) {
		return timeline.Point{ID: c.dolt.head()}, nil
	}
	if rev, ok := strings.CutPrefix(at, timeline.DoltPrefix); ok {
		return c.dolt.resolve(ctx, rev)
	}
	when, err := x.Store.TimeOf(ctx, at, x.Now)
	if err != nil {
		return timeline.Point{}, err
	}
	return c.dolt.asOf(ctx, when)
}

// weave returns one timeline of the strands, and what it is known to lack.
func (x *Indexer) weave(ctx context.Context, strands []strand) (*timeline.Timeline, []string, error) {
	var timelines []*timeline.Timeline
	var warnings []string
	for _, s := range strands {
		t, err := x.timeline(ctx, s)
		if err != nil {
			return nil, nil, fmt.Errorf("read the history: %w", err)
		}
		timelines = append(timelines, t)
		warnings = append(warnings, s.gaps(t)...)
	}
	if c := x.choose(ctx); c.whyNoDolt != nil {
		warnings = append(warnings, c.errNoDolt().Error())
	}
	return timeline.Join(timelines...), warnings, nil
}

// Each archive has two stored timelines. Questions read the condensed one, and a
// straight line of new commits is added to that. The whole one may lag behind
// it, and serves when history takes another turn: a merge, a reset, a switch.
const (
	condensedName = "timeline"
	wholeName     = "ancestry"
)

// timeline returns the condensed timeline of a strand. It reads the commits that
// the stored one lacks, and stores the result if it ends at the archive's head.
// With an error it returns an empty one.
func (x *Indexer) timeline(ctx context.Context, s strand) (*timeline.Timeline, error) {
	t := x.knownTimeline(s.archive)
	if t.Tip().ID == s.tip {
		return t, nil
	}
	// The head may have moved on by the end, and then the next run starts from here.
	keep := s.isHead(ctx, s.tip)
	fresh, err := s.log(ctx, t, s.tip)
	continues := t.Continues(fresh)
	if err == nil && !continues && len(t.Commits) > 0 {
		t = x.storedTimeline(s.archive, wholeName)
		fresh, err = s.log(ctx, t, s.tip)
	}
	if err != nil {
		return &timeline.Timeline{}, err
	}
	err = x.write(func(w *snapshot.Writer) error {
		advanced, err := x.advance(ctx, w, s, t, fresh)
		if err != nil {
			return err
		}
		advanced.Ancestry = s.ancestry() // which has grown if a blob was missing
		t = advanced.Condense()
		if !keep {
			return nil
		}
		if !continues {
			w.SetDocNote(x.timelineName(wholeName, s.origin()), advanced.Encode())
		}
		w.SetDocNote(x.timelineName(condensedName, s.origin()), t.Encode())
		if s.origin() == timeline.Git {
			x.remember(historyMemo, memo{key: strings.Join(t.Keys(), " ")})
		}
		return nil
	})
	if err != nil {
		return &timeline.Timeline{}, err
	}
	return t, nil
}

// advance indexes the fresh commits that lead from t to the strand's tip.
func (x *Indexer) advance(ctx context.Context, w *snapshot.Writer, s strand, t *timeline.Timeline, fresh []timeline.Commit) (*timeline.Timeline, error) {
	differ, err := s.differ(ctx, w, fresh)
	if err != nil {
		return nil, err
	}
	if t, err = t.Advance(s.tip, fresh, differ); err != nil {
		return nil, err
	}
	if err := w.Flush(); err != nil {
		return nil, err
	}
	t.FindRenames(fresh, x.Index)
	return t, nil
}

func (x *Indexer) timelineName(name string, origin timeline.Origin) string {
	return x.own(fmt.Sprint(name, origin))
}

// knownTimeline returns the condensed timeline as it was last stored, or an empty one.
func (x *Indexer) knownTimeline(a archive) *timeline.Timeline {
	return x.storedTimeline(a, condensedName)
}

func (x *Indexer) storedTimeline(a archive, name string) *timeline.Timeline {
	ancestry := a.ancestry()
	t := timeline.Decode(x.Index.DocNote(x.timelineName(name, a.origin())))
	if t == nil || t.Ancestry != ancestry {
		return &timeline.Timeline{Ancestry: ancestry}
	}
	return t
}

// keepsHistory reports whether this checkout's history is to be kept current.
// Dolt's always is, and git's once it has been asked for.
func (x *Indexer) keepsHistory(ctx context.Context) bool {
	return x.choose(ctx).dolt != nil || x.git != nil && x.memo(historyMemo).checkout != ""
}
