package source

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"bd-explore/indexer/store"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/gitrepo"
)

// Moment is what a revision or a date asks for.
type Moment struct {
	// Point is the commit that has its beads, or most of them.
	timeline.Point
	// clock is set where that is Dolt's, and stands for a commit of git's.
	clock *clock
	// needsReplay is set if some beads may differ from the Point's.
	needsReplay bool
}

// origHead is where git was before a pull. After timeline.DoltPrefix, it is where Dolt was.
const origHead = "ORIG_HEAD"

// Resolve returns the moment that a revision or a date asks for. It also
// returns that if the error is store.ErrNoExport.
func (s *Sources) Resolve(ctx context.Context, text string) (Moment, error) {
	if strings.HasPrefix(text, timeline.DoltPrefix) {
		return s.inDolt(ctx, text)
	}
	if s.Dolt != nil {
		return s.resolveBesideDolt(ctx, text)
	}
	point, err := s.Git.Resolve(ctx, text)
	notInGit := errors.Is(err, gitrepo.ErrNoRepository) || errors.Is(err, store.ErrNoExport) || errors.Is(err, ErrTooEarly)
	if notInGit && s.WhyNoDolt != nil {
		err = s.ErrNoDolt()
	}
	return Moment{Point: point}, err
}

// resolveBesideDolt finds a git revision or a date in Dolt's history. It prefers an export
// that is kept current, that the revision's own commit wrote, or that is older than Dolt's first bead.
func (s *Sources) resolveBesideDolt(ctx context.Context, text string) (Moment, error) {
	if text == origHead && !s.ExportIsCurrent {
		return Moment{}, fmt.Errorf("the beads here are in Dolt, and git's %[1]s does not say what a pull brought; "+
			"give %[2]s%[1]s for the state before the last `bd dolt pull`, or %[1]s^0 for the beads at that commit", origHead, timeline.DoltPrefix)
	}
	if s.gitOf(ctx, text) != s.Git {
		return s.inDolt(ctx, text)
	}
	if _, isDate := s.Git.date(ctx, text); s.ExportIsCurrent || !isDate {
		if exported, err := s.Git.Resolve(ctx, text); err == nil && (s.ExportIsCurrent || s.hasFreshExport(ctx, exported)) {
			return Moment{Point: exported}, nil
		}
	}
	m, err := s.inDolt(ctx, text)
	if err == nil {
		if had, err := s.hadBeads(ctx, m); had || err != nil {
			return m, err
		}
	}
	if exported, err := s.Git.Resolve(ctx, text); err == nil {
		return Moment{Point: exported}, nil
	}
	return m, err
}

// gitOf returns the checkout in which a revision is meant, beside Dolt. Where the code has
// another than the store, and the store's commits do not follow its beads, the code's comes first.
func (s *Sources) gitOf(ctx context.Context, text string) *Git {
	st := s.Git.store.InCode()
	if st == s.Git.store || s.ExportIsCurrent {
		return s.Git
	}
	code := newGit(st, s.cache, s.now)
	if _, isDate := code.date(ctx, text); isDate {
		return s.Git
	}
	if _, err := code.resolveID(ctx, text); err != nil && s.Git.Repo != nil {
		return s.Git
	}
	return code
}

// hasFreshExport reports whether a commit wrote an export that has beads.
func (s *Sources) hasFreshExport(ctx context.Context, p timeline.Point) bool {
	if !s.Git.writesExport(ctx, p) {
		return false
	}
	exported, err := s.Open(ctx, p)
	return err == nil && exported.Snapshot.Size() > 0
}

// hadBeads reports whether the database held a bead at a moment, or at any time before.
func (s *Sources) hadBeads(ctx context.Context, m Moment) (bool, error) {
	if m.needsReplay {
		if b, err := s.OpenMoment(ctx, m); err != nil || Count(b.Snapshot) > 0 {
			return err == nil, err
		}
	}
	return s.Dolt.hadBeads(ctx, m.Point)
}

// inDolt returns the moment of Dolt's history that a revision of Dolt's or of git's
// or a date names or, given "", the last of all.
func (s *Sources) inDolt(ctx context.Context, text string) (m Moment, err error) {
	if s.Dolt == nil {
		return m, s.ErrNoDolt()
	}
	if text == "" {
		m.ID = s.Dolt.current.Commit
		return m, nil
	}
	if rev, ok := strings.CutPrefix(text, timeline.DoltPrefix); ok {
		m.Point, err = s.Dolt.resolve(ctx, rev)
		return m, err
	}
	git := s.gitOf(ctx, text)
	end, isDate := git.date(ctx, text)
	if !isDate {
		commit, err := git.Resolve(ctx, text)
		if err := unlessNoExport(err); err != nil {
			return m, err
		}
		m.clock = new(git.clockOf(ctx, commit, text))
		end = m.clock.end()
	}
	tip, err := s.Dolt.commit(ctx, s.Dolt.current.Commit)
	if err != nil {
		return m, err
	}
	var passedMerge bool
	m.Point, passedMerge, err = asOf(ctx, s.Dolt, tip, end.In(s.now.Location()))
	m.needsReplay = m.clock != nil && (passedMerge || m.clock.Moved != nil)
	return m, err
}

// OpenMoment returns the beads of a moment.
func (s *Sources) OpenMoment(ctx context.Context, m Moment) (b Beads, err error) {
	if m.needsReplay {
		b, err = s.replayed(ctx, m.clock)
	} else {
		b, err = s.Open(ctx, m.Point)
	}
	if m.clock != nil {
		b.About.ClockCommit = m.clock.Commit
	}
	return b, err
}

// unlessNoExport returns err, unless it only says that a commit has no export.
func unlessNoExport(err error) error {
	if errors.Is(err, store.ErrNoExport) {
		return nil
	}
	return err
}
