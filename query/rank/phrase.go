package rank

import (
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// withPhrase returns those of docs that hold the words of phrase in a row, in
// any case and with any punctuation between them. A phrase without a word is
// looked for as it is.
func withPhrase(snap *snapshot.Snapshot, docs *snapshot.Set, phrase string, fields bead.Fields) *snapshot.Set {
	var words []string
	docs = docs.Clone()
	analysis.Scan(phrase, func(t analysis.Token) {
		token := phrase[t.Start:t.End]
		if t.IsWord() {
			words = append(words, analysis.Fold(token))
		}
		if t.Kind == analysis.Pair || t.IsWord() && len(words) <= maxConcepts {
			having := docsOf(snap, snap.Postings(analysis.Term(token, t.Kind), fields))
			if t.Pos == 0 && strings.HasPrefix(phrase[t.End:], "-") {
				having.InPlaceUnion(snap.Containing(token + "-")) // the prefix of an id is not indexed
			}
			docs.InPlaceIntersection(having)
		}
	})
	return snap.Where(docs, func(b *bead.Bead) bool {
		return b.AnyText(fields, func(text string) bool {
			return len(words) == 0 && strings.Contains(text, phrase) || hasPhrase(text, words)
		})
	})
}

func hasPhrase(text string, words []string) (found bool) {
	// open holds the lengths of the matches that are under way.
	var open []int
	ascii := analysis.IsASCII(text)
	if ascii { // most texts lack a word, which a search shows much sooner than a scan
		lower := strings.ToLower(text)
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }) {
			return false
		}
	}
	analysis.Scan(text, func(t analysis.Token) {
		if found || !t.IsWord() || len(words) == 0 {
			return
		}
		word := text[t.Start:t.End]
		if !ascii && !analysis.IsASCII(word) {
			word = analysis.Fold(word)
		}
		if len(open) == 0 && len(word) != len(words[0]) {
			return
		}
		open = slices.DeleteFunc(append(open, 0), func(n int) bool { return len(word) != len(words[n]) || !strings.EqualFold(word, words[n]) })
		for i := range open {
			open[i]++
			found = found || open[i] == len(words)
		}
	})
	return found
}

// hasWord reports whether a word in one of fields, folded, passes test.
func hasWord(b *bead.Bead, fields bead.Fields, test func(word string) bool) bool {
	return b.AnyText(fields, func(text string) (found bool) {
		analysis.Scan(text, func(t analysis.Token) { found = found || test(analysis.Fold(text[t.Start:t.End])) })
		return found
	})
}
