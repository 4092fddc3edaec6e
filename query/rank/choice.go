package rank

import (
	"slices"
	"strings"

	"bd-explore/indexer/analysis"
	"bd-explore/query/syntax"
)

// placed is a concept and its offset in the question's text.
type placed struct {
	*concept
	at int
}

// addChoice adds one concept for all the options of a choice. None is repaired:
// whoever offers other words expects that the store lacks some.
func (v *vocabulary) addChoice(choice syntax.Choice) {
	word := strings.Join(choice.Options, "|")
	c := v.byTerm[word]
	if c == nil {
		c = &concept{word: word, emphasis: 1, asked: true}
		for _, text := range choice.Options {
			option := v.option(text)
			c.terms = append(c.terms, option.terms...)
			c.postings = mergePostings(c.postings, option.postings)
		}
		v.byTerm[word] = c
		v.concepts = append(v.concepts, c)
	}
	v.choices = append(v.choices, placed{c, choice.At})
}

// option returns the terms and postings of one option. Several words must stand in a row.
func (v *vocabulary) option(text string) *concept {
	if prefix, ok := syntax.CutPrefix(text); ok {
		return v.prefixed(analysis.Fold(prefix))
	}
	c := &concept{}
	var words []string
	analysis.Scan(text, func(t analysis.Token) {
		if t.IsWord() {
			words = append(words, analysis.Term(text[t.Start:t.End], t.Kind))
		}
	})
	for i, term := range words[:min(len(words), maxConcepts)] {
		if i == 0 {
			c.postings = v.postings(term)
		} else {
			c.postings = commonPostings(c.postings, v.postings(term))
		}
	}
	c.terms = words
	if len(words) > 1 {
		c.postings = v.verified(c.postings, v.newPhrase(text).in)
		c.terms = slices.DeleteFunc(words, isStop)
	}
	return c
}

// followChoices records that the choices up to an offset come next in the question.
func (v *vocabulary) followChoices(offset int) {
	for len(v.choices) > 0 && v.choices[0].at <= offset {
		v.follow(v.choices[0].concept)
		v.choices = v.choices[1:]
	}
}
