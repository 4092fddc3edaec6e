package alike

import (
	"slices"
	"strings"
	"unicode"

	"bd-explore/indexer/analysis"
)

// title is a title as it stands to another. Of "Add the iOS list view" beside
// "Add Android list", add and list are shared, and there are two slots:
// {add, iOS, list} and {list, view, the end}.
type title struct {
	// shared has the terms that the other has too, in this one's order.
	shared []string
	slots  []slot
	// numbers has its runs of digits.
	numbers []string
}

// slot is a run of words that the other title lacks, between two shared terms.
// At either end of the title the term is empty.
type slot struct {
	before, after string
	// words are folded.
	words []string
}

// sideBySide returns each of two titles as it stands to the other.
func (m *Measure) sideBySide(x, y string) (a, b title) {
	inX, inY := m.spellTitle(x), m.spellTitle(y)
	return beside(x, inX, inY), beside(y, inY, inX)
}

// beside compares a title and its words with those of another. A word that one has twice and the other once is shared once.
func beside(text string, words, others []*spelling) (t title) {
	unused := map[string]int{}
	for _, other := range others {
		unused[other.text]++
	}
	var open slot
	reach := func(term string) {
		if len(open.words) > 0 {
			open.after = term
			t.slots = append(t.slots, open)
		}
		open = slot{before: term}
	}
	for _, w := range words {
		if unused[w.text] == 0 {
			open.words = append(open.words, w.folded)
			continue
		}
		unused[w.text]--
		t.shared = append(t.shared, w.text)
		reach(w.text)
	}
	reach("")
	t.numbers = strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	return t
}

// spellTitle returns the words of a title, but for its articles.
func (m *Measure) spellTitle(title string) (words []*spelling) {
	title = title[:min(len(title), comparedText)]
	analysis.Scan(title, func(t analysis.Token) {
		written := title[t.Start:t.End]
		// A capital may be all that tells two titles apart: plan A, plan B.
		isArticle := written == "a" || isAmong(strings.ToLower(written), " an the ")
		if t.IsWord() && !isArticle {
			words = append(words, m.spell(written, t.Kind))
		}
	})
	return words
}

// matters reports whether the slot has more than fillers.
func (s slot) matters() bool {
	return slices.ContainsFunc(s.words, func(word string) bool { return !isFiller(word) })
}

// saysMore reports whether the title has something that the other lacks.
func (t title) saysMore() bool { return slices.ContainsFunc(t.slots, slot.matters) }

// negates reports whether it has a negation that the other lacks. The t is that of "don't".
func (t title) negates() bool {
	isNegation := func(word string) bool { return isAmong(word, " no non not t cannot never without ") }
	return slices.ContainsFunc(t.slots, func(s slot) bool { return slices.ContainsFunc(s.words, isNegation) })
}

// isAbout reports whether it is work about the other's subject: "Add tests for the wizard", "Add the wizard".
func (t title) isAbout() bool {
	return slices.ContainsFunc(t.slots, func(s slot) bool {
		return s.after != "" && len(s.words) > 1 && isAmong(s.words[len(s.words)-1], " for of ")
	})
}

// fillOneSlot reports whether each title has words of its own in the same place,
// as when they are made from one template: "iOS: article list", "Android: article list".
func fillOneSlot(a, b title) bool {
	for _, x := range a.slots {
		for _, y := range b.slots {
			if (x.before == y.before || x.after == y.after) && (x.matters() || y.matters()) {
				return true
			}
		}
	}
	return false
}

// tradePlaces reports whether two words have changed places around others: "CSV to JSON", "JSON to CSV".
func tradePlaces(a, b title) bool {
	var differing []int
	for i := range a.shared {
		if a.shared[i] != b.shared[i] {
			differing = append(differing, i)
		}
	}
	return len(differing) == 2 && differing[1]-differing[0] > 1
}

// haveOtherNumbers reports whether both titles have numbers, and not the same:
// they are about two phases, releases or pull requests.
func haveOtherNumbers(a, b title) bool {
	return len(a.numbers) > 0 && len(b.numbers) > 0 && !slices.Equal(a.numbers, b.numbers)
}

// isFiller reports whether a folded word could give way to another such and leave the work the same.
func isFiller(word string) bool {
	return isAmong(word, " a an the this that these those each every any all it its their our"+
		" is are was were be been do does has have can will should must and or in on at with of for to by when if while ")
}

func isAmong(word, words string) bool { return strings.Contains(words, " "+word+" ") }
