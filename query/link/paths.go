package link

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// Naming returns, by id, which of some paths each bead's prose names. A bead names a
// path with the whole of it, or with an end of it that no other file has.
func (l *Linker) Naming(paths []string) map[string][]string {
	wanted := map[string]bool{}
	bases := map[string]bool{}
	for _, file := range paths {
		wanted[file] = true
		bases[path.Base(file)] = true
	}
	// basesIn holds, for each version, the names that the index says it may have.
	basesIn := map[snapshot.Doc][]string{}
	for _, base := range slices.Sorted(maps.Keys(bases)) {
		for _, doc := range l.having(lastTerm(base)) {
			basesIn[doc] = append(basesIn[doc], base)
		}
	}
	docs := slices.Sorted(maps.Keys(basesIn))
	words := make([][]string, len(docs))
	l.snap.Beads(docs, func() func(int, *bead.Bead) {
		return func(i int, b *bead.Bead) { words[i] = slices.Collect(pathWords(b, basesIn[docs[i]])) }
	})
	named := map[string][]string{}
	for i, doc := range docs {
		for _, word := range words[i] {
			if !wanted[word] {
				word = l.fileOf(word)
			}
			if wanted[word] {
				id := l.idOf(doc)
				named[id] = append(named[id], word)
			}
		}
	}
	for id, files := range named {
		slices.Sort(files)
		named[id] = slices.Compact(files)
	}
	return named
}

// FilesNamedBy returns the files outside .beads that a bead's prose names.
func (l *Linker) FilesNamedBy(b *bead.Bead) (files []string) {
	for word := range pathWords(b, []string{".", "/"}) {
		if file := l.fileOf(word); file != "" && commits.IsCode(file) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// lastTerm returns the longest term that ends a file's name.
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
	file, known := l.files[word]
	if !known {
		file = findFile(l.Commits, word)
		l.files[word] = file
	}
	return file
}

func findFile(index *commits.Index, word string) string {
	if index.Exists(word) {
		return word
	}
	if files := index.EndingIn(word); len(files) == 1 {
		return files[0]
	}
	// An absolute path is in someone's checkout, whose root is not known.
	rest, goesOn := strings.CutPrefix(word, "/")
	for goesOn {
		if index.Has(rest) {
			return rest
		}
		_, rest, goesOn = strings.Cut(rest, "/")
	}
	return ""
}

// pathWords yields the paths in a bead's prose that have one of marks in them.
// A word with neither a dot nor a slash is not taken for a path.
func pathWords(b *bead.Bead, marks []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text := range prose(b) {
			for _, mark := range marks {
				word, rest, found := cutPath(text, mark)
				for ; found; word, rest, found = cutPath(rest, mark) {
					if strings.ContainsAny(word, "./") && !yield(cleanPath(word)) {
						return
					}
				}
			}
		}
	}
}

// cutPath returns the first path in text that has mark in it, and what follows it.
func cutPath(text, mark string) (word, rest string, found bool) {
	before, after, found := strings.Cut(text, mark)
	if !found {
		return "", "", false
	}
	start := len(strings.TrimRightFunc(before, isInPath))
	rest = strings.TrimLeftFunc(after, isInPath)
	return strings.TrimRight(text[start:len(text)-len(rest)], "."), rest, true
}

func isInPath(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-+", r)
}

func cleanPath(word string) string { return strings.TrimSuffix(strings.TrimPrefix(word, "./"), "/") }
