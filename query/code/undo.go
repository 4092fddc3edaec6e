package code

import (
	"cmp"
	"slices"

	"bd-explore/indexer/blame"
	"bd-explore/indexer/commits"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/fix"
)

// Undone is a fix of which a file of the work tree has lost a part.
type Undone struct {
	Commit *commits.Commit
	// Bead is the id of what it was for, or "".
	Bead string
	File string
	fix.Loss
}

// Undone returns the fixes that a file's uncommitted changes take something from, the greatest
// loss first. path is absolute, and only the lines of HEAD that pass isEdited count.
func (c *Code) Undone(path string, isEdited func(line string) bool) ([]Undone, error) {
	file := c.repo.Locate(path, true)
	if !c.head.Commits.Exists(file) || !commits.IsCode(file) || !fix.MayHold(file) {
		return nil, nil
	}
	change, err := c.changeOf(file, isEdited)
	if err != nil || len(change.Lines) == 0 {
		return nil, err
	}
	stretch := blame.Stretch{Commit: c.head.Commits.Tip(), Path: file}
	for _, n := range change.Lines {
		stretch.Lines = append(stretch.Lines, blame.Lines{First: n, Last: n})
	}
	origins, err := c.git.Last(c.ctx(), stretch)()
	if err != nil {
		return nil, err
	}
	var all []Undone
	for _, origin := range origins {
		commit := origin.Commit
		if len(commit.Parents) != 1 {
			continue
		}
		cause, isBug := c.causeOf(commit)
		if !fix.Is(commit.Subject, commit.CodeFiles, isBug) {
			continue
		}
		before, errBefore := c.textAt(c.head.Commits.Commit(commit.Parents[0]), origin.Path)
		after, errAfter := c.textAt(commit, origin.Path)
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return nil, err
		}
		if loss, isUndone := change.Undoes(before, after); isUndone {
			all = append(all, Undone{commit, cause, file, loss})
		}
	}
	slices.SortStableFunc(all, func(a, b Undone) int { return cmp.Compare(b.Share, a.Share) })
	return all, c.Err()
}

// changeOf compares a file of HEAD with that of the work tree, which may be gone.
func (c *Code) changeOf(file string, isEdited func(line string) bool) (*fix.Change, error) {
	head := c.head.Commits.Tip()
	committed, err := c.textAt(head, file)
	now := ""
	if err == nil && c.repo.OnDisk(file) {
		now, err = c.repo.Text(c.ctx(), head.ID, file)
	}
	if err != nil {
		return nil, err
	}
	return fix.Compare(committed, now, isEdited), nil
}

// textAt returns a file of a commit, or "" if it has none.
func (c *Code) textAt(commit *commits.Commit, file string) (string, error) {
	content, _, err := c.repo.FileAt(c.ctx(), commit.ID, file)
	return string(content), err
}

// causeOf returns a bead that a commit is known to be work on: a bug, if there is one.
func (c *Code) causeOf(commit *commits.Commit) (id string, isBug bool) {
	for _, l := range c.head.OfCommit(commit) {
		doc, exists := c.beads.Find(l.Bead)
		if !exists || !l.IsCause() || l.How == answer.Inferred {
			continue
		}
		card := c.beads.Snapshot.Card(doc)
		if card.Status == bead.Tombstone {
			continue
		}
		if card.Type == "bug" {
			return l.Bead, true
		}
		id = cmp.Or(id, l.Bead)
	}
	return id, false
}
