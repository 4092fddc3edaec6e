// Package commits is the index of a git history: what each commit says and which
// files it changed. It knows no beads. It keeps the words that could be ids, and
// a question resolves them, so one index serves every source of beads.
//
// An index follows from its tip alone. Its commits are numbered so that those of
// the main line, which is the tip and its first parents, each come last in their
// own ancestry. Two tips therefore have the same rows up to where their main lines
// part, and an index is kept as a stack of layers, each an immutable file:
//
//	file of A   rows 0 to 49,999
//	file of B   rows 50,000 to 50,002, resting on A's    three commits later
//	file of C   rows 49,990 to 49,994, resting on A's    a branch from A~10
//
// So a commit, an amendment or a switch of branch writes only a small layer, and
// asks git only for the commits that no file has. [Index.Check] folds a tall stack
// into one layer. A question reads and checks only the blocks that it needs, and a
// damaged file is made again when it is met.
package commits

import (
	"strings"
	"time"

	"bd-explore/internal/gitrepo"
	"bd-explore/internal/wire"
)

// Row is a commit's place in an index. A commit comes after its first parent's
// ancestry, and then after all else that it merges.
type Row int

// Commit is what an index holds of a commit, besides its message and its changes.
type Commit struct {
	Row     Row
	ID      string
	Parents []Row
	// Author is the name that the tip's .mailmap gives, or else the commit.
	Author string
	// AuthorTime is when it was written, and Time when it was committed.
	AuthorTime, Time time.Time
	Subject          string
	Mentions         []Mention
	// PullRequest is the number of the one that it merged or was squashed from, as "#12".
	PullRequest string
	// Files counts the files that it changed, and CodeFiles those outside .beads.
	Files, CodeFiles int
	// Merged counts the commits that a merge brought in, which are the rows just before it.
	Merged int
	// MergedBy is the merge that brought it in, or 0.
	MergedBy Row
	// Cut is set at the edge of a shallow clone, and Unread where the clone lacks
	// objects. The changes of such a commit are unknown.
	Cut, Unread bool

	// author is who the commit says wrote it.
	author gitrepo.Person
}

// IsMerge reports whether the commit has several parents.
func (c *Commit) IsMerge() bool { return len(c.Parents) > 1 }

// IsRevert reports whether the commit's subject is that of a revert.
func (c *Commit) IsRevert() bool { return strings.HasPrefix(c.Subject, revertSubject) }

// MergedRows returns the commits that a merge brought in.
func (c *Commit) MergedRows() (rows []Row) {
	for row := c.Row - Row(c.Merged); row < c.Row; row++ {
		rows = append(rows, row)
	}
	return rows
}

// OnlyBeads reports whether all that the commit changed is in .beads.
func (c *Commit) OnlyBeads() bool { return c.Files > 0 && c.CodeFiles == 0 }

// IsCode reports whether a path is outside every .beads directory.
func IsCode(path string) bool {
	return !strings.HasPrefix(path, ".beads/") && !strings.Contains(path, "/.beads/")
}

func (c *Commit) encode(w wire.Writer) wire.Writer {
	w.Text(c.ID)
	w.Text(c.author.Name)
	w.Text(c.author.Email)
	w.Time(c.AuthorTime)
	w.Time(c.Time)
	w.Text(c.Subject)
	w.Text(c.PullRequest)
	w.Int(c.Files)
	w.Int(c.CodeFiles)
	w.Int(c.Merged)
	w.Int(int(c.MergedBy))
	w.Bool(c.Cut)
	w.Bool(c.Unread)
	w.Int(len(c.Parents))
	for _, parent := range c.Parents {
		w.Int(int(parent))
	}
	for _, m := range c.Mentions {
		w.Text(m.Word)
		w.Int(int(m.Role))
	}
	return w
}

func decodeCommit(row Row, data []byte) *Commit {
	r := wire.NewReader(data)
	c := &Commit{
		Row: row, ID: r.Text(), author: gitrepo.Person{Name: r.Text(), Email: r.Text()},
		AuthorTime: r.Time(), Time: r.Time(), Subject: r.Text(),
		PullRequest: r.Text(), Files: r.Int(), CodeFiles: r.Int(), Merged: r.Int(), MergedBy: Row(r.Int()),
		Cut: r.Bool(), Unread: r.Bool(),
	}
	for range r.Len() {
		c.Parents = append(c.Parents, Row(r.Int()))
	}
	for r.More() {
		c.Mentions = append(c.Mentions, Mention{Word: r.Text(), Role: Role(r.Int())})
	}
	return c
}

func encodeChanges(w wire.Writer, changes []Change) wire.Writer {
	for _, change := range changes {
		w.Uint(uint64(change.Kind))
		w.Text(change.Path)
		w.Text(change.From)
	}
	return w
}

func decodeChanges(data []byte) (changes []Change) {
	for r := wire.NewReader(data); r.More(); {
		changes = append(changes, Change{Kind: ChangeKind(r.Uint()), Path: r.Text(), From: r.Text()})
	}
	return changes
}
