package source_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"bd-explore/indexer/cache"
	"bd-explore/indexer/indexertest"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/source"
	"bd-explore/indexer/store"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
	"bd-explore/query/answer"
)

// read calls f with the sources of a project, and returns how many lines that analysed.
func read(t *testing.T, p *indexertest.Project, f func(*source.Sources)) (analysed int) {
	t.Helper()
	st, err := store.Find(store.Options{Dir: p.Dir, Env: p.Env})
	p.Check(err)
	defer st.Close()
	index := snapshot.New(cache.PlaceOf(p.Env, st).Dir)
	defer index.Close()
	c := cache.New(index, st)
	p.Check(index.Use(func() error {
		sources := source.Choose(t.Context(), st, c, p.Env, indexertest.Now)
		defer sources.Close()
		f(sources)
		return nil
	}))
	return c.Analysed
}

func TestResolve(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	first := p.CommitOn(5, "a-1 open 1")
	late := p.At("2026-01-06T22:30:00Z").Commit("late") // the 7th, two hours east
	p.Git("checkout", "-qb", "side")
	side := p.At("2026-01-09T12:00:00Z").Commit("side")
	p.Git("checkout", "-q", "main")
	p.At("2026-01-12T12:00:00Z").Git("merge", "-q", "--no-ff", "side")
	merge := p.Git("rev-parse", "HEAD")
	p.Git("tag", "2026-01-20", first)
	p.Git("branch", "1d", side)

	read(t, p, func(s *source.Sources) {
		if got, _ := s.Resolve(t.Context(), "1d"); got.ID != side {
			t.Errorf("a branch named like an age: got %s", got.ID)
		}
	})
	read(t, indexertest.In(t, p.Clone()), func(s *source.Sources) {
		for text, want := range map[string]string{
			"2026-01-05": first, "2026-01-06": first, "2026-01-07": late, "2026-01-10": late, "2026-01": merge,
			"2026-01-06T22:30:00Z": late, "2026-01-06T22:29:59Z": first, "3d": late, "1w": late, "0d": merge,
			"2026-01-20": first, "side": side, "side~1": late, "HEAD^2": side, late[:10]: late,
		} {
			if got, err := s.Resolve(t.Context(), text); got.ID != want {
				t.Errorf("%s: got %s, %v; want %s", text, got.ID, err, want)
			}
		}
		for text, want := range map[string]string{
			"2025-12-31": "the history begins at 2026-01-05 14:00:00", "120d": "no commit as old as",
			"--all": "unknown revision", "nonsense": "or a date such as", "dolt:HEAD": "no Dolt history",
		} {
			if _, err := s.Resolve(t.Context(), text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %q", text, err, want)
			}
		}
	})
}

func TestADateSaysWhyItHasNoCommit(t *testing.T) {
	t.Parallel()
	resolve := func(p *indexertest.Project) (err error) {
		read(t, p, func(s *source.Sources) { _, err = s.Resolve(t.Context(), "2026-01-03") })
		return err
	}
	loose := indexertest.In(t, gittest.Scratch(t))
	p := indexertest.New(t)
	for project, want := range map[*indexertest.Project]error{loose: gitrepo.ErrNoRepository, p: gitrepo.ErrUnborn} {
		project.Write(indexertest.ExportPath, indexertest.Export("a-1 open 1"))
		if err := resolve(project); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	p.CommitOn(5, "a-1 open 1")
	p.CommitOn(9, "a-1 closed 9")
	if err := resolve(p); !errors.Is(err, source.ErrTooEarly) {
		t.Errorf("before the first commit: got %v", err)
	}
	if err := resolve(indexertest.In(t, p.Clone("--depth=1"))); !errors.As(err, new(*gitrepo.MissingError)) {
		t.Errorf("in a shallow clone: got %v", err)
	}
}

func TestATimelineFollowsHeadThroughMergesAndResets(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	want := func(step string, commits, analysed int) {
		t.Helper()
		got := read(t, p, func(s *source.Sources) {
			strands, err := s.Strands(t.Context(), "")
			p.Check(err)
			line, _, err := strands.Timeline(t.Context())
			p.Check(err)
			if line.Length != commits || line.Tip().ID != p.Git("rev-parse", "HEAD") {
				t.Errorf("%s: %d commits up to %s, want %d", step, line.Length, line.Tip().ID, commits)
			}
		})
		if got != analysed {
			t.Errorf("%s: analysed %d lines, want %d", step, got, analysed)
		}
	}
	first := p.CommitOn(2, "a-1 open 1", "a-2 open 1")
	p.Git("checkout", "-qb", "side")
	p.CommitOn(3, "a-1 closed 3", "a-2 open 1")
	p.Git("checkout", "-q", "main")
	p.Commit("Code", "main.go", "package main")
	want("at first", 2, 2)
	want("again", 2, 0)
	p.Git("merge", "-q", "--no-ff", "side")
	want("after a merge", 4, 1)
	p.Git("reset", "-q", "--hard", first)
	want("after a reset", 1, 0)
}

func TestThePresentIsTheWorkingFileOrElseHead(t *testing.T) {
	t.Parallel()
	p := indexertest.New(t)
	want := func(from answer.Source, size int) {
		t.Helper()
		read(t, p, func(s *source.Sources) {
			present, err := s.Present(t.Context())
			p.Check(err)
			if present.About.Source != from || present.Snapshot.Size() != size {
				t.Errorf("got %d beads from %s, want %d from %s", present.Snapshot.Size(), present.About.Source, size, from)
			}
		})
	}
	p.CommitOn(2, "a-1 open 1")
	p.Write(indexertest.ExportPath, indexertest.Export("a-1 open 1", "a-2 open 1"))
	want(answer.FromFile, 2)
	p.Check(os.Remove(p.Path(indexertest.ExportPath)))
	want(answer.FromCommit, 1)
}
