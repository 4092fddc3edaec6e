// Package mention finds the ids and GitHub references that stand in prose.
//
// Mentions resolve against a snapshot when they are asked for, and not when a
// text is indexed: the bead they name may arrive in a later commit.
package mention

import (
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// Cited returns the versions whose whole id stands in text, in any case.
func Cited(snap *snapshot.Snapshot, text string) (docs []snapshot.Doc) {
	looked := map[string]bool{}
	eachID(text, func(term, upTo string) {
		if looked[term] {
			return
		}
		looked[term] = true
		for _, doc := range snap.Named(term) {
			if id := snap.ID(doc); endsWithID(upTo, id) {
				docs = append(docs, doc)
			} else if analysis.IDTerm(id) == term {
				delete(looked, term) // the words before it may differ next time
			}
		}
	})
	slices.Sort(docs)
	return slices.Compact(docs)
}

// Citing returns the versions whose prose mentions id, which may also be a
// GitHub reference such as #12.
func Citing(snap *snapshot.Snapshot, id string) *snapshot.Set {
	docs := snap.NewSet()
	for _, p := range snap.Postings(analysis.IDTerm(id), record.ProseFields) {
		docs.Set(uint(p.Doc))
	}
	if !strings.Contains(id, " ") && strings.ContainsAny(id, "-#") {
		return docs
	}
	return snap.Where(docs, func(r *record.Record) bool {
		return r.AnyText(record.ProseFields, func(text string) bool { return Cites(text, id) })
	})
}

// Cites reports whether the whole of id stands in text, in any case.
func Cites(text, id string) (found bool) {
	want := analysis.IDTerm(id)
	eachID(text, func(term, upTo string) { found = found || term == want && endsWithID(upTo, id) })
	return found
}

// Refs returns the GitHub references in text, as #12, in no order.
func Refs(text string) (refs []string) {
	for _, sign := range [...]string{"#", "GH-", "github.com/"} {
		scanAround(text, sign, func(t analysis.Token) {
			if t.Kind == analysis.Ref {
				refs = append(refs, analysis.Term(text[t.Start:t.End], t.Kind))
			}
		})
	}
	return refs
}

// Hyphenated returns the words in text that have the form of an id, as they are written.
func Hyphenated(text string) (words []string) {
	eachHyphenated(text, func(t analysis.Token) { words = append(words, text[t.Start:t.End]) })
	return words
}

func eachHyphenated(text string, visit func(analysis.Token)) {
	scanAround(text, "-", func(t analysis.Token) {
		if t.Kind == analysis.Compound && strings.Contains(text[t.Start:t.End], "-") {
			visit(t)
		}
	})
}

// eachID calls visit with the term of each token that could end an id, and the
// text up to the token's end.
func eachID(text string, visit func(term, upTo string)) {
	eachHyphenated(text, func(t analysis.Token) { visit(analysis.Term(text[t.Start:t.End], t.Kind), text[:t.End]) })
}

// scanAround is analysis.Scan for only the stretches between spaces that hold sign.
func scanAround(text, sign string, emit func(analysis.Token)) {
	for from := 0; ; {
		i := strings.Index(text[from:], sign)
		if i < 0 {
			return
		}
		start := from + strings.LastIndexAny(text[from:from+i], " \n") + 1
		end := len(text)
		if n := strings.IndexAny(text[from+i:], " \n"); n >= 0 {
			end = from + i + n
		}
		analysis.Scan(text[start:end], func(t analysis.Token) {
			t.Start, t.End = start+t.Start, start+t.End
			emit(t)
		})
		from = end
	}
}

func endsWithID(text, id string) bool {
	return len(text) >= len(id) && strings.EqualFold(text[len(text)-len(id):], id)
}
