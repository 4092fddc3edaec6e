package writings

import (
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"

	"bd-explore/indexer/document"
	"bd-explore/internal/gitrepo"
	"bd-explore/internal/record"
)

// MaxDocument is the size in bytes past which a file is skipped.
const MaxDocument = 1 << 20

// file is a document in a commit.
type file struct {
	path string
	blob gitrepo.ID
}

// origin is the Digest of the file's records.
func (f file) origin() uint64 { return xxhash.Sum64String(f.path + "\x00" + string(f.blob)) }

// directory is one of a commit's, with the rules of .gitattributes that hold in it.
type directory struct {
	path  []string
	tree  gitrepo.ID
	rules []gitattributes.MatchAttribute
}

// documentsIn lists the documents of a commit that are the project's own. It follows no link.
func documentsIn(ctx context.Context, repo *gitrepo.Repo, id gitrepo.ID) (files []file, err error) {
	commit, err := repo.Commit(ctx, id)
	if err != nil {
		return nil, err
	}
	// Going level by level asks git for many trees at once.
	for level := []directory{{tree: commit.Tree}}; len(level) > 0; {
		listings, err := list(ctx, repo, level)
		if err != nil {
			return nil, err
		}
		var below []directory
		for _, dir := range level {
			rules := slices.Concat(dir.rules, rulesIn(ctx, repo, dir, listings[dir.tree]))
			for _, entry := range listings[dir.tree].Entries() {
				switch {
				case entry.IsDir() && !document.IsVendored(entry.Name):
					below = append(below, directory{dir.child(entry), entry.ID, rules})
				case entry.IsFile() && document.Is(entry.Name) && !isDisowned(dir.child(entry), rules):
					files = append(files, file{strings.Join(dir.child(entry), "/"), entry.ID})
				}
			}
		}
		level = below
	}
	return files, nil
}

func (d directory) child(entry gitrepo.Entry) []string {
	return append(slices.Clip(d.path), entry.Name)
}

func list(ctx context.Context, repo *gitrepo.Repo, dirs []directory) (map[gitrepo.ID]gitrepo.Dir, error) {
	trees := make([]gitrepo.ID, len(dirs))
	for i, dir := range dirs {
		trees[i] = dir.tree
	}
	listings := map[gitrepo.ID]gitrepo.Dir{}
	err := repo.Dirs(ctx, trees, func(tree gitrepo.ID, listing gitrepo.Dir) error {
		listings[tree] = listing
		return nil
	})
	return listings, err
}

// disowning lists the attributes that say a file is not the project's own.
var disowning = []string{"linguist-generated", "linguist-vendored"}

// rulesIn returns those of a directory's own .gitattributes that have a disowning
// attribute. Like git, it passes over what it cannot read.
func rulesIn(ctx context.Context, repo *gitrepo.Repo, dir directory, listing gitrepo.Dir) (rules []gitattributes.MatchAttribute) {
	entry, _ := listing.Entry(".gitattributes")
	if !entry.IsFile() {
		return nil
	}
	content, _ := repo.ReadBlob(ctx, entry.ID)
	disowns := func(a gitattributes.Attribute) bool { return slices.Contains(disowning, a.Name()) }
	for line := range strings.Lines(string(content)) {
		rule, err := gitattributes.ParseAttributesLine(line, dir.path, false)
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

// sectionsOf returns the records of a document. One that has no section, or is past the limit,
// has one record without texts, by which the next update knows it. Its title says why it is skipped.
func sectionsOf(path string, content []byte, size int64) (records []*record.Record) {
	empty := &record.Record{Kind: record.Doc, ID: record.Section{Path: path}.ID()}
	if size > MaxDocument {
		empty.Title = "is over the limit of 1 MiB for a document"
		return []*record.Record{empty}
	}
	for _, s := range document.Sections(path, content) {
		r := &record.Record{Kind: record.Doc, ID: record.Section{Path: path, First: s.First, Last: s.Last}.ID()}
		r.Title = strings.Join(s.Headings, record.HeadingSeparator)
		r.Texts = append(r.Texts, record.Text{Field: record.FieldID, Body: empty.ID})
		if r.Title != "" {
			r.Texts = append(r.Texts, record.Text{Field: record.FieldTitle, Body: r.Title})
		}
		for _, part := range s.Parts {
			text := record.Text{Field: record.FieldDescription, Body: part.Text}
			if part.IsCode {
				text.Field = record.FieldCode
			}
			r.Texts = append(r.Texts, text)
		}
		records = append(records, r)
	}
	if records == nil {
		return []*record.Record{empty}
	}
	return records
}
