package code

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/query/corpus"
	"bd-explore/query/link"
	"bd-explore/query/usage"
)

// Tied is what a path or a revision stands for.
type Tied struct {
	// Beads has ids, which may repeat.
	Beads []string

	index *commits.Index
	rows  []commits.Row
	// files are those of a path. A revision has those of its commits.
	files []string
}

// Writings returns the hashes of the commits and the paths of the files. Each may repeat.
func (t Tied) Writings() (hashes, paths []string) {
	paths = t.files
	for _, row := range t.rows {
		commit := t.index.Commit(row)
		hashes = append(hashes, commit.ID)
		if t.files == nil {
			paths = append(paths, codeFiles(t.index, commit)...)
		}
	}
	return hashes, paths
}

// TiedToPath returns the files of a path, a directory or a glob, with their commits and beads.
func (c *Code) TiedToPath(text string) (Tied, error) {
	fromRoot := text != "." && !strings.HasPrefix(text, "./") && !strings.HasPrefix(text, "../")
	p, err := c.findPlace(text, fromRoot)
	if _, bad := errors.AsType[*PathError](err); bad {
		return Tied{}, usage.Errorf("file:%v. To search for it as text, put it in double quotes", err)
	}
	if err != nil {
		return Tied{}, err
	}
	t := Tied{index: c.head.Commits, files: p.files}
	names := p.names()
	for _, file := range p.files {
		for _, touch := range c.head.Commits.Follow(file) {
			t.rows = append(t.rows, touch.Row)
			t.Beads = appendBeads(t.Beads, c.head.OfCommit(t.index.Commit(touch.Row)))
			names = append(names, touch.Path)
		}
	}
	t.Beads = slices.AppendSeq(t.Beads, maps.Keys(c.head.Naming(names)))
	return t, c.Err()
}

func appendBeads(ids []string, links []link.Link) []string {
	for _, l := range links {
		ids = append(ids, l.Bead)
	}
	return ids
}

// TiedToRevision returns a commit and those that it merged, or the commits of A..B, with their files and beads.
func (c *Code) TiedToRevision(text string) (Tied, error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		index, commit, err := c.repo.Find(c.ctx(), text)
		if err != nil {
			return Tied{}, err
		}
		return Tied{Beads: tiedToCommit(c.linker(index), commit), index: index, rows: append(commit.MergedRows(), commit.Row)}, c.Err()
	}
	if strings.HasPrefix(to, ".") {
		return Tied{}, usage.Errorf("commit: takes a revision, or A..B with two dots")
	}
	index, rows, err := c.repo.Between(c.ctx(), cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"))
	if err != nil {
		return Tied{}, err
	}
	return Tied{Beads: workedOn(c.linker(index), rows), index: index, rows: rows}, c.Err()
}

// tiedToCommit returns the beads of a commit and, if it is a merge, of the work that it brought in.
func tiedToCommit(linker *link.Linker, commit *commits.Commit) []string {
	return appendBeads(workedOn(linker, commit.MergedRows()), linker.OfCommit(commit))
}

// workedOn returns the beads of some commits. To file or edit a bead is no work on it,
// and nor is a commit that it refers back to.
func workedOn(linker *link.Linker, rows []commits.Row) (ids []string) {
	for _, row := range rows {
		commit := linker.Commits.Commit(row)
		for _, l := range linker.OfCommit(commit) {
			if l.Fixes || !commit.OnlyBeads() && !l.Later {
				ids = append(ids, l.Bead)
			}
		}
	}
	return ids
}

// TiedToHashes returns the ids of the beads of the commits whose hashes are in a
// question. The question is answered without them if the commits cannot be read.
func TiedToHashes(b *corpus.Beads, question string) (ids []string) {
	const mostHashes = 8
	hashes := link.Hashes(question)
	hashes = hashes[:min(len(hashes), mostHashes)]
	repo, err := b.Store.Index.Code()
	if len(hashes) == 0 || err != nil || !repo.MayHave(b.Store.Context(), hashes) {
		return nil
	}
	// Whether the commits are opened depends on the cache, so their gaps are not told of.
	c, err := open(b)
	if err != nil {
		b.Store.Warn("the hashes in the question were searched for only as words: " + err.Error())
		return nil
	}
	for _, hash := range hashes {
		if commit := c.head.Commits.Find(hash); commit != nil {
			ids = append(ids, tiedToCommit(c.head, commit)...)
		}
	}
	return ids
}
