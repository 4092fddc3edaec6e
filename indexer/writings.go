package indexer

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/indexer/writings"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/when"
)

// writingsDir is the directory of the writings' index, within the store's.
const writingsDir = "writings"

// Writings returns the commit messages and documents that go with a state of the
// store: those of the code's commit at that time, or of HEAD. The error may be ErrNoCode.
func (s *Store) Writings(ctx context.Context, state *State) (*writings.Writings, error) {
	if state.At.revision() == "" {
		return s.headWritings(ctx)
	}
	return s.openWritings(ctx, func(code *Code) (gitrepo.ID, error) { return commitAt(ctx, s, code, state) })
}

// BesideWritings calls open, which opens the state that at means. Meanwhile it
// indexes the Writings that go with that, unless it takes the state to tell which they are.
func (s *Store) BesideWritings(ctx context.Context, at At, open func()) {
	if _, err := s.Code(); err != nil || at.revision() != "" {
		open()
		return
	}
	snapshot.Together(open, func() { _, _ = s.headWritings(ctx) }) // Writings returns the error
}

func (s *Store) headWritings(ctx context.Context) (*writings.Writings, error) {
	if s.ofHead == nil {
		s.ofHead = sync.OnceValues(func() (*writings.Writings, error) {
			return s.openWritings(ctx, func(code *Code) (gitrepo.ID, error) { return code.head(ctx) })
		})
	}
	return s.ofHead()
}

// openWritings returns those of the commit that choose returns.
func (s *Store) openWritings(ctx context.Context, choose func(*Code) (gitrepo.ID, error)) (*writings.Writings, error) {
	code, err := s.Code()
	if err != nil {
		return nil, err
	}
	tip, err := choose(code)
	if err != nil {
		return nil, err
	}
	return writings.Open(ctx, s.writingsCache(), code.repo, tip, func() (*commits.Index, error) { return code.Ancestry(ctx, string(tip)) })
}

// writingsCache is written as the store's own cache is.
func (s *Store) writingsCache() *cache.Cache {
	if s.writings == nil {
		s.writings = s.borrow(writingsDir)
	}
	s.writings.Mode = s.cache.Mode
	return s.writings
}

// commitAt returns the code's commit that goes with the state of a revision or a date. If
// the state is in no commit of the code's, as one of Dolt's is not, they meet by time.
func commitAt(ctx context.Context, s *Store, code *Code, state *State) (gitrepo.ID, error) {
	if commit := cmp.Or(state.About.Commit, &state.About.ClockCommit); *commit != "" && code.holdsBeads(s) {
		return gitrepo.ID(*commit), nil
	}
	rev := state.At.revision()
	until := state.Today
	if span, isDate := when.Parse(rev, s.now); isDate {
		until = span.End
	} else if !strings.HasPrefix(rev, timeline.DoltPrefix) {
		if id, err := code.repo.Resolve(ctx, rev); err == nil {
			return id, nil
		}
	}
	head, err := code.Head(ctx)
	if err != nil {
		return "", err
	}
	commit := head.Tip()
	for commit.Time.After(until) {
		if len(commit.Parents) == 0 {
			return "", fmt.Errorf("%w, and none is so old", ErrNoCode)
		}
		commit = head.Commit(commit.Parents[0])
	}
	return gitrepo.ID(commit.ID), nil
}
