package source

import (
	"context"
	"errors"
	"strings"

	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// Resolve returns the commit whose beads a revision or a date asks for. It also
// returns that if the error is store.ErrNoExport.
func (s *Sources) Resolve(ctx context.Context, text string) (timeline.Point, error) {
	if strings.HasPrefix(text, timeline.DoltPrefix) {
		return s.doltTip(ctx, text)
	}
	if s.Dolt != nil {
		return s.resolveBesideDolt(ctx, text)
	}
	point, err := s.Git.Resolve(ctx, text)
	notInGit := errors.Is(err, gitrepo.ErrNoRepository) || errors.Is(err, store.ErrNoExport) || errors.Is(err, ErrTooEarly)
	if notInGit && s.WhyNoDolt != nil {
		return point, s.ErrNoDolt()
	}
	return point, err
}

// resolveBesideDolt returns the last Dolt commit at the time of a git revision or a
// date. It prefers an export that is kept current, or is older than Dolt's first bead.
func (s *Sources) resolveBesideDolt(ctx context.Context, text string) (timeline.Point, error) {
	if s.ExportIsCurrent {
		if exported, err := s.Git.Resolve(ctx, text); err == nil {
			return exported, nil
		}
	}
	point, err := s.doltTip(ctx, text)
	if err == nil {
		if had, err := s.Dolt.hadBeads(ctx, point); had || err != nil {
			return point, err
		}
	}
	if exported, err := s.Git.Resolve(ctx, text); err == nil {
		return exported, nil
	}
	return point, err
}

// doltTip returns the Dolt commit that a revision of Dolt's names, or the last one
// at the time of a git revision or a date or, given "", the last of all.
func (s *Sources) doltTip(ctx context.Context, text string) (timeline.Point, error) {
	if s.Dolt == nil {
		return timeline.Point{}, s.ErrNoDolt()
	}
	if text == "" {
		return timeline.Point{ID: s.Dolt.current.Commit}, nil
	}
	if rev, ok := strings.CutPrefix(text, timeline.DoltPrefix); ok {
		return s.Dolt.resolve(ctx, rev)
	}
	when, err := s.Git.timeOf(ctx, text)
	if err != nil {
		return timeline.Point{}, err
	}
	c, err := asOf(ctx, s.Dolt, when.In(s.now.Location()))
	if err != nil {
		return timeline.Point{}, err
	}
	return c.Point, nil
}

// Revision is the inverse of Resolve, or "" if no text names the commit. Beside
// Dolt, a git revision may stand for Dolt's state at that time instead.
func (s *Sources) Revision(p timeline.Point) string {
	if p.Origin == timeline.Git && s.Dolt != nil && !s.ExportIsCurrent {
		return ""
	}
	return p.At()
}
