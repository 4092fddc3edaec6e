package link

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// shortestHash is the length of git's abbreviations. Fewer digits are often a word or a colour.
const shortestHash = 7

// IsHash reports whether a word could be a commit's hash, or its abbreviation.
func IsHash(word string) bool {
	return len(word) >= shortestHash && strings.Trim(word, "0123456789abcdef") == ""
}

// naming returns the versions whose prose has a commit's hash or its pull request, in the order of their ids.
func (l *Linker) naming(c *commits.Commit) []snapshot.Doc {
	var docs []snapshot.Doc
	for _, term := range l.snap.Terms(c.ID[:min(len(c.ID), shortestHash)]) {
		if strings.HasPrefix(c.ID, term) && l.Commits.Find(term) != nil {
			docs = append(docs, l.having(term)...)
		}
	}
	if c.PullRequest != "" {
		for _, doc := range l.having(c.PullRequest) {
			if slices.Contains(pullRequestsIn(l.snap.Bead(doc)), c.PullRequest) {
				docs = append(docs, doc)
			}
		}
	}
	slices.SortFunc(docs, l.snap.CompareIDs)
	return docs
}

// having returns the versions whose prose has a term.
func (l *Linker) having(term string) (docs []snapshot.Doc) {
	for _, p := range l.snap.Postings(term, bead.ProseFields) {
		docs = append(docs, p.Doc)
	}
	return docs
}

// namedBy returns the commits whose hash or pull request is in a bead's prose.
func (l *Linker) namedBy(b *bead.Bead) (rows []commits.Row) {
	scanProse(b, func(text string, t analysis.Token) {
		word := text[t.Start:t.End]
		if t.Kind != analysis.Word || !IsHash(word) {
			return
		}
		if c := l.Commits.Find(word); c != nil {
			rows = append(rows, c.Row)
		}
	})
	for _, number := range pullRequestsIn(b) {
		rows = append(rows, l.Commits.OfPullRequest(number)...)
	}
	return rows
}

func scanProse(b *bead.Bead, visit func(text string, t analysis.Token)) {
	for text := range b.Texts() {
		if bead.ProseFields.Has(text.Field) {
			analysis.Scan(text.Body, func(t analysis.Token) { visit(text.Body, t) })
		}
	}
}

// pullRequestsIn returns the references that a bead calls pull requests. A bare
// "#2" is more often an issue, or the second point of a list.
func pullRequestsIn(b *bead.Bead) (numbers []string) {
	scanProse(b, func(text string, t analysis.Token) {
		if t.Kind != analysis.Ref {
			return
		}
		const reach = 24
		before := " " + strings.ToLower(strings.TrimRight(text[max(0, t.Start-reach):t.Start], "#:/ (["))
		endsWith := func(words string) bool {
			rest, ok := strings.CutSuffix(before, words)
			return ok && !unicode.IsLetter(rune(rest[len(rest)-1]))
		}
		if slices.ContainsFunc([]string{"pr", "prs", "pull", "pull request", "merged", "merged in", "merged as", "fixed in", "landed in", "via"}, endsWith) {
			numbers = append(numbers, analysis.Term(text[t.Start:t.End], t.Kind))
		}
	})
	return numbers
}

// Naming returns, by id, which of some paths each bead's prose names. A bead names a
// path with the whole of it, or with an end of it that no other file has.
func (l *Linker) Naming(paths []string) map[string][]string {
	wanted := map[string]bool{}
	bases := map[string]bool{}
	candidates := l.snap.NewSet()
	for _, file := range paths {
		wanted[file] = true
		base := path.Base(file)
		if bases[base] {
			continue
		}
		bases[base] = true
		for _, doc := range l.having(lastTerm(base)) {
			candidates.Set(uint(doc))
		}
	}
	named := map[string][]string{}
	snapshot.Each(candidates, func(doc snapshot.Doc) {
		b := l.snap.Bead(doc)
		for word := range pathWords(b) {
			if !bases[path.Base(word)] {
				continue
			}
			if !wanted[word] {
				word = l.fileOf(word)
			}
			if wanted[word] && !slices.Contains(named[b.ID], word) {
				named[b.ID] = append(named[b.ID], word)
			}
		}
	})
	return named
}

// FilesNamedBy returns the files that a bead's prose names, in the order that it does.
func (l *Linker) FilesNamedBy(b *bead.Bead) (files []string) {
	for word := range pathWords(b) {
		file := l.fileOf(word)
		if file != "" && commits.IsCode(file) && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// lastTerm returns the term that ends a file's name, and that is as long as can be.
func lastTerm(name string) (term string) {
	analysis.Scan(name, func(t analysis.Token) {
		if t.IsWord() || t.Kind == analysis.Compound {
			term = analysis.Term(name[t.Start:t.End], t.Kind)
		}
	})
	return term
}

// fileOf returns the one file that a word stands for, or "".
func (l *Linker) fileOf(word string) string {
	if l.Commits.Has(word) {
		return word
	}
	if files := l.Commits.EndingIn(word); len(files) == 1 {
		return files[0]
	}
	// An absolute path is in someone's checkout, whose root is not known.
	for rest, absolute := strings.CutPrefix(word, "/"); absolute; _, rest, absolute = strings.Cut(rest, "/") {
		if l.Commits.Has(rest) {
			return rest
		}
	}
	return ""
}

// pathWords yields the words of a bead's prose that have a dot or a slash inside.
func pathWords(b *bead.Bead) iter.Seq[string] {
	endsPath := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+@", r)
	}
	return func(yield func(string) bool) {
		for text := range b.Texts() {
			if !bead.ProseFields.Has(text.Field) {
				continue
			}
			for word := range strings.FieldsFuncSeq(text.Body, endsPath) {
				word = strings.TrimRight(word, ".")
				if !strings.ContainsAny(word, "./") {
					continue
				}
				word = strings.TrimPrefix(strings.TrimPrefix(word, "@"), "./")
				if !yield(strings.TrimSuffix(word, "/")) {
					return
				}
			}
		}
	}
}
