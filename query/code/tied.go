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

// TiedToPath returns the ids of the beads that are tied to a file, a directory or a glob.
func (c *Code) TiedToPath(text string) ([]string, error) {
	fromRoot := text != "." && !strings.HasPrefix(text, "./") && !strings.HasPrefix(text, "../")
	p, err := c.findPlace(text, fromRoot)
	if _, bad := errors.AsType[*PathError](err); bad {
		return nil, usage.Errorf("file:%v. To search for it as text, put it in double quotes", err)
	}
	if err != nil {
		return nil, err
	}
	names := p.names()
	var ids []string
	for _, file := range p.files {
		for _, touch := range c.head.Commits.Follow(file) {
			ids = appendBeads(ids, c.head.OfCommit(c.head.Commits.Commit(touch.Row)))
			names = append(names, touch.Path)
		}
	}
	return slices.AppendSeq(ids, maps.Keys(c.head.Naming(names))), c.Err()
}

func appendBeads(ids []string, links []link.Link) []string {
	for _, l := range links {
		ids = append(ids, l.Bead)
	}
	return ids
}

// TiedToRevision returns the ids of the beads that are tied to a commit, or to those of A..B.
func (c *Code) TiedToRevision(text string) ([]string, error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		index, commit, err := c.repo.Find(c.ctx(), text)
		if err != nil {
			return nil, err
		}
		return tiedToCommit(c.linker(index), commit), c.Err()
	}
	if strings.HasPrefix(to, ".") {
		return nil, usage.Errorf("commit: takes a revision, or A..B with two dots")
	}
	index, rows, err := c.repo.Between(c.ctx(), cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"))
	if err != nil {
		return nil, err
	}
	return workedOn(c.linker(index), rows), c.Err()
}

// tiedToCommit returns the beads of a commit and, if it is a merge, of the work that it brought in.
func tiedToCommit(linker *link.Linker, commit *commits.Commit) []string {
	return appendBeads(workedOn(linker, link.Merged(commit)), linker.OfCommit(commit))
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
