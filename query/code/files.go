package code

import (
	"slices"

	"bd-explore/indexer/commits"
	"bd-explore/indexer/document"
	"bd-explore/internal/bead"
	"bd-explore/internal/order"
	"bd-explore/query/link"
)

// filesOf returns the files that a bead's work changed or that its prose names, by
// their present paths and the most telling first. Those that are gone are left out.
func (c *Code) filesOf(id string, work []link.Link) []string {
	index := c.head.Commits
	moves := index.Moves()
	weights := map[string]float64{}
	for _, l := range work {
		for _, file := range codeFiles(index, l.Commit) {
			weights[moves.Latest(file, l.Commit.Row)] += l.Worth()
		}
	}
	if doc, found := c.beads.Find(id); found {
		for _, file := range c.head.FilesNamedBy(c.beads.Snapshot.Bead(doc)) {
			weights[moves.Latest(file, 0)]++
		}
	}
	delete(weights, "")
	return order.ByWeight(weights)
}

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

// codeFiles returns those outside .beads that a commit changed.
func codeFiles(index *commits.Index, commit *commits.Commit) (files []string) {
	for _, change := range index.Changes(commit.Row) {
		if commits.IsCode(change.Path) {
			files = append(files, change.Path)
		}
	}
	return files
}
