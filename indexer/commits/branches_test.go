package commits

import (
	"slices"
	"testing"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/gitrepo/gittest"
)

func TestTheIndexOfBranchesServesUntilHeadHasOneOfTheirCommits(t *testing.T) {
	t.Parallel()
	g, dir := gittest.New(t), t.TempDir()
	g.Commit("root", "a", "1")
	g.Git("checkout", "-qb", "topic")
	g.Commit("begin", "b", "1")
	g.Commit("go on", "b", "2")
	g.Git("checkout", "-q", "main")
	repo, err := gitrepo.Find(g.Dir, g.Env)
	g.Check(err)
	t.Cleanup(func() { _ = repo.Close() })
	cache := NewCache(repo, dir)
	want := func(base string, apart ...string) {
		t.Helper()
		head, _ := open(t, g, dir)
		cache.ForgetPruned(t.Context())
		branches, err := repo.Branches(t.Context())
		g.Check(err)
		ix, err := cache.WithBranches(t.Context(), head, branches)
		g.Check(err)
		defer ix.Close()
		var got []string
		for row := ix.Base().Row + 1; row < ix.Tip().Row; row++ {
			got = append(got, ix.Commit(row).Subject)
		}
		if ix.Base().Subject != base || !slices.Equal(got, apart) {
			t.Errorf("got %q after %q, want %q after %q", got, ix.Base().Subject, apart, base)
		}
	}
	want("root", "begin", "go on")
	g.Commit("later", "a", "2")
	want("root", "begin", "go on")
	g.Git("merge", "-q", "-m", "merge", "topic~1")
	want("merge", "go on")
	g.Git("reset", "-q", "--hard", "HEAD~1")
	want("later", "begin", "go on")
}
