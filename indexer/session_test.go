package indexer_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"bd-explore/indexer"
	"bd-explore/indexer/indexertest"
	"bd-explore/indexer/store"
	"bd-explore/query/answer"
)

func TestAStoreIsOneHoweverItIsReached(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.Write("lib/"+indexertest.ExportPath, indexertest.Export("lib-1 open 1"), ".beads/routes.jsonl", `{"prefix":"lib-","path":"lib"}`+"\n")
	p.CommitOn(2, "a-1 open 1")
	p.Check(p.Pool.Serve(t.Context(), indexer.Options{}, func(s *indexer.Session) error {
		find := func(path string) *indexer.Store {
			st, err := s.Find(path)
			p.Check(err)
			return st
		}
		root := find("")
		link, _ := root.Settings().Route("lib-1")
		routed, err := s.Follow(link)
		p.Check(err)
		if root != find(".beads") || routed != find("lib") || routed == root || routed.Name() != "lib" {
			t.Errorf("the stores are %s and %s", root.Name(), routed.Name())
		}
		return nil
	}))
}

func TestEachGivesTheErrorsInOrder(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.Write("x.jsonl", indexertest.Export("x-1 open 1"), "y.jsonl", indexertest.Export("y-1 open 1"))
	refused := errors.New("refused")
	p.Check(p.Pool.Serve(t.Context(), indexer.Options{}, func(s *indexer.Session) error {
		var stores []*indexer.Store
		for _, path := range []string{"x.jsonl", "y.jsonl"} {
			st, err := s.Find(path)
			p.Check(err)
			stores = append(stores, st)
		}
		got := make([]string, len(stores))
		errs := s.Each(len(stores), func(i int) error {
			state, err := stores[i].Open(t.Context(), indexer.Committed)
			if err != nil {
				return err
			}
			got[i] = held(state)
			return []error{nil, refused}[i]
		})
		if !slices.Equal(got, []string{"x-1 open", "y-1 open"}) || !slices.Equal(errs, []error{nil, refused}) {
			t.Errorf("got %q and %v", got, errs)
		}
		return nil
	}))
}

func status(t *testing.T, p *indexertest.Project) (a *answer.Status) {
	t.Helper()
	p.Ask(func(s *indexer.Store) { a = s.Status(t.Context()) })
	return a
}

func TestARequestStartsAgainOnlyForDamage(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(2, "a-1 open 1")
	calls := func() (n int) {
		p.Ask(func(s *indexer.Store) {
			n++
			state, err := s.Open(t.Context(), indexer.Committed)
			p.Check(err)
			state.Snapshot.All() // which checks the segments
			if held(state) != "a-1 open" {
				t.Errorf("got %q", held(state))
			}
		})
		return n
	}
	if n := calls(); n != 1 {
		t.Errorf("%d calls with a new index", n)
	}
	segments, err := filepath.Glob(filepath.Join(status(t, p).Cache, "*", "*.seg"))
	p.Check(err)
	p.Pool.Close()
	data, err := os.ReadFile(segments[0])
	p.Check(err)
	data[len(data)/2] ^= 1
	p.Check(os.WriteFile(segments[0], data, 0o600))
	if n := calls(); n != 2 {
		t.Errorf("%d calls with a damaged index", n)
	}
}

func TestAHookLeavesAllReadingToTheBackground(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(2, "a-1 open 1")
	head := p.CommitOn(4, "a-1 closed 3")
	st, err := store.Find(store.Options{Dir: p.Dir, Env: p.Env})
	p.Check(err)
	defer st.Close()

	p.Check(p.Pool.CatchUp(t.Context(), st))
	if index := status(t, p).Index; index != nil || p.Detached != 1 {
		t.Errorf("after the hook the index is %+v, and %d indexers were started", index, p.Detached)
	}
	p.Check(p.Pool.IndexInTurn(t.Context(), ""))
	if index := status(t, p).Index; *index.Commit != head || index.History == nil || *index.History != head {
		t.Errorf("after the background's turn the index is %+v", index)
	}
}

func TestTheHistoryIsIndexedOnceAskedForAndThroughARebuild(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.CommitOn(2, "a-1 open 1")
	p.CommitOn(4, "a-1 closed 3")
	for i, step := range []struct {
		all, rebuild      bool
		commits, analysed int
	}{{analysed: 1}, {all: true, commits: 2, analysed: 1}, {commits: 2}, {rebuild: true, commits: 2, analysed: 2}} {
		a, err := p.Pool.Index(t.Context(), "", indexer.Options{Rebuild: step.rebuild}, step.all)
		p.Check(err)
		if a.Commits != step.commits || a.Analysed != step.analysed {
			t.Errorf("step %d: %d commits and %d lines, want %+v", i, a.Commits, a.Analysed, step)
		}
	}
}

func TestIndexCountsWritingsApartFromBeads(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	p.Commit("Explain it", indexertest.ExportPath, indexertest.Export("a-1 open 1"), "README.md", "# One\na\n# Two\nb")
	for _, want := range [][2]int{{1, 3}, {0, 0}} {
		a, err := p.Pool.Index(t.Context(), "", indexer.Options{}, false)
		p.Check(err)
		if got := [2]int{a.Analysed, a.AnalysedWritings}; got != want {
			t.Errorf("analysed %v lines and writings, want %v", got, want)
		}
	}
}
