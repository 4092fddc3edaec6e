package rank

import (
	"cmp"
	"iter"
	"slices"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/order"
	"bd-explore/internal/record"
)

// Most short words are one edit from some other word. So none under
// minRepaired letters is repaired, and none under freelyRepaired except for a
// letter that was dropped, doubled or swapped.
const (
	minRepaired    = 5
	freelyRepaired = 6
)

// repair returns the commonest word of the store that is one edit from word.
func (v *vocabulary) repair(word string) (best string, ok bool) {
	letters := []rune(word)
	first, last := 'a', 'z'
	if len(letters) > 0 && 'а' <= letters[0] && letters[0] <= 'я' {
		first, last = 'а', 'я'
	}
	if len(letters) < minRepaired || len(letters) > maxGuessed ||
		slices.ContainsFunc(letters, func(r rune) bool { return r < first || r > last }) {
		return "", false
	}
	most := 0
	unattested := ""
	for edit, slip := range edits(letters, first, last) {
		term := analysis.Stem(edit)
		if !v.snap.Knows(term) || isStop(edit) {
			continue
		}
		// A made-up word can have a real stem: "browning" is no repair for
		// "browsing" in a store that only has "brown".
		postings := v.snap.Postings(term, record.AllFields)
		if len(postings) > most && v.attested(edit, postings) {
			best = edit
			most = len(postings)
		} else if unattested == "" && slip && len(term) >= freelyRepaired-1 && len(letters) >= freelyRepaired {
			unattested = edit
		}
	}
	best = cmp.Or(best, unattested)
	return best, best != ""
}

// attested reports whether one of the first beads of postings has the very word.
func (v *vocabulary) attested(word string, postings []snapshot.Posting) bool {
	has := func(text string) bool { return hasWord(text, func(other string) bool { return other == word }) }
	reads := 0
	for p := range order.Lazily(postings, func(a, b snapshot.Posting) int {
		if order := cmp.Compare(a.Shape.Words(), b.Shape.Words()); order != 0 {
			return order // short ones are quick to read
		}
		return cmp.Compare(v.snap.Digest(a.Doc), v.snap.Digest(b.Doc))
	}) {
		if v.snap.Record(p.Doc).AnyText(record.AllFields, has) {
			return true
		}
		reads++
		if reads == maxReads {
			break
		}
	}
	return false
}

// edits yields the words that are one edit from word, with letters from first
// to last, and for each whether it undoes one of the usual slips: a letter
// dropped, doubled or swapped with the next. People get the first letter right,
// unless they swap it.
func edits(word []rune, first, last rune) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		edited := make([]rune, 0, len(word)+1)
		try := func(slip bool, at, replaced int, with ...rune) bool {
			if !slip && len(word) < freelyRepaired {
				return true
			}
			edited = append(append(append(edited[:0], word[:at]...), with...), word[at+replaced:]...)
			return yield(string(edited), slip)
		}
		for at := 1; at <= len(word); at++ {
			inside := at < len(word)
			if inside && (!try(true, at-1, 2, word[at], word[at-1]) || !try(word[at] == word[at-1], at, 1)) {
				return
			}
			for r := first; r <= last; r++ {
				if !try(true, at, 0, r) || inside && !try(false, at, 1, r) {
					return
				}
			}
		}
	}
}
