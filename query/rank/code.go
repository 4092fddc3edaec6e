package rank

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// codeConcepts is how many words of some code stand for it: the most telling.
	codeConcepts = 30
	// codeText is how much of it is looked at, in bytes.
	codeText = 16 << 10
	// Beside a question, a word of the code counts as codeWeight of one of a wording.
	codeWeight = 0.4
)

// addCode adds the most telling concepts of some code, as those of one more wording.
func (v *vocabulary) addCode(text string) {
	if text == "" {
		return
	}
	known := len(v.concepts)
	pairs := v.pairs
	emphasis := 1.0
	if known > 0 {
		emphasis = codeWeight
	}
	v.wording = max(1, v.wording<<1)
	v.addText(text[:min(len(text), codeText)], emphasis, nil)
	v.pairs = pairs

	own := slices.DeleteFunc(v.concepts[known:], func(c *concept) bool { return len(c.postings) == 0 || isKeyword(c.word) })
	for _, c := range own {
		c.ofCode = true
		c.rarity = rarity(len(c.postings), v.snap.Size())
	}
	slices.SortStableFunc(own, func(a, b *concept) int { return cmp.Compare(b.weight(), a.weight()) })
	v.concepts = v.concepts[:known+min(len(own), codeConcepts)]
}

// keywords are the function words of programs. Prose seldom has them, which would make them seem telling.
const keywords = " and any append args async await bool break byte case catch char class const context continue ctx def defer dyn elif else" +
	" enum err errorf except export false fmt fmt.errorf fmt.fprintf fmt.printf fmt.println fmt.sprintf float fn for fprintf func function if impl import" +
	" int int64 interface len let make map match mut new nil none null ok os os.stderr print printf println private pub public raise range return" +
	" self some sprintf static stderr str string strings struct switch this throw true try type undefined unwrap usize var vec void while "

func isKeyword(word string) bool { return strings.Contains(keywords, " "+word+" ") }
