package query

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"bd-explore/indexer"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/query/answer"
	"bd-explore/query/link"
)

// code is a view's beads together with the commits of the repository.
type code struct {
	*indexer.Code
	// head links the beads with HEAD's ancestry.
	head *link.Linker

	v       *view
	linkers map[*commits.Index]*link.Linker
	// idParts holds the prefixes and suffixes of the view's ids, and history the view of
	// every bead that ever was. Both are nil until they are needed.
	idParts map[string]bool
	history *view
}

// openCode returns the view's code. The error may be indexer.ErrNoCode.
func (v *view) openCode(ctx context.Context) (*code, error) {
	if v.code != nil && v.code.v == v {
		return v.code, nil
	}
	repo, err := v.x.Code()
	if err != nil {
		return nil, err
	}
	index, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	v.code = &code{Code: repo, v: v, linkers: map[*commits.Index]*link.Linker{}}
	v.code.head = v.code.linker(ctx, index)
	v.state.Warn(repo.Gaps(index)...)
	return v.code, nil
}

// linker returns what links the view's beads with the commits of an index.
func (c *code) linker(ctx context.Context, index *commits.Index) *link.Linker {
	if c.linkers[index] == nil {
		c.linkers[index] = link.New(index, c.v.snap, codeNames{ctx, c})
	}
	return c.linkers[index]
}

// err reports whether any link that was returned may be incomplete.
func (c *code) err() (err error) {
	for index := range c.linkers {
		err = cmp.Or(err, index.Err())
	}
	return err
}

// codeNames is the link.Names of a view.
type codeNames struct {
	ctx context.Context
	*code
}

func (n codeNames) Current(id string) string { return n.v.currentID(n.ctx, id) }

// Absent spares most questions the history: it looks there only for a word that starts
// as some id does, or that ends as one does, as an id from before a change of prefix would.
func (n codeNames) Absent(word string) []string {
	if n.idParts == nil {
		n.idParts = make(map[string]bool, n.v.snap.Size())
		snapshot.Each(n.v.snap.All(), func(doc snapshot.Doc) {
			prefix, suffix := cutID(n.v.snap.ID(doc))
			n.idParts[prefix] = true
			n.idParts[suffix] = true
		})
	}
	prefix, suffix := cutID(word)
	if !n.idParts[prefix] && !n.idParts[suffix] {
		return nil
	}
	return link.Named(n.everything(n.ctx).snap, word)
}

// cutID returns "bd-" and "a1" for the last word of an id such as "my BD-a1".
func cutID(id string) (prefix, suffix string) {
	word := strings.ToLower(id[strings.LastIndexByte(id, ' ')+1:])
	end := strings.LastIndexByte(word, '-') + 1
	return word[:end], word[end:]
}

// everything returns the view of every bead that ever was or, for a store with no history, c's own.
func (c *code) everything(ctx context.Context) *view {
	if c.history != nil {
		return c.history
	}
	c.history = c.v
	if ever := c.v.ever(ctx); ever != nil && c.v.past == nil {
		c.history = newPastView(c.v.ctx, c.v.x, ever)
	}
	return c.history
}

// linksOf returns the commits that are tied to a bead, oldest first, each with its
// files outside .beads. Left out are a commit that changed only .beads, one that the bead
// only refers back to, and a merge that its commits stand for. Outside a repository there are none.
func (v *view) linksOf(ctx context.Context, id string) ([]answer.Link, error) {
	c, err := v.openCode(ctx)
	if err != nil {
		return nil, unlessNoCode(err)
	}
	var links []answer.Link
	for _, l := range c.workOn(ctx, id) {
		links = append(links, answerLink(l, codeFiles(c.head.Commits, l.Commit)))
	}
	return links, c.err()
}

func (c *code) workOn(ctx context.Context, id string) (work []link.Link) {
	for _, l := range c.head.OfBead(id, c.v.formerIDs(ctx, id)) {
		firstMerged := l.Commit.Row - commits.Row(l.Commit.Merged)
		repeats := len(work) > 0 && work[len(work)-1].Commit.Row >= firstMerged
		if !l.Commit.OnlyBeads() && !l.Later && !repeats {
			work = append(work, l)
		}
	}
	slices.SortStableFunc(work, func(a, b link.Link) int { return a.Commit.AuthorTime.Compare(b.Commit.AuthorTime) })
	return work
}

// filesOf returns the files that a bead's commits changed or that its prose names, by
// their present paths and the most telling first. Those that are gone are left out.
func (v *view) filesOf(ctx context.Context, id string) ([]string, error) {
	c, err := v.openCode(ctx)
	if err != nil {
		return nil, unlessNoCode(err)
	}
	index := c.head.Commits
	weights := map[string]float64{}
	for _, l := range c.workOn(ctx, id) {
		for _, file := range codeFiles(index, l.Commit) {
			weights[index.Latest(file, l.Commit.Row)] += l.Worth()
		}
	}
	if doc, found := v.find(id); found {
		for _, file := range c.head.FilesNamedBy(v.snap.Bead(doc)) {
			weights[index.Latest(file, 0)]++
		}
	}
	delete(weights, "")
	byWeight := func(a, b string) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), strings.Compare(a, b)) }
	return slices.SortedFunc(maps.Keys(weights), byWeight), c.err()
}

// saidFixed returns, by id, the live beads that a commit says it fixes or closes,
// each with the last such commit. A bead that a revert has cited since is left out.
func (v *view) saidFixed(ctx context.Context) (map[string]answer.Link, error) {
	c, err := v.openCode(ctx)
	if err != nil {
		return nil, unlessNoCode(err)
	}
	fixed := map[string]answer.Link{}
	snap := v.latest().snap
	for _, doc := range snap.Unclosed() {
		id := snap.ID(doc)
		commit := link.Fixing(c.head.Commits, append(v.formerIDs(ctx, id), id))
		if commit != nil && snap.Card(doc).Live() {
			l := link.Link{Commit: commit, How: answer.Cited, Fixes: true}
			fixed[id] = answerLink(l, codeFiles(c.head.Commits, commit))
		}
	}
	return fixed, c.err()
}

func unlessNoCode(err error) error {
	if errors.Is(err, indexer.ErrNoCode) {
		return nil
	}
	return err
}

func codeFiles(index *commits.Index, commit *commits.Commit) (files []string) {
	for _, change := range index.Changes(commit.Row) {
		if commits.IsCode(change.Path) {
			files = append(files, change.Path)
		}
	}
	return files
}

func answerLink(l link.Link, files []string) answer.Link {
	a := answer.Link{
		Commit: &l.Commit.ID, Subject: l.Commit.Subject, Date: l.Commit.AuthorTime,
		How: l.How, Fixes: l.Fixes, Later: l.Later, Files: append([]string{}, files...),
	}
	if l.Via != nil {
		a.Via = l.Via.ID
	}
	return a
}
