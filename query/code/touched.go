package code

import (
	"cmp"
	"slices"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/indexer/document"
	"bd-explore/internal/bead"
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

// FilesOfCommit returns the files that a commit of HEAD's ancestry changed, by their present paths. Those that are gone are left out.
func (c *Code) FilesOfCommit(hash string) (files []string) {
	index := c.head.Commits
	commit := index.Find(hash)
	if commit == nil {
		return nil
	}
	for _, file := range codeFiles(index, commit) {
		if latest := index.Latest(file, commit.Row); latest != "" {
			files = append(files, latest)
		}
	}
	return files
}

// DocumentsNamedBy returns the paths of the documents that a bead's spec_id or prose names.
func (c *Code) DocumentsNamedBy(b *bead.Bead) []string {
	const most = 3
	files := slices.Concat(c.head.FilesNamedBy(&bead.Bead{Description: b.SpecID}), c.head.FilesNamedBy(b))
	var documents []string
	for _, file := range files {
		if document.Is(file) && !slices.Contains(documents, file) && len(documents) < most {
			documents = append(documents, file)
		}
	}
	return documents
}
