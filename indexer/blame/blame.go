// Package blame has git tell which commits wrote some lines, and how the work tree differs from a commit.
//
// Git would compare every commit with its parent to find the few that changed a file. The
// index of commits knows those, so git is shown a history without the others: see route.go.
package blame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"bd-explore/indexer/commits"
	"bd-explore/internal/gitrepo"
)

// Reader asks git about the commits of an index. Like that, it is not safe for concurrent use.
type Reader struct {
	repo  *gitrepo.Repo
	index *commits.Index
	// running has an element for each git that runs in the background.
	running chan struct{}
}

// NewReader returns a Reader.
func NewReader(repo *gitrepo.Repo, index *commits.Index) *Reader {
	return &Reader{repo, index, make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// Edits returns the tracked files of the work tree whose text or name differs from that
// in a commit, in more than white space. Given paths, it looks at only those.
func (r *Reader) Edits(ctx context.Context, since *commits.Commit, paths ...string) ([]Edit, error) {
	// Unlike git diff, this never writes the index.
	command := []string{"diff-index", "--unified=0", "-w", "-M", "--ignore-submodules"}
	out, err := r.repo.Git(ctx, slices.Concat(defaults, command, plainPatch, []string{since.ID, "--"}, paths)...)
	return parseEdits(out), r.explain(err)
}

// MergeBase returns the last commit that a revision shares with the index.
func (r *Reader) MergeBase(ctx context.Context, rev string) (*commits.Commit, error) {
	id, err := r.repo.Resolve(ctx, rev)
	if err != nil {
		return nil, r.explain(err)
	}
	if known := r.index.Find(string(id)); known != nil {
		return known, nil
	}
	tip := r.index.Tip().ID
	base, err := r.repo.Git(ctx, "merge-base", tip, string(id))
	if failed, ok := errors.AsType[*gitrepo.CommandError](err); ok && failed.Stderr == "" {
		return nil, fmt.Errorf("%s and %s have no common ancestor in this clone", gitrepo.ID(tip).Short(), id.Short())
	}
	if err != nil {
		return nil, r.explain(err)
	}
	return r.index.Find(base), r.index.Err()
}

// defaults puts git's own in place of each of the user's settings that would change what a comparison finds.
var defaults = []string{
	"--literal-pathspecs", "-c", "diff.algorithm=myers", "-c", "diff.indentHeuristic=true",
	"-c", "diff.renames=true", "-c", "diff.renameLimit=1000", "-c", "diff.orderFile=" + os.DevNull,
}

// explain puts a failure of git's in a user's terms.
func (r *Reader) explain(err error) error {
	failed, ok := errors.AsType[*gitrepo.CommandError](err)
	if !ok {
		return err
	}
	return cmp.Or(r.repo.Refusal(), errors.New("git: "+failed.Reason()))
}
