package gitrepo

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Branch is a local branch.
type Branch struct {
	Name string
	Tip  ID
}

// Branches returns the local branches, by name. Like git, it passes over a damaged one.
func (r *Repo) Branches(ctx context.Context) ([]Branch, error) {
	const prefix = "refs/heads/"
	tips, err := refsUnder(ctx, r.native, r.program, prefix)
	var branches []Branch
	for _, ref := range slices.Sorted(maps.Keys(tips)) {
		if tips[ref] != "" {
			branches = append(branches, Branch{strings.TrimPrefix(ref, prefix), tips[ref]})
		}
	}
	return branches, err
}

// refsUnder returns the refs in a directory, which ends in a slash, by their full names.
func refsUnder(ctx context.Context, n *native, p *program, dir string) (map[string]ID, error) {
	refs, err := n.refsUnder(dir)
	if err == nil {
		return refs, nil
	}
	out, err := p.run(ctx, "for-each-ref", "--format=%(objectname) %(refname)", dir)
	refs = map[string]ID{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs[name] = ID(id)
	}
	return refs, err
}

func (n *native) refsUnder(dir string) (map[string]ID, error) {
	if n.usesReftable() {
		return nil, errDeclined
	}
	packed, err := n.packedRefs(dir)
	if err != nil {
		return nil, err
	}
	refs := map[string]ID{}
	for _, ref := range packed {
		refs[ref.name] = ref.id
	}
	loose := os.DirFS(filepath.Join(n.commonDir, dir))
	return refs, fs.WalkDir(loose, ".", func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) { // git removes a directory that is empty
			return nil
		}
		if err == nil && !entry.IsDir() && isRefName(name) {
			refs[dir+name], _ = n.fullRef(dir + name)
		}
		return err
	})
}
