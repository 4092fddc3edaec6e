package commits

import (
	"context"
	"errors"
	"strings"

	"bd-explore/internal/gitrepo"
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

// renames says which are looked for. It is an option of git diff.
type renames string

// The ways to look for renames. Only similarRenames reads the files' content.
const (
	noRenames      renames = "--no-renames"
	exactRenames   renames = "-M100%"
	similarRenames renames = "-M"
)

// diffTree returns what each commit changed against its first parent. It stops at the
// first that git cannot compare, since the clone lacks something or there is no git.
func (c *Cache) diffTree(ctx context.Context, records []*record, sought renames) ([][]Change, error) {
	var pairs strings.Builder
	for _, r := range records {
		pairs.WriteString(r.ID)
		if len(r.parents) > 0 {
			pairs.WriteString(" " + r.parents[0])
		}
		pairs.WriteByte('\n')
	}
	out, err := c.repo.GitFed(ctx, pairs.String(),
		"diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--name-status", "--ignore-submodules=none", "-l1000", string(sought))
	failed, ok := errors.AsType[*gitrepo.CommandError](err)
	if err == nil || ok && failed.Died() || errors.Is(err, gitrepo.ErrNoGit) {
		return parseChanges(out), nil
	}
	return nil, err
}

// parseChanges reads "HASH M path R087 old new HASH ...", with a NUL after each field.
func parseChanges(out string) (all [][]Change) {
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	for out != "" {
		status := next()
		if len(status) > len("R100") { // a hash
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
