package commits

import (
	"testing"

	"bd-explore/internal/gitrepo/gittest"
)

func TestARevertStandsUntilItIsReverted(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	dir := t.TempDir()
	g.Commit("first", "f", "1")
	work := g.Commit("work", "f", "2")
	want := func(revert string) {
		t.Helper()
		ix, _ := open(t, g, dir)
		got := ""
		if c := ix.RevertedBy(ix.Find(work).Row); c != nil {
			got = c.ID
		}
		if got != revert || ix.RevertedBy(0) != nil {
			t.Errorf("reverted by %q, want %q", got, revert)
		}
	}
	revertLast := func() string {
		g.Git("revert", "--no-edit", "HEAD")
		return g.Git("rev-parse", "HEAD")
	}
	want("")
	first := revertLast()
	want(first)
	revertLast()
	want("")
	revertLast()
	want(first)
	g.Commit("This reverts commit " + work[:7] + "0123456789.")
	want(first)
	want(g.Commit("Undo it\n\nThis reverts commit " + work[:9] + " (work, 2026-01-01)."))
}

func TestAuthorsAreNamedByTheTipsMailmap(t *testing.T) {
	t.Parallel()
	g := gittest.New(t).With("GIT_AUTHOR_NAME=ann", "GIT_AUTHOR_EMAIL=ann@example.com")
	dir := t.TempDir()
	want := func(name string) {
		t.Helper()
		if ix, _ := open(t, g, dir); ix.Commit(0).Author != name {
			t.Errorf("the author is %q, want %q", ix.Commit(0).Author, name)
		}
	}
	g.Commit("first", "f", "1")
	g.Write(".mailmap", "Ann Lee <ann@example.com>\n")
	want("ann")
	g.Commit("map")
	want("Ann Lee")
	g.Git("rm", "-q", ".mailmap")
	g.Commit("unmap")
	want("ann")
}
