package indexer

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/timeline"
	"bd-explore/indexer/writings"
	"bd-explore/internal/when"
)

// writingsDir is the directory of the writings' index, within the store's.
const writingsDir = "writings"

// Writings returns the commit messages and documents that go with a state of the
// store: those of the code's commit at that time, or of HEAD. The error may be ErrNoCode.
func (s *Store) Writings(ctx context.Context, state *State) (*writings.Writings, error) {
	code, err := s.Code()
	if err != nil {
		return nil, err
	}
	index, err := commitsAt(ctx, s, code, state)
	if err != nil {
		return nil, err
	}
	return writings.Open(ctx, s.writingsCache(), code.repo, index)
}

// writingsCache is written as the store's own cache is.
func (s *Store) writingsCache() *cache.Cache {
	if s.writings == nil {
		s.writings = s.borrow(writingsDir)
	}
	s.writings.Mode = s.cache.Mode
	return s.writings
}

// commitsAt returns the ancestry of the code's commit that goes with a state. If the
// state is in no commit of the code's, as one of Dolt's is not, they meet by time.
func commitsAt(ctx context.Context, s *Store, code *Code, state *State) (*commits.Index, error) {
	rev := state.At.revision()
	if rev == "" {
		return code.Head(ctx)
	}
	if commit := cmp.Or(state.About.Commit, &state.About.ClockCommit); *commit != "" && code.holdsBeads(s) {
		return code.Ancestry(ctx, *commit)
	}
	until := state.Today
	if span, isDate := when.Parse(rev, s.now); isDate {
		until = span.End
	} else if !strings.HasPrefix(rev, timeline.DoltPrefix) {
		if id, err := code.repo.Resolve(ctx, rev); err == nil {
			return code.Ancestry(ctx, string(id))
		}
	}
	head, err := code.Head(ctx)
	if err != nil {
		return nil, err
	}
	commit := head.Commit(commits.Row(head.Len() - 1))
	for commit.Time.After(until) {
		if len(commit.Parents) == 0 {
			return nil, fmt.Errorf("%w, and none is so old", ErrNoCode)
		}
		commit = head.Commit(commit.Parents[0])
	}
	return code.Ancestry(ctx, commit.ID)
}
