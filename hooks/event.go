package hooks

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bd-explore/indexer/store"
)

// Event is one call of a hook by git.
type Event struct {
	Name string
	Args []string // git's arguments to the hook
}

// Handle does what the event calls for in the store that at names, with
// catchUp to bring the index to HEAD. at.Dir and at.Env are the hook's own.
func (e Event) Handle(ctx context.Context, at store.Options, catchUp CatchUp) error {
	if e.Name == preCommit {
		return nil
	}
	if !slices.Contains(indexEvents(), e.Name) {
		return fmt.Errorf("no hook handles %q; run `bd-explore hooks install` again", e.Name)
	}
	// A checkout of files leaves HEAD alone, and post-commit has seen an amend.
	if e.Name == postCheckout && e.arg(2) == "0" || e.Name == postRewrite && e.arg(0) == "amend" {
		return nil
	}
	st, err := store.Find(at)
	if errors.Is(err, store.ErrNotFound) {
		return nil // this branch has none
	}
	if err != nil {
		return err
	}
	defer st.Close()
	if !inWorkTree(st) || e.Name != postRewrite && e.midRebase(st) {
		return nil
	}
	return catchUp(ctx, st)
}

// BringsBeads reports whether the rest of the hook may write to bd's database:
// bd's own lines, which come after ours, import what a pull or a checkout brought.
func (e Event) BringsBeads() bool { return e.Name == postMerge || e.Name == postCheckout }

// CatchUp has a store's index brought to HEAD, and does not wait for that.
type CatchUp func(context.Context, *store.Store) error

func (e Event) arg(i int) string {
	if i >= len(e.Args) {
		return ""
	}
	return e.Args[i]
}

// midRebase reports whether a rebase has further to go, and so will end in
// post-rewrite. One with nothing to replay ends at its first checkout.
func (e Event) midRebase(st *store.Store) bool {
	if !st.Repo.Rebasing() {
		return false
	}
	if e.Name != postCheckout {
		return true
	}
	todo := readFile(filepath.Join(st.Repo.GitDir, "rebase-merge", "git-rebase-todo"))
	for line := range strings.Lines(string(todo)) {
		line = strings.TrimSpace(line)
		if line != "" && line != "noop" && line[0] != '#' {
			return true
		}
	}
	return false
}
