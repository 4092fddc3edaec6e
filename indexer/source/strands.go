package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// strand is one commit of an archive, with its ancestors.
type strand struct {
	archive
	tip string
}

// Strands is the commits that lead to one moment of a store: a strand in each
// archive that has any.
type Strands struct {
	sources *Sources
	list    []strand
}

// Strands returns what leads to a revision or a date or, given "", to the present.
// A commit of one archive is followed in the other up to the same time.
func (s *Sources) Strands(ctx context.Context, text string) (Strands, error) {
	found := Strands{sources: s}
	doltTip, inDolt := s.inDolt(ctx, text)
	if inDolt == nil {
		found.list = append(found.list, strand{s.Dolt, doltTip.ID})
	}
	if strings.HasPrefix(text, timeline.DoltPrefix) {
		if inDolt != nil {
			return found, inDolt
		}
		text = doltTip.Time.Format(time.RFC3339)
	}
	gitTip, inGit := s.Git.resolveID(ctx, text)
	switch {
	case inGit == nil:
		found.list = append(found.list, strand{s.Git, gitTip})
	case found.list != nil: // git has no commit yet, or none so old
	case s.Dolt != nil || s.WhyNoDolt != nil && errors.Is(inGit, gitrepo.ErrNoRepository):
		return found, inDolt
	default:
		return found, inGit
	}
	if s.Dolt != nil && !errors.Is(inDolt, ErrTooEarly) && !errors.Is(inDolt, errSquashed) {
		return found, inDolt
	}
	return found, nil
}

// Basis identifies all that a summary of the strands depends on.
func (s Strands) Basis() (basis timeline.Basis) {
	for _, one := range s.list {
		basis.Tips += one.tip + " "
		basis.Ancestry += one.ancestry() + " "
	}
	return basis
}

// Timeline returns one timeline of the strands, and what that is known to lack. It
// reads the commits that the cache does not have yet.
func (s Strands) Timeline(ctx context.Context) (_ *timeline.Timeline, gaps []string, _ error) {
	// HEAD goes first, into segments of its own, so that questions about the
	// present never read past the history.
	_, _ = s.sources.Committed(ctx)
	var timelines []*timeline.Timeline
	for _, one := range s.list {
		t, err := one.timeline(ctx, s.sources.cache)
		if err != nil {
			return nil, nil, fmt.Errorf("read the history: %w", err)
		}
		timelines = append(timelines, t)
		gaps = append(gaps, one.gaps(t)...)
	}
	return timeline.Join(timelines...), gaps, nil
}

// Follow reports whether each of tips is a recent commit of the strands. What a
// history up to those has is then still true.
func (s Strands) Follow(ctx context.Context, tips ...timeline.Point) bool {
	const recent = 1000
	for _, tip := range tips {
		follows := func(one strand) bool {
			return one.origin() == tip.Origin && descends(ctx, one, one.tip, tip.ID, recent)
		}
		if !slices.ContainsFunc(s.list, follows) {
			return false
		}
	}
	return true
}

// Known returns as much of the Timeline as the cache has, or nil. It may lack the last commits.
func (s Strands) Known(ctx context.Context) *timeline.Timeline {
	var timelines []*timeline.Timeline
	for _, one := range s.list {
		if t := storedTimeline(s.sources.cache, one, condensed); len(t.Commits) > 0 && s.Follow(ctx, t.Tip()) {
			timelines = append(timelines, t)
		}
	}
	if timelines == nil {
		return nil
	}
	return timeline.Join(timelines...)
}

// An archive's timeline is stored in two forms. Questions read it condensed, which at
// 50,000 commits is five times as quick. Commits that cannot be spliced onto that are added to the whole one.
const (
	whole     = "whole"
	condensed = "condensed"
	// asked is the condensed one of the last commit of git's that was asked for, and was not HEAD.
	asked = "asked"
)

// timeline returns the strand's condensed timeline. It reads the commits that the
// stored one lacks, and stores the result.
func (s strand) timeline(ctx context.Context, c *cache.Cache) (*timeline.Timeline, error) {
	t := storedTimeline(c, s, condensed)
	if t.Tip().ID == s.tip {
		return t, nil
	}
	// The archive may have moved on by the end, and then the next run starts from here.
	newest, _ := s.Tip(ctx)
	if last := storedTimeline(c, s, asked); last.Tip().ID == s.tip && s.tip != newest {
		return last, nil
	}
	// Now and then index takes the long way, so that the whole timeline does not fall far behind.
	const spliced = 32
	isWholeDue := c.Mode == snapshot.Wait && t.Length%spliced == 0
	var way splice
	var isSpliced bool
	if s.origin() == timeline.Git && !isWholeDue {
		way, isSpliced = s.findSplice(ctx, t)
	}
	if !isSpliced {
		t = storedTimeline(c, s, whole)
		var err error
		if way.fresh, err = log(ctx, s, t.IDs(), s.tip); err != nil {
			return nil, err
		}
	}
	err := c.Write(func(w *snapshot.Writer) error {
		advanced, err := s.advance(ctx, c, w, t, way.fresh)
		if err != nil {
			return err
		}
		if t, err = condense(advanced); err != nil {
			return err
		}
		t.Length = cmp.Or(way.length, advanced.Length)
		switch {
		case s.tip == newest:
			s.keep(c, w, condensed, t)
			if !isSpliced {
				s.keep(c, w, whole, advanced)
			}
			if s.origin() == timeline.Git {
				c.KeepHistory(t.Keys()...)
			}
		case s.origin() == timeline.Git: // nothing would tell when another branch of Dolt's is deleted
			s.keep(c, w, asked, t)
			c.KeepAskedHistory(t.Keys()...)
		}
		return nil
	})
	return t, err
}

// keep stores one form of the timeline.
func (s strand) keep(c *cache.Cache, w *snapshot.Writer, form string, t *timeline.Timeline) {
	w.Pin(t.Docs())
	w.SetDocNote(c.Own(timelineName(s, form)), t.Encode())
}

// advance indexes the fresh commits, and returns the timeline that they take t to.
func (s strand) advance(ctx context.Context, c *cache.Cache, w *snapshot.Writer, t *timeline.Timeline, fresh []timeline.Commit) (*timeline.Timeline, error) {
	differ, err := s.differ(ctx, w, fresh)
	if err != nil {
		return nil, err
	}
	if t, err = t.Advance(s.tip, fresh, differ); err != nil {
		return nil, err
	}
	w.Flush()
	t.FindRenames(fresh, c.Index)
	t.Ancestry = s.ancestry()
	return t, nil
}

// condense also orders git's commits anew, since a splice knows only those that stay.
func condense(t *timeline.Timeline) (*timeline.Timeline, error) {
	t = t.Condense()
	if t.Tip().Origin != timeline.Git {
		return t, nil
	}
	return t.Advance(t.Tip().ID, nil, nil)
}

func timelineName(a archive, form string) string { return fmt.Sprint(form, a.origin()) }

// storedTimeline returns an archive's timeline as it was last stored, or an empty one.
func storedTimeline(c *cache.Cache, a archive, form string) *timeline.Timeline {
	ancestry := a.ancestry()
	t := timeline.Decode(c.DocNote(timelineName(a, form)))
	if t == nil || t.Ancestry != ancestry {
		return &timeline.Timeline{}
	}
	return t
}

// IndexedTips returns the commits up to which git's history and Dolt's are indexed, or nil.
func (s *Sources) IndexedTips() (git, dolt *string) {
	tipOf := func(a archive) *string {
		if t := storedTimeline(s.cache, a, condensed); len(t.Commits) > 0 {
			return new(t.Tip().ID)
		}
		return nil
	}
	if s.Git.Repo != nil {
		git = tipOf(s.Git)
	}
	if s.Dolt != nil {
		dolt = tipOf(s.Dolt)
	}
	return git, dolt
}

// hasBeads reports whether any commit of a timeline has a bead.
func hasBeads(c *cache.Cache, t *timeline.Timeline) bool {
	return Count(c.Index.Compose(t.Docs(), nil)) > 0
}
