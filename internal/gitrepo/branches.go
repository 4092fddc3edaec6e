package gitrepo

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const branchPrefix = "refs/heads/"

// Branch is a local branch.
type Branch struct {
	Name string
	Tip  ID
}

// Branches returns the local branches, by name. Like git, it passes over a damaged one.
func (r *Repo) Branches(ctx context.Context) ([]Branch, error) {
	tips, err := r.native.branches()
	if err != nil {
		tips, err = r.program.branches(ctx)
	}
	var branches []Branch
	for _, ref := range slices.Sorted(maps.Keys(tips)) {
		if tips[ref] != "" {
			branches = append(branches, Branch{strings.TrimPrefix(ref, branchPrefix), tips[ref]})
		}
	}
	return branches, err
}

// branches returns the tips by their refs.
func (n *native) branches() (map[string]ID, error) {
	if n.usesReftable() {
		return nil, errDeclined
	}
	packed, err := n.packedRefs(branchPrefix)
	if err != nil {
		return nil, err
	}
	tips := map[string]ID{}
	for _, ref := range packed {
		tips[ref.name] = ref.id
	}
	loose := os.DirFS(filepath.Join(n.commonDir, branchPrefix))
	return tips, fs.WalkDir(loose, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isRefName(name) {
			tips[branchPrefix+name], _ = n.fullRef(branchPrefix + name)
		}
		return err
	})
}

func (p *program) branches(ctx context.Context) (map[string]ID, error) {
	out, err := p.run(ctx, "for-each-ref", "--format=%(objectname) %(refname)", branchPrefix)
	tips := map[string]ID{}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		tips[ref] = ID(id)
	}
	return tips, err
}
