package hooks

import (
	"context"
	"testing"

	"bd-explore/indexer/store"
	"bd-explore/internal/gitrepo/gittest"
)

func TestARebaseIsIndexedOnceAtItsEnd(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Commit("base", ".beads/issues.jsonl", "")
	g.Commit("on the way")
	g.Commit("at the end")
	if _, err := g.Try("", "rebase", "--exec", "false", "HEAD~2"); err == nil {
		t.Fatal("the rebase did not stop")
	}
	for name, want := range map[string]bool{"post-commit": false, postCheckout: false, postRewrite: true} {
		indexed := false
		g.Check(Event{Name: name}.Handle(t.Context(), store.Options{Dir: g.Dir, Env: g.Env}, func(context.Context, *store.Store) error {
			indexed = true
			return nil
		}))
		if indexed != want {
			t.Errorf("%s indexed: %t", name, indexed)
		}
	}
}
