package indexer

import (
	"cmp"
	"context"
	"slices"

	"bd-explore/indexer/source"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

const pastName = "past"

// Past is every state that a store's beads were ever in, the present included.
type Past struct {
	*timeline.Past
	// Latest is the present or, if that is gone, the last commit.
	Latest *State
}

// KnownPast is Open(All) as far as the history is indexed, which may be some commits
// ago. It is nil if none is, or if the store's history no longer has those commits.
func (s *Store) KnownPast(ctx context.Context) *State {
	s.choose(ctx)
	strands, err := s.sources.Strands(ctx, "")
	if err != nil {
		return nil
	}
	p := timeline.DecodePast(s.cache.DocNote(pastName))
	if p == nil || p.Basis.Ancestry != strands.Basis().Ancestry || !strands.Follow(ctx, p.Tips...) {
		t := strands.Known(ctx)
		if t == nil {
			return nil
		}
		p = t.Past(s.cache.Index)
	}
	state, _ := withPresent(ctx, s, p)
	return state
}

// openPast returns all that a store's history and its present hold.
func openPast(ctx context.Context, s *Store) (*State, error) {
	strands, err := s.sources.Strands(ctx, "")
	if err != nil {
		return nil, err
	}
	p, err := committedPast(ctx, s, strands)
	if err != nil {
		return nil, err
	}
	state, err := withPresent(ctx, s, p)
	if err != nil {
		return nil, err
	}
	if err := s.health.CheckHistory(ctx, p.Docs, p.Warnings); err != nil {
		return nil, err
	}
	return state, nil
}

// committedPast brings the stored past up to the strands of the present.
func committedPast(ctx context.Context, s *Store, strands source.Strands) (*timeline.Past, error) {
	p := timeline.DecodePast(s.cache.DocNote(pastName))
	if p != nil && p.Basis == strands.Basis() {
		return p, nil
	}
	if p == nil || !movePast(ctx, p, strands) {
		t, gaps, err := strands.Timeline(ctx)
		if err != nil {
			return nil, err
		}
		p = t.Past(s.cache.Index)
		p.Warnings = gaps
	}
	p.Basis = strands.Basis()
	return p, s.cache.SetDocNote(pastName, p.Encode())
}

// movePast takes p to the end of strands, if only code lies between.
func movePast(ctx context.Context, p *timeline.Past, strands source.Strands) bool {
	tip, isOnlyCode := strands.OnlyCodeSince(ctx, p.Basis)
	return isOnlyCode && p.MoveTip(tip)
}

// withPresent adds the present to p, and returns the state of All.
func withPresent(ctx context.Context, s *Store, p *timeline.Past) (*State, error) {
	warnings := s.health.OfHistory(slices.Clone(p.Warnings))
	latest, err := s.openPresent(ctx, Latest)
	if err != nil {
		if s.sources.IsDatabase {
			warnings = append(warnings, "the present is left out: "+err.Error())
		}
		if latest, err = s.openPoint(ctx, Latest, p.Tips[len(p.Tips)-1]); err != nil {
			return nil, err
		}
		latest.Today = s.now
	}
	p.AddPresent(latest.Snapshot, s.cache.Index)

	about := answer.Snapshot{History: true, WithPresent: latest.beads().IsUncommitted()}
	for _, tip := range p.Tips {
		named := s.Describe(tip)
		about.Source = named.Source
		about.Date = named.Date
		about.Commit = cmp.Or(named.Commit, about.Commit)
		about.DoltCommit = cmp.Or(named.DoltCommit, about.DoltCommit)
	}
	all := newState(All, source.Beads{Snapshot: s.cache.Index.Compose(p.Docs, warnings), About: about}, s.now)
	all.Warn(s.Behind()...)
	all.Past = &Past{Past: p, Latest: latest}
	return all, nil
}
