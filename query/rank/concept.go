package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/record"
)

// concept is one thing that a question asks for: as a rule a word, with the
// other spellings that stand for it.
type concept struct {
	word  string
	terms []string
	// halves holds the first halves of the word, where a text may have it split.
	halves   []string
	postings []snapshot.Posting
	// records counts those that have it and are no tombstones.
	records int
	// emphasis is how much the question stresses it, and rarity its idf.
	emphasis, rarity float64
	// extra is set for a whole whose parts are concepts too. It adds to a score,
	// but a record without it has not missed any of the question.
	extra bool
	// asked is set if the question itself has it, and wordings has a bit for each other wording that does.
	asked    bool
	wordings uint16
	// ofCode is set if only the Code has it.
	ofCode bool
	// typed is set to the question's word if that was taken for a typo of this one.
	typed string
}

func (c *concept) weight() float64 { return c.emphasis * c.rarity }

// vocabulary finds the concepts of a question in a snapshot.
type vocabulary struct {
	searched
	// concepts is in the question's order, each once.
	concepts []*concept
	byTerm   map[string]*concept
	// pairs lists the concepts that follow one another in the question.
	pairs [][2]*concept
	last  *concept
	// choices holds those that the text has not yet come to.
	choices []placed
	// wording is the bit of the one that is being added, or 0 for the question itself.
	wording uint16
	// missed counts, for each wording, its words that nothing has.
	missed []int
	// guesses is how many more unknown words may be split or repaired.
	guesses int
}

// word is a Word of a question with its Parts, folded.
type word struct {
	analysis.Token
	parts []string
}

// addText adds the concepts of prose. ids holds the compounds that are ids of
// beads, which stand only for themselves.
func (v *vocabulary) addText(text string, emphasis float64, ids []string) {
	var words []word
	var wholes []analysis.Token
	analysis.Scan(text, func(t analysis.Token) {
		switch {
		case t.IsWord():
			words = append(words, word{Token: t})
		case t.Kind == analysis.Part:
			words[t.Pos].parts = append(words[t.Pos].parts, analysis.Fold(text[t.Start:t.End]))
		default:
			wholes = append(wholes, t)
		}
	})
	folded := func(t analysis.Token) string { return analysis.Fold(text[t.Start:t.End]) }

	var all []string
	for _, w := range words {
		all = append(all, text[w.Start:w.End])
	}
	foreign := foreignStops(all)
	isTelling := func(part string) bool { return !foreign[part] }

	// Some tokens replace the words under them; the others add to those.
	replaced := make([]bool, len(words))
	for _, t := range wholes {
		term := analysis.Term(text[t.Start:t.End], t.Kind)
		replaces := t.Kind == analysis.Pair || slices.Contains(ids, term) || t.Kind == analysis.Ref && v.snap.Knows(term)
		for i := t.Pos; replaces && i < len(words) && words[i].End <= t.End; i++ {
			replaced[i] = true
		}
		if replaces && t.Kind == analysis.Ref && t.Pos > 0 && words[t.Pos-1].End == t.Start-1 {
			replaced[t.Pos-1] = true // the GH of GH#12
		}
		switch {
		case replaces:
			v.follow(v.add(text[t.Start:t.End], term, emphasis))
		case t.Kind == analysis.Flag && v.snap.Knows(term):
			v.add(term, term, emphasis)
		case slices.ContainsFunc(strings.Split(term, "-"), isTelling): // unlike est-ce
			v.addExtra(term, term, emphasis)
		}
	}

	isStopWord := func(w word) bool { return len(w.parts) == 0 && (isStop(folded(w.Token)) || foreign[folded(w.Token)]) }
	keepStops := len(v.concepts) == 0 && !slices.ContainsFunc(words, func(w word) bool { return !isStopWord(w) })
	v.last = nil
	for i, w := range words {
		v.followChoices(w.Start)
		switch {
		case replaced[i] || folded(w.Token) == "" || isStopWord(w) && !keepStops:
		case len(w.parts) > 1:
			v.addCamel(folded(w.Token), w.parts, emphasis)
		case isEveryday(folded(w.Token)):
			v.follow(v.add(folded(w.Token), analysis.Stem(folded(w.Token)), emphasis*everydayWeight))
		default:
			v.addWord(folded(w.Token), emphasis)
		}
		if i > 0 && w.Kind == analysis.Word && !replaced[i] && w.Start-words[i-1].End == 1 && v.guesses > 0 {
			v.join(folded(words[i-1].Token), folded(w.Token))
		}
	}
	v.followChoices(math.MaxInt)
}

// add returns the concept of term, making it if it is new.
func (v *vocabulary) add(word, term string, emphasis float64) *concept {
	c := v.byTerm[term]
	if c == nil {
		c = &concept{word: word, terms: []string{term}, postings: v.postings(term)}
		v.byTerm[term] = c
		v.concepts = append(v.concepts, c)
	}
	switch {
	case v.wording == 0:
		c.asked = true
		c.emphasis = max(c.emphasis, emphasis)
	case c.wordings&v.wording != 0:
	case c.emphasis == 0:
		c.emphasis = emphasis * wordingWeight
	default:
		c.emphasis += emphasis * echoWeight
	}
	c.wordings |= v.wording
	c.extra = false
	return c
}

// MaxWordings is the most wordings that a Query may have.
const MaxWordings = 8

// addWording adds the concepts of a guess at how the answer is put. Its words are
// not corrected, and those that nothing has are forgotten: whoever guesses expects to miss.
func (v *vocabulary) addWording(text string) {
	v.wording = max(1, v.wording<<1)
	v.addText(text, 1, nil)
	known := len(v.concepts)
	v.concepts = slices.DeleteFunc(v.concepts, func(c *concept) bool { return !c.asked && len(c.postings) == 0 })
	v.missed = append(v.missed, known-len(v.concepts))
}

func (v *vocabulary) addExtra(word, term string, emphasis float64) {
	if v.byTerm[term] == nil && v.snap.Knows(term) {
		v.add(word, term, emphasis*wholeWeight).extra = true
	}
}

// follow records that c comes next in the question.
func (v *vocabulary) follow(c *concept) {
	if v.last != nil && v.last != c {
		v.pairs = append(v.pairs, [2]*concept{v.last, c})
	}
	v.last = c
}

// addCamel adds a word such as WriteLedger. If the store has it whole, its parts
// are extras that share the weight of one; if not, they stand for it.
func (v *vocabulary) addCamel(whole string, parts []string, emphasis float64) {
	parts = slices.DeleteFunc(parts, isStop)
	if len(parts) > 0 && !v.snap.Knows(analysis.Stem(whole)) {
		for _, part := range parts {
			v.addWord(part, emphasis)
		}
		return
	}
	v.follow(v.add(whole, analysis.Stem(whole), emphasis))
	for _, part := range parts {
		v.addExtra(part, analysis.Stem(part), emphasis/float64(len(parts)))
	}
}

// addWord adds a folded word, or the two that it runs together, or the one
// that it misspells.
func (v *vocabulary) addWord(word string, emphasis float64) {
	term := analysis.Stem(word)
	if v.byTerm[term] != nil || v.guesses <= 0 {
		v.follow(v.add(word, term, emphasis))
		return
	}
	if v.snap.Knows(term) {
		v.follow(v.add(word, term, emphasis))
		v.findSplit(v.last)
		return
	}
	v.guesses--
	if head, tail, ok := v.split(word); ok {
		v.follow(v.add(head, analysis.Stem(head), emphasis))
		v.follow(v.add(tail, analysis.Stem(tail), emphasis))
	} else if repair, ok := v.repair(word); ok {
		v.follow(v.add(repair, analysis.Stem(repair), emphasis*repairWeight))
		v.last.typed = word
	} else {
		v.follow(v.add(word, term, emphasis))
	}
}

// join lets "work tree" match worktree.
func (v *vocabulary) join(first, second string) {
	if isStop(first) && isStop(second) || len(first) < 2 || second == "" || len(second) < 2 && second[0] > '9' {
		return
	}
	term := analysis.Stem(first + second)
	if term == analysis.Stem(first) || !v.snap.Knows(term) {
		return
	}
	postings := v.postings(term)
	for _, half := range [...]string{first, second} {
		if c := v.byTerm[analysis.Stem(half)]; c != nil {
			v.widen(c, term, postings)
		}
	}
}

// verified keeps the postings whose record passes test.
func (v *vocabulary) verified(postings []snapshot.Posting, test func(*record.Record) bool) []snapshot.Posting {
	if len(postings) == 0 {
		return nil
	}
	passed := v.snap.Where(docsOf(v.snap, postings), test)
	return slices.DeleteFunc(postings, func(p snapshot.Posting) bool { return !passed.Test(uint(p.Doc)) })
}

// widen lets another term, with the given postings, stand for c.
func (v *vocabulary) widen(c *concept, term string, postings []snapshot.Posting) {
	if len(postings) > 0 && !slices.Contains(c.terms, term) {
		c.terms = append(c.terms, term)
		c.postings = mergePostings(c.postings, postings)
	}
}

// weigh sets each concept's rarity, and keeps the maxConcepts that weigh most.
func (v *vocabulary) weigh() {
	for _, c := range v.concepts {
		c.records = countLive(c.postings)
		c.rarity = rarity(c.records, v.snap.Size())
	}
	if len(v.concepts) > maxConcepts {
		worth := func(c *concept) float64 {
			if len(c.postings) == 0 {
				return 0 // an unknown word is the rarest of all, and finds nothing
			}
			return c.weight()
		}
		slices.SortStableFunc(v.concepts, func(a, b *concept) int { return cmp.Compare(worth(b), worth(a)) })
		v.concepts = v.concepts[:maxConcepts]
	}
}

func countLive(postings []snapshot.Posting) (n int) {
	for _, p := range postings {
		if !p.Shape.Tombstone() {
			n++
		}
	}
	return n
}
