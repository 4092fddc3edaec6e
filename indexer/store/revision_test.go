package store

import (
	"errors"
	"strings"
	"testing"
	"time"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
)

func TestResolveCommit(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	first := g.At("2026-01-05T12:00:00Z").Commit("first", issues, "1")
	late := g.At("2026-01-06T22:30:00Z").Commit("late") // the 7th, two hours east
	g.Git("checkout", "-qb", "side")
	side := g.At("2026-01-09T12:00:00Z").Commit("side")
	g.Git("checkout", "-q", "main")
	g.At("2026-01-12T12:00:00Z").Git("merge", "-q", "--no-ff", "side")
	merge := g.Git("rev-parse", "HEAD")
	g.Git("tag", "2026-01-20", first)
	g.Git("branch", "1d", side)
	now := time.Date(2026, 1, 14, 12, 0, 0, 0, time.FixedZone("", 2*3600))

	s := find(t, g.Clone(), "")
	for text, want := range map[string]string{
		"2026-01-05": first, "2026-01-06": first, "2026-01-07": late, "2026-01-10": late, "2026-01": merge,
		"2026-01-06T22:30:00Z": late, "2026-01-06T22:29:59Z": first, "3d": late, "1w": late, "0d": merge,
		"2026-01-20": first, "side": side, "side~1": late, "HEAD^2": side, late[:10]: late,
	} {
		if got, err := s.ResolveCommit(t.Context(), text, now); string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
	if got, _ := find(t, g, "").ResolveCommit(t.Context(), "1d", now); string(got) != side {
		t.Errorf("a branch named like an age: got %s", got)
	}
	if _, err := s.ResolveCommit(t.Context(), "2025-12", now); !errors.Is(err, ErrTooEarly) {
		t.Errorf("before the first commit: got %v, want ErrTooEarly", err)
	}
	for text, want := range map[string]string{
		"2025-12-31": "the history begins at 2026-01-05 14:00:00", "120d": "no commit as old as",
		"--all": "unknown revision", "nonsense": "or a date such as", "": "unknown revision",
	} {
		if _, err := s.ResolveCommit(t.Context(), text, now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestOriginNeverStandsInForALocalBranch(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	for range 3 {
		g.Commit("step", issues, "x")
	}
	g = g.Clone()
	g.Git("reset", "-q", "--hard", "HEAD~2")
	for _, text := range []string{"HEAD~1", "@~1", "main~1"} {
		if id, err := find(t, g, "").ResolveCommit(t.Context(), text, time.Now()); !errors.Is(err, gitrepo.ErrUnknownRevision) {
			t.Errorf("%s: got %s, %v", text, id, err)
		}
	}
}

func TestResolveCommitWithoutHistory(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Write(issues, "x")
	for _, text := range []string{"HEAD", "HEAD~1", "3d"} {
		if _, err := committed(t, find(t, g, ""), text); !errors.Is(err, gitrepo.ErrUnborn) {
			t.Errorf("%s before any commit: got %v", text, err)
		}
	}
	g.At("2026-01-05T12:00:00Z").Commit("old")
	g.At("2026-01-09T12:00:00Z").Commit("new")
	s := find(t, g.Clone("--depth=1"), "")
	for _, text := range []string{"HEAD~1", "2026-01-06"} {
		if _, err := committed(t, s, text); !errors.As(err, new(*gitrepo.MissingError)) {
			t.Errorf("%s in a shallow clone: got %v", text, err)
		}
	}
}

func TestNearestExport(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	var commits []string
	for _, has := range "--x-----x-" {
		if has == 'x' {
			g.Write(issues, "x")
		} else {
			g.Git("rm", "-q", "--ignore-unmatch", issues)
		}
		commits = append(commits, g.Commit("step"))
	}
	s := find(t, g, "")
	for from, want := range map[int]int{0: 2, 3: 2, 5: 2, 6: 8, 9: 8} {
		if got, ok := s.NearestExport(t.Context(), gitrepo.ID(commits[from])); !ok || string(got.ID) != commits[want] {
			t.Errorf("from commit %d: got %s, want commit %d", from, got.ID, want)
		}
	}
	g.Git("checkout", "-q", commits[1])
	if got, ok := s.NearestExport(t.Context(), gitrepo.ID(commits[0])); ok {
		t.Errorf("found %s in a history without exports", got.ID)
	}
}
