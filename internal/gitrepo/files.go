package gitrepo

import (
	"context"
	"slices"
)

// Files returns the sorted paths that a commit added, changed or removed against
// its first parent. It needs no git program. If a shallow or partial
// clone cannot compare the two, the error is a [*MissingError].
func (db *Objects) Files(ctx context.Context, id ID) ([]string, error) {
	c, err := db.Commit(ctx, id)
	if err != nil {
		return nil, err
	}
	if c.Cut {
		return nil, db.ErrShallow()
	}
	var parent Commit
	if len(c.Parents) > 0 {
		if parent, err = db.Commit(ctx, c.Parents[0]); err != nil {
			return nil, err
		}
	}
	paths, err := db.diffTrees(ctx, nil, "", [2]ID{parent.Tree, c.Tree})
	slices.Sort(paths)
	return paths, err
}

// diffTrees appends the paths that differ between two trees; "" is an empty tree.
func (db *Objects) diffTrees(ctx context.Context, paths []string, prefix string, trees [2]ID) ([]string, error) {
	// A file and a directory of the same name are different things, so a directory's key ends in a slash.
	pairs := map[string][2]Entry{}
	for side, tree := range trees {
		if tree == "" {
			continue
		}
		dir, err := db.Dir(ctx, tree)
		if err != nil {
			return nil, err
		}
		for _, entry := range dir.Entries() {
			key := entry.Name
			if entry.IsDir() {
				key += "/"
			}
			pair := pairs[key]
			pair[side] = entry
			pairs[key] = pair
		}
	}
	for key, pair := range pairs {
		switch {
		case pair[0] == pair[1]:
		case pair[0].IsDir() || pair[1].IsDir():
			var err error
			if paths, err = db.diffTrees(ctx, paths, prefix+key, [2]ID{pair[0].ID, pair[1].ID}); err != nil {
				return nil, err
			}
		default:
			paths = append(paths, prefix+key)
		}
	}
	return paths, nil
}
