package store

import (
	"errors"
	"testing"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
)

func TestOriginNeverStandsInForALocalBranch(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	for range 3 {
		g.Commit("step", issues, "x")
	}
	g = g.Clone()
	g.Git("reset", "-q", "--hard", "HEAD~2")
	for _, text := range []string{"HEAD~1", "@~1", "main~1"} {
		if id, err := find(t, g, "").History().ResolveRevision(t.Context(), text); !errors.Is(err, gitrepo.ErrUnknownRevision) {
			t.Errorf("%s: got %s, %v", text, id, err)
		}
	}
}

func TestResolveRevisionWithoutHistory(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Write(issues, "x")
	for _, text := range []string{"HEAD", "HEAD~1"} {
		if _, err := committed(t, find(t, g, ""), text); !errors.Is(err, gitrepo.ErrUnborn) {
			t.Errorf("%s before any commit: got %v", text, err)
		}
	}
	g.At("2026-01-05T12:00:00Z").Commit("old")
	g.At("2026-01-09T12:00:00Z").Commit("new")
	s := find(t, g.Clone("--depth=1"), "")
	for _, text := range []string{"HEAD~1"} {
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
		if got, ok := s.History().NearestExport(t.Context(), gitrepo.ID(commits[from])); !ok || string(got.ID) != commits[want] {
			t.Errorf("from commit %d: got %s, want commit %d", from, got.ID, want)
		}
	}
	g.Git("checkout", "-q", commits[1])
	if got, ok := s.History().NearestExport(t.Context(), gitrepo.ID(commits[0])); ok {
		t.Errorf("found %s in a history without exports", got.ID)
	}
}

func TestAnEmptyExportIsNeverTheNearest(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	full := g.Commit("full", issues, "x")
	g.Commit("emptied", issues, "")
	g.Git("rm", "-q", issues)
	removed := g.Commit("removed", ".beads/config.yaml", "")
	if got, _ := find(t, g, "").History().NearestExport(t.Context(), gitrepo.ID(removed)); string(got.ID) != full {
		t.Errorf("got %s, want %s", got.ID, full)
	}
}
