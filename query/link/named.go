package link

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/commits"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/mention"
)

// Hashes returns the words of a text that could be a commit's hash, or its abbreviation.
func Hashes(text string) (hashes []string) {
	analysis.Scan(text, func(t analysis.Token) {
		word := text[t.Start:t.End]
		if t.Kind == analysis.Word && len(word) >= commits.ShortestHash && strings.Trim(word, "0123456789abcdef") == "" {
			hashes = append(hashes, word)
		}
	})
	return hashes
}

// naming returns the versions whose prose has a commit's hash or its pull request, in the order of their ids.
func (l *Linker) naming(c *commits.Commit) []snapshot.Doc {
	var docs []snapshot.Doc
	for _, term := range l.snap.Terms(c.ID[:min(len(c.ID), commits.ShortestHash)]) {
		if strings.HasPrefix(c.ID, term) && l.Commits.Find(term) != nil {
			docs = append(docs, l.having(term)...)
		}
	}
	if c.PullRequest != "" {
		for _, doc := range l.mayName(c.PullRequest) {
			if slices.Contains(pullRequestsIn(l.snap.Bead(doc)), c.PullRequest) {
				docs = append(docs, doc)
			}
		}
	}
	slices.SortFunc(docs, l.snap.CompareIDs)
	return docs
}

// mayName returns the versions that may name a pull request, in prose or as their external reference.
func (l *Linker) mayName(number string) []snapshot.Doc {
	docs := l.having(number)
	for _, term := range [...]string{number, analysis.IDTerm("gh-" + number[1:])} {
		for _, p := range l.snap.Postings(term, record.FieldExternalRef.Set()) {
			docs = append(docs, p.Doc)
		}
	}
	return docs
}

// having returns the versions whose prose has a term.
func (l *Linker) having(term string) (docs []snapshot.Doc) {
	for _, p := range l.snap.Postings(term, record.ProseFields) {
		docs = append(docs, p.Doc)
	}
	return docs
}

// namedBy returns the commits whose hash or pull request is in a bead's prose.
func (l *Linker) namedBy(b *bead.Bead) (rows []commits.Row) {
	for text := range prose(b) {
		for _, hash := range Hashes(text) {
			if c := l.Commits.Find(hash); c != nil {
				rows = append(rows, c.Row)
			}
		}
	}
	for _, number := range pullRequestsIn(b) {
		rows = append(rows, l.Commits.OfPullRequest(number)...)
	}
	return rows
}

func prose(b *bead.Bead) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, text := range b.Record().Texts {
			if record.ProseFields.Has(text.Field) && !yield(text.Body) {
				return
			}
		}
	}
}

// pullRequestsIn returns the references that a bead calls pull requests. A bare
// "#2" is more often an issue, or the second point of a list.
func pullRequestsIn(b *bead.Bead) (numbers []string) {
	if number := externalNumber(b.ExternalRef); number != "" {
		numbers = append(numbers, number)
	}
	for text := range prose(b) {
		for _, sign := range [...]string{"#", "/pull/"} {
			before, rest, found := strings.Cut(text, sign)
			for ; found; before, rest, found = strings.Cut(rest, sign) {
				digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
				if digits > 0 && (sign != "#" || announcesPullRequest(before)) {
					numbers = append(numbers, "#"+rest[:digits])
				}
			}
		}
	}
	return numbers
}

// externalNumber returns "#12" for an external reference such as gh-12, #12 or a URL of GitHub's, and otherwise "".
func externalNumber(ref string) string {
	if rest, found := strings.CutPrefix(ref, "gh-"); found {
		ref = "GH-" + rest // in prose, only that is surely no id
	}
	if refs := mention.Refs(ref); len(refs) == 1 {
		return refs[0]
	}
	return ""
}

func announcesPullRequest(text string) bool {
	const reach = 24
	words := strings.FieldsFunc(strings.ToLower(text[max(0, len(text)-reach):]), func(r rune) bool { return !unicode.IsLetter(r) })
	end := " " + strings.Join(words, " ")
	phrases := []string{" pr", " prs", " pull", " pull request", " merged", " merged in", " merged as", " fixed in", " landed in", " via"}
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasSuffix(end, phrase) })
}
