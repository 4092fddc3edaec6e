package source_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"bd-explore/indexer/indexertest"
	"bd-explore/indexer/source"
)

// outline describes HEAD's timeline without the numbers of its versions.
func outline(t *testing.T, p *indexertest.Project) string {
	t.Helper()
	var text strings.Builder
	read(t, p, func(s *source.Sources) {
		strands, err := s.Strands(t.Context(), "")
		p.Check(err)
		line, _, err := strands.Timeline(t.Context())
		p.Check(err)
		fmt.Fprintln(&text, line.Length, "commits,", line.Docs().Len(), "versions")
		for _, c := range line.Commits {
			fmt.Fprintln(&text, c.Short(), c.Key, c.From, c.Added().Docs().Len())
		}
	})
	return text.String()
}

func TestASplicedTimelineIsThatOfAFreshIndex(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	p := indexertest.New(t)
	p.CommitOn(1, "a-1 open 1")
	for range 20 {
		p.Git("commit", "-q", "--allow-empty", "-m", "Early")
	}
	for step := range 60 {
		// The dates are in no order, and many are the same.
		git := p.At(fmt.Sprintf("2026-01-0%dT12:00:00Z", 1+random.IntN(4)))
		name := fmt.Sprint("step", step)
		switch random.IntN(8) {
		case 0, 1:
			git.Commit(name, indexertest.ExportPath, indexertest.Export("a-1 open 1", name+" open 1"))
		case 2:
			git.Git("commit", "-q", "--allow-empty", "--amend", "-m", name)
		case 3:
			git.Git("checkout", "-q", fmt.Sprint("HEAD~", 1+random.IntN(3)))
		case 4:
			git.Git("merge", "-q", "--no-ff", "-s", "ours", "-m", name, fmt.Sprintf("HEAD@{%d}", random.IntN(8)))
		default:
			git.Commit(name, "code", name)
		}
		if got, want := outline(t, p), outline(t, indexertest.In(t, p.Repo)); got != want {
			t.Fatalf("after step %d:\n%s\nwant:\n%s", step, got, want)
		}
	}
}
