package code

import (
	"slices"

	"bd-explore/indexer/document"
	"bd-explore/internal/bead"
)

// FilesOfCommit returns the files that a commit of HEAD's ancestry changed, by their present paths. Those that are gone are left out.
func (c *Code) FilesOfCommit(hash string) (files []string) {
	index := c.head.Commits
	commit := index.Find(hash)
	if commit == nil {
		return nil
	}
	moves := index.Moves()
	for _, file := range codeFiles(index, commit) {
		if latest := moves.Latest(file, commit.Row); latest != "" {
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
