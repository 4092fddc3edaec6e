package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/plain"
	"bd-explore/query/link"
	"bd-explore/query/syntax"
)

var fileFilter = Filter{
	Name: "file", Example: "PATH", Help: "Tied to that file, directory or glob; a unique end of a path will do",
	tied: (*code).tiedToPath,
}

var commitFilter = Filter{
	Name: "commit", Example: "REV|A..B", Help: "Tied to that commit, or to those that B has and A has not",
	tied: (*code).tiedToRevision,
}

// applyTied makes the apply of a filter that the commits answer.
func (f Filter) applyTied(ctx context.Context) func(*view, syntax.Filter, *selection) error {
	return anyOf(func(v *view, value string) (*snapshot.Set, error) {
		c, err := v.openCode(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s:%s: %w", f.Name, plain.Line(value), err)
		}
		ids, err := f.tied(c, ctx, value)
		slices.Sort(ids)
		return v.setOf(slices.Compact(ids)), cmp.Or(c.err(), err)
	})
}

func (c *code) tiedToPath(_ context.Context, text string) ([]string, error) {
	fromRoot := text != "." && !strings.HasPrefix(text, "./") && !strings.HasPrefix(text, "../")
	p, err := c.findPlace(text, fromRoot)
	if _, bad := errors.AsType[*PathError](err); bad {
		return nil, Usagef("file:%v. To search for it as text, put it in double quotes", err)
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
	return slices.AppendSeq(ids, maps.Keys(c.head.Naming(names))), nil
}

func appendBeads(ids []string, links []link.Link) []string {
	for _, l := range links {
		ids = append(ids, l.Bead)
	}
	return ids
}

func (c *code) tiedToRevision(ctx context.Context, text string) ([]string, error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		index, commit, err := c.Find(ctx, text)
		if err != nil {
			return nil, err
		}
		return tiedToCommit(c.linker(ctx, index), commit), nil
	}
	if strings.HasPrefix(to, ".") {
		return nil, Usagef("commit: takes a revision, or A..B with two dots")
	}
	index, rows, err := c.Between(ctx, cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"))
	if err != nil {
		return nil, err
	}
	return workedOn(c.linker(ctx, index), rows), nil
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

// tiedToHashes returns the versions of the beads of the commits whose hashes are in
// a question. The question is answered without them if the commits cannot be read.
func (v *view) tiedToHashes(ctx context.Context, question string) (docs []snapshot.Doc) {
	const mostHashes = 8
	hashes := link.Hashes(question)
	hashes = hashes[:min(len(hashes), mostHashes)]
	if len(hashes) == 0 {
		return nil
	}
	repo, err := v.x.Code()
	if err != nil || !repo.MayHave(ctx, hashes) {
		return nil
	}
	c, err := v.openCode(ctx)
	if err != nil {
		v.state.Warn("the hashes in the question were searched for only as words: " + err.Error())
		return nil
	}
	for _, hash := range hashes {
		if commit := c.head.Commits.Find(hash); commit != nil {
			snapshot.Each(v.setOf(tiedToCommit(c.head, commit)), func(doc snapshot.Doc) { docs = append(docs, doc) })
		}
	}
	return docs
}
