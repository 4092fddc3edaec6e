package rank

import (
	"strings"
	"unicode/utf8"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// addPrefix adds one concept for all the words that start with prefix.
func (v *vocabulary) addPrefix(prefix string) {
	prefix = analysis.Fold(prefix)
	if v.byTerm[prefix+"*"] == nil {
		c := v.prefixed(prefix)
		v.byTerm[c.word] = c
		v.concepts = append(v.concepts, c)
	}
}

// prefixed returns the concept of the words that start with a folded prefix.
func (v *vocabulary) prefixed(prefix string) *concept {
	c := &concept{word: prefix + "*", emphasis: 1, asked: true, terms: v.snap.Terms(prefix)}
	lists := make([][]snapshot.Posting, len(c.terms))
	for i, term := range c.terms {
		lists[i] = v.postings(term)
	}
	c.postings = mergePostings(lists...)

	// The index holds stems, and that of "migration" is shorter than migrati*.
	// Only the text can tell whether a bead with such a stem has the prefix.
	const longestEnding = 8
	has := func(text string) bool {
		return hasWord(text, func(word string) bool { return strings.HasPrefix(word, prefix) })
	}
	for end := len(prefix) - 1; end >= max(3, len(prefix)-longestEnding); end-- {
		for _, stem := range [...]string{prefix[:end], prefix[:end] + "i"} {
			if utf8.ValidString(stem) && (len(stem) == end || prefix[end] == 'y') {
				v.widen(c, stem, v.verified(v.postings(stem), func(r *record.Record) bool { return v.has(r, has) }))
			}
		}
	}
	return c
}
