// Package code reads beads together with the commits of their repository: the work
// on a bead, the beads behind a path or a commit, and those behind some lines.
package code

import (
	"cmp"
	"context"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/blame"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/query/corpus"
	"bd-explore/query/link"
)

// Code is some beads together with the commits of the repository.
type Code struct {
	beads *corpus.Beads
	repo  *indexer.Code
	notes []indexer.Note
	// git follows lines through HEAD's ancestry.
	git *blame.Reader
	// head links the beads with HEAD's ancestry.
	head    *link.Linker
	linkers map[*commits.Index]*link.Linker
	// idParts holds the prefixes and suffixes of the beads' ids. It is nil until it is needed.
	idParts map[string]bool
}

// Open returns the code of some beads, and has the answer say what history the
// clone lacks. The error may be indexer.ErrNoCode.
func Open(b *corpus.Beads) (*Code, error) {
	c, err := open(b)
	if err == nil {
		b.Store.Warn(c.repo.Gaps(c.head.Commits)...)
	}
	return c, err
}

func open(b *corpus.Beads) (*Code, error) {
	repo, err := b.Store.Index.Code()
	if err != nil {
		return nil, err
	}
	index, err := repo.Head(b.Store.Context())
	if err != nil {
		return nil, err
	}
	c := &Code{beads: b, repo: repo, git: repo.Blame(index), linkers: map[*commits.Index]*link.Linker{}}
	if c.notes, err = b.Store.Index.Notes(c.ctx()); err != nil {
		b.Store.Warn(err.Error())
	}
	c.head = c.linker(index)
	return c, nil
}

func (c *Code) ctx() context.Context { return c.beads.Store.Context() }

// linker returns what links the beads with the commits of an index.
func (c *Code) linker(index *commits.Index) *link.Linker {
	if c.linkers[index] == nil {
		c.linkers[index] = link.New(index, c.beads.Snapshot, names{c})
		for _, note := range c.notes {
			c.linkers[index].AddNote(note.Commit, note.Text)
		}
	}
	return c.linkers[index]
}

// Err reports whether any link that was returned may be incomplete.
func (c *Code) Err() (err error) {
	for index := range c.linkers {
		err = cmp.Or(err, index.Err())
	}
	return err
}

// names is the link.Names of some beads.
type names struct{ *Code }

func (n names) Current(id string) string { return n.beads.CurrentID(id) }

// Absent spares most questions the history: it looks there only for a word that starts
// as some id does, or that ends as one does, as an id from before a change of prefix would.
func (n names) Absent(word string) []link.Name {
	if n.idParts == nil {
		n.idParts = make(map[string]bool, n.beads.Snapshot.Size())
		snapshot.Each(n.beads.Snapshot.All(), func(doc snapshot.Doc) {
			prefix, suffix := cutID(n.beads.Snapshot.ID(doc))
			n.idParts[prefix] = true
			n.idParts[suffix] = true
		})
	}
	prefix, suffix := cutID(word)
	if !n.idParts[prefix] && !n.idParts[suffix] {
		return nil
	}
	return link.Named(n.everything().Snapshot, word)
}

// cutID returns "bd-" and "a1" for the last word of an id such as "my BD-a1".
func cutID(id string) (prefix, suffix string) {
	word := strings.ToLower(id[strings.LastIndexByte(id, ' ')+1:])
	end := strings.LastIndexByte(word, '-') + 1
	return word[:end], word[end:]
}

// everything returns every bead that ever was or, for a store with no history, c's own.
func (c *Code) everything() *corpus.Beads { return cmp.Or(c.beads.Store.Ever(), c.beads) }
