package indexer

import (
	"context"
	"errors"
	"time"

	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/indexer/timeline"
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

// History returns what led to the state that at means, in git and in Dolt.
func (s *Store) History(ctx context.Context, at At) (*History, error) {
	s.choose(ctx)
	strands, err := s.sources.Strands(ctx, at.revision())
	if err != nil {
		return nil, err
	}
	t, gaps, err := strands.Timeline(ctx)
	if err != nil {
		return nil, err
	}
	warnings := s.health.OfHistory(gaps)
	if err := s.health.CheckHistory(ctx, t.Docs(), warnings); err != nil {
		return nil, err
	}
	h := &History{Timeline: t, store: s}
	endsNow := at == Now || at == All || !at.Named() && !s.sources.HeadEndsHistory()
	if h.Latest, err = h.end(ctx, endsNow); err != nil {
		return nil, err
	}
	docs := t.Docs()
	about := s.Describe(t.Tip())
	if h.Latest != nil {
		about = h.Latest.About
		docs = snapshot.Union(docs, h.Latest.Snapshot.Docs())
	}
	if h.Latest != nil && endsNow {
		h.Pending = h.Latest.beads().Pending()
	}
	h.All = newState(at, source.Beads{Snapshot: s.cache.Index.Compose(docs, warnings), About: about}, s.now)
	h.All.Warn(s.Behind()...)
	h.Names = h.followRenames()
	return h, nil
}

// end returns the present or HEAD's state if the history ends there, and otherwise nil.
func (h *History) end(ctx context.Context, endsNow bool) (*State, error) {
	s := h.store
	if endsNow {
		present, err := s.openPresent(ctx, Committed)
		if err == nil || s.sources.IsDatabase {
			return present, err
		}
	}
	if !s.sources.IsHead(ctx, h.Tip()) {
		return nil, nil
	}
	head, err := s.openPoint(ctx, Committed, h.Tip())
	if err == nil {
		s.compareWithPresent(ctx, head)
	}
	return head, err
}

// followRenames returns the names that the beads have in the state in which the history ends.
func (h *History) followRenames() timeline.Names {
	renames := h.Renames()
	if h.Pending != nil {
		renames = append(renames, timeline.PendingRenames(h.TipDocs(), h.Pending.Snapshot, h.store.cache.Index)...)
	}
	switch {
	case len(renames) == 0:
		return timeline.Names{}
	case h.Latest != nil:
		return timeline.NewNames(renames, h.Latest.Snapshot, h.All.Snapshot)
	}
	tips := h.TipDocs()
	return timeline.NewNames(renames, h.store.Compose(tips[len(tips)-1]), h.All.Snapshot)
}

// Acts returns what the store's own log says of who changed a bead, oldest first.
func (h *History) Acts(ctx context.Context, id string) []timeline.Act {
	return h.store.sources.Acts(ctx, id)
}

// Commits is the code's commits up to the end of a history.
type Commits struct {
	Code *Code
	// Index may go on past the end: see Covers.
	Index *commits.Index
	// until, unless it is zero, is the time of the end.
	until time.Time
}

// Covers reports whether a commit of the index was made by the end of the history.
func (c *Commits) Covers(commit *commits.Commit) bool {
	return c.until.IsZero() || !commit.AuthorTime.After(c.until)
}

// Commits returns the code's commits up to the history's end, or nil if there are none.
func (h *History) Commits(ctx context.Context) (*Commits, error) {
	c, err := h.openCommits(ctx)
	if errors.Is(err, ErrNoCode) {
		return nil, nil
	}
	return c, err
}

func (h *History) openCommits(ctx context.Context) (*Commits, error) {
	code, err := h.store.Code()
	if err != nil {
		return nil, err
	}
	c := &Commits{Code: code}
	if !code.holdsBeads(h.store) {
		// The code is in another repository than the beads, so only time relates them.
		if h.All.At.revision() != "" {
			c.until = h.All.About.Date
		}
		c.Index, err = code.Head(ctx)
		return c, err
	}
	for _, tip := range h.Tips() {
		if last := &h.Timeline.Commits[tip]; last.Origin == timeline.Git {
			c.Index, err = code.Ancestry(ctx, last.ID)
			return c, err
		}
	}
	return nil, ErrNoCode
}
