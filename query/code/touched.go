package code

import (
	"cmp"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/query/link"
)

// Touched is the commits and the files that a path or a revision stands for.
type Touched struct {
	Hashes, Files []string
}

// TouchedAtPath returns the files of a path, a directory or a glob, and the commits that changed them.
func (c *Code) TouchedAtPath(text string) (t Touched, err error) {
	fromRoot := text != "." && !strings.HasPrefix(text, "./") && !strings.HasPrefix(text, "../")
	p, err := c.findPlace(text, fromRoot)
	t.Files = p.files
	for _, file := range p.files {
		for _, touch := range c.head.Commits.Follow(file) {
			t.Hashes = append(t.Hashes, c.head.Commits.Commit(touch.Row).ID)
		}
	}
	return t, err
}

// TouchedByRevision returns a commit with those that it merged, or the commits of A..B, and the files that they changed.
func (c *Code) TouchedByRevision(text string) (t Touched, err error) {
	var index *commits.Index
	var rows []commits.Row
	if from, to, isRange := strings.Cut(text, ".."); isRange {
		index, rows, err = c.repo.Between(c.ctx(), cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"))
	} else {
		var commit *commits.Commit
		if index, commit, err = c.repo.Find(c.ctx(), text); err == nil {
			rows = append(link.Merged(commit), commit.Row)
		}
	}
	for _, row := range rows {
		commit := index.Commit(row)
		t.Hashes = append(t.Hashes, commit.ID)
		t.Files = append(t.Files, codeFiles(index, commit)...)
	}
	return t, err
}
