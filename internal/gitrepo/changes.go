package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Change is what a commit did to one file.
type Change struct {
	Kind ChangeKind
	Path string
	// From is the path that a renamed file had.
	From string
}

// ChangeKind is git's letter for a sort of change.
type ChangeKind byte

// The kinds. A change of a file's type counts as Modified.
const (
	Added    ChangeKind = 'A'
	Modified ChangeKind = 'M'
	Deleted  ChangeKind = 'D'
	Renamed  ChangeKind = 'R'
)

// Renames says which renames are looked for. It is an option of git diff.
type Renames string

// The ways to look for renames. Only SimilarRenames reads the files' content.
const (
	NoRenames      Renames = "--no-renames"
	ExactRenames   Renames = "-M100%"
	SimilarRenames Renames = "-M"
)

// Partial reports whether the clone was made with a filter, and so may lack objects.
func (r *Repo) Partial() bool {
	return r.setting("promisor") == "true" || r.setting("partialclone") != ""
}

// Changes returns what each commit changed against its first parent. Git stops
// at the first commit that it cannot compare. The changes of those before it then
// come with an error that is [ErrIncomplete].
func (r *Repo) Changes(ctx context.Context, commits []Commit, renames Renames) ([][]Change, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	var pairs bytes.Buffer
	for _, c := range commits {
		pairs.WriteString(string(c.ID))
		if len(c.Parents) > 0 {
			pairs.WriteString(" " + string(c.Parents[0]))
		}
		pairs.WriteByte('\n')
	}
	args := []string{"diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--name-status", "--ignore-submodules=none", "-l1000", string(renames)}
	out, err := r.program.runWith(ctx, func(cmd *exec.Cmd) { cmd.Stdin = &pairs }, args...)
	const died = 128
	if failed, ok := errors.AsType[*CommandError](err); ok && failed.status() == died || errors.Is(err, ErrNoGit) {
		err = fmt.Errorf("%w: %w", ErrIncomplete, err)
	} else if err != nil {
		return nil, err
	}
	return parseChanges(out), err
}

// ErrIncomplete means that git could not compare some commits with their parents.
var ErrIncomplete = errors.New("some commits cannot be compared")

// parseChanges reads "HASH M path R087 old new HASH ...", with a NUL after each field.
func parseChanges(out string) (all [][]Change) {
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	for out != "" {
		status := next()
		if ID(status).valid() {
			all = append(all, nil)
			continue
		}
		change := Change{Kind: ChangeKind(status[0])}
		switch change.Kind {
		case Added, Deleted:
		case Renamed:
			change.From = next()
		default:
			change.Kind = Modified
		}
		change.Path = next()
		all[len(all)-1] = append(all[len(all)-1], change)
	}
	return all
}
