package gitrepo

import (
	"context"

	"github.com/go-git/go-git/v5/plumbing"
)

// Log returns the commits reachable from tip and from none of exclude, in which
// commits that no longer exist are ignored. Parents come before their children.
// Without git it has to read all of the excluded history.
func (db *Objects) Log(ctx context.Context, tip ID, exclude []ID) ([]Commit, error) {
	if _, err := db.Commit(ctx, tip); err != nil { // git would ignore a missing tip too
		return nil, err
	}
	args := []string{"rev-list", "--topo-order", "--reverse", "--ignore-missing", string(tip), "--not"}
	for _, id := range exclude {
		if err := id.check(); err != nil {
			return nil, err
		}
		args = append(args, string(id))
	}
	listed, err := db.program.run(ctx, append(args, "--")...)
	if err != nil {
		return db.walk(ctx, tip, exclude)
	}
	var commits []Commit
	err = db.readEach(ctx, parseIDs(listed), plumbing.CommitObject, func(id ID, data []byte) error {
		c, err := parseCommit(id, string(data), db.currentLineage())
		if err == nil {
			commits = append(commits, c)
		}
		return err
	})
	return commits, err
}

// walk is Log without git.
func (db *Objects) walk(ctx context.Context, tip ID, exclude []ID) (commits []Commit, err error) {
	seen := map[ID]bool{}
	var visit func(ids []ID, isWanted bool) error
	visit = func(ids []ID, isWanted bool) error {
		for _, id := range ids {
			if seen[id] {
				continue
			}
			c, err := db.Commit(ctx, id)
			if IsMissing(err) && !isWanted {
				continue
			}
			seen[id] = true
			if err == nil {
				err = visit(c.Parents, isWanted)
			}
			if err != nil {
				return err
			}
			if isWanted {
				commits = append(commits, c)
			}
		}
		return nil
	}
	if err := visit(exclude, false); err != nil {
		return nil, err
	}
	err = visit([]ID{tip}, true)
	return commits, err
}
