package writings

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"

	"bd-explore/indexer/document"
	"bd-explore/internal/gitrepo"
)

// file is a document in a commit.
type file struct {
	path string
	blob gitrepo.ID
}

// origin is the Digest of the file's records.
func (f file) origin() uint64 { return xxhash.Sum64String(f.path + "\x00" + string(f.blob)) }

// changes takes the documents of one commit to those of another. It knows only the
// project's own, and follows no link.
type changes struct {
	// gone holds the paths at and under which the old documents are dropped. The root's is "".
	gone  map[string]bool
	added []file
}

// drops reports whether the old document at a path is dropped.
func (c *changes) drops(path string) bool {
	for !c.gone[path] && path != "" {
		path = path[:max(0, strings.LastIndexByte(path, '/'))]
	}
	return c.gone[path]
}

// directory is one of the new commit's.
type directory struct {
	path []string
	// before is its tree in the old commit, or "" if no old document in it is kept.
	tree, before gitrepo.ID
	// inherited returns the rules that the .gitattributes above it give.
	inherited func() []gitattributes.MatchAttribute
}

func (d directory) child(name string) []string { return append(slices.Clip(d.path), name) }

// compare returns the changes between two commits, of which it reads only the
// directories that differ. With from "", everything is dropped and read anew.
func compare(ctx context.Context, repo *gitrepo.Repo, from, to gitrepo.ID) (*changes, error) {
	c := &changes{gone: map[string]bool{}}
	var old gitrepo.Commit
	commit, err := repo.Commit(ctx, to)
	if from == "" {
		c.gone[""] = true
	} else if err == nil {
		old, err = repo.Commit(ctx, from)
	}
	if err != nil {
		return nil, err
	}
	root := directory{tree: commit.Tree, before: old.Tree, inherited: func() []gitattributes.MatchAttribute { return nil }}
	// Going level by level asks git for many trees at once.
	for level := []directory{root}; len(level) > 0; {
		listings, err := list(ctx, repo, level)
		if err != nil {
			return nil, err
		}
		var below []directory
		for _, dir := range level {
			below = append(below, c.visit(ctx, repo, dir, listings[dir.before], listings[dir.tree])...)
		}
		level = below
	}
	return c, nil
}

// visit adds the changes between two listings of a directory, and returns the directories in it that differ.
func (c *changes) visit(ctx context.Context, repo *gitrepo.Repo, dir directory, before, now gitrepo.Dir) (below []directory) {
	left := map[string]gitrepo.Entry{} // the old entries that nothing new stands for
	for _, entry := range before.Entries() {
		left[entry.Name] = entry
	}
	attributes, _ := now.Entry(attributesName)
	if attributes != left[attributesName] {
		c.gone[strings.Join(dir.path, "/")] = true
		clear(left)
	}
	rules := sync.OnceValue(func() []gitattributes.MatchAttribute {
		return slices.Concat(dir.inherited(), rulesIn(ctx, repo, dir.path, attributes))
	})
	for _, entry := range now.Entries() {
		switch old := left[entry.Name]; {
		case entry == old:
			delete(left, entry.Name)
		case entry.IsDir() && !document.IsVendored(entry.Name):
			inner := directory{path: dir.child(entry.Name), tree: entry.ID, inherited: rules}
			if old.IsDir() {
				inner.before = old.ID
				delete(left, entry.Name)
			}
			below = append(below, inner)
		case entry.IsFile() && document.Is(entry.Name) && !isDisowned(dir.child(entry.Name), rules()):
			c.added = append(c.added, file{strings.Join(dir.child(entry.Name), "/"), entry.ID})
		}
	}
	for name, old := range left {
		if old.IsDir() && !document.IsVendored(name) || document.Is(name) {
			c.gone[strings.Join(dir.child(name), "/")] = true
		}
	}
	return below
}

func list(ctx context.Context, repo *gitrepo.Repo, dirs []directory) (map[gitrepo.ID]gitrepo.Dir, error) {
	var trees []gitrepo.ID
	for _, dir := range dirs {
		trees = append(trees, dir.tree)
		if dir.before != "" {
			trees = append(trees, dir.before)
		}
	}
	listings := map[gitrepo.ID]gitrepo.Dir{}
	err := repo.Dirs(ctx, trees, func(tree gitrepo.ID, listing gitrepo.Dir) error {
		listings[tree] = listing
		return nil
	})
	return listings, err
}

const attributesName = ".gitattributes"

// disowning lists the attributes that say a file is not the project's own.
var disowning = []string{"linguist-generated", "linguist-vendored"}

// rulesIn returns those of a directory's own .gitattributes that have a disowning
// attribute. Like git, it passes over what it cannot read.
func rulesIn(ctx context.Context, repo *gitrepo.Repo, dir []string, entry gitrepo.Entry) (rules []gitattributes.MatchAttribute) {
	if !entry.IsFile() {
		return nil
	}
	content, _ := repo.ReadBlob(ctx, entry.ID)
	disowns := func(a gitattributes.Attribute) bool { return slices.Contains(disowning, a.Name()) }
	for line := range strings.Lines(string(content)) {
		rule, err := gitattributes.ParseAttributesLine(line, dir, false)
		if err == nil && rule.Pattern != nil && slices.ContainsFunc(rule.Attributes, disowns) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// isDisowned reports whether .gitattributes calls a file generated or vendored.
func isDisowned(path []string, rules []gitattributes.MatchAttribute) bool {
	marked := map[string]bool{}
	for _, rule := range rules {
		if !rule.Pattern.Match(path) {
			continue
		}
		for _, a := range rule.Attributes {
			marked[a.Name()] = a.IsSet() || a.Value() == "true"
		}
	}
	return slices.ContainsFunc(disowning, func(name string) bool { return marked[name] })
}
