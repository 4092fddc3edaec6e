// Package syntax parses a question. It knows nothing of any store, and no text
// is an error: what is not well-formed syntax is prose.
//
//	why "pool size" -status:closed tomb* grave|crypt
//
// has the text `why pool size`, the phrase `pool size`, one negated filter, the
// prefix `tomb` and a choice of two words.
package syntax

import (
	"slices"
	"strings"
	"unicode"
)

// Question is a parsed question.
type Question struct {
	// Plain is the question as typed, without its filters.
	Plain string
	// Text is what is searched for by word: the prose and the phrases, in order.
	Text string
	// A hit must hold all of Phrases and none of Excluded.
	Phrases, Excluded []string
	Prefixes          []string
	Choices           []Choice
	Filters           []Filter
}

// HasWords reports whether there is anything to rank by.
func (q Question) HasWords() bool {
	return q.Text != "" || len(q.Prefixes) > 0 || len(q.Choices) > 0
}

// sentenceEnds may follow a filter or a choice, which may end a sentence or an aside.
const sentenceEnds = "?!.;)"

// Filter is name:value,value. It passes what has any of the values or, if
// Negated, none of them.
type Filter struct {
	Name    string
	Values  []string
	Negated bool
}

// Parse parses a question, in which the filters with these names may be used.
func Parse(question string, filterNames []string) Question {
	var q Question
	var plain, text strings.Builder
	for rest := strings.TrimSpace(question); rest != ""; {
		body, negated := strings.CutPrefix(rest, "-")
		if f, after, ok := cutFilter(body, filterNames); ok {
			f.Negated = negated
			q.Filters = append(q.Filters, f)
			rest = strings.TrimSpace(after)
			continue
		}
		after := strings.TrimSpace(q.addTerm(rest, &text))
		plain.WriteString(strings.TrimSuffix(rest, after))
		rest = after
	}
	q.Plain = strings.TrimSpace(plain.String())
	q.Text = strings.TrimSpace(text.String())
	return q
}

// addTerm adds the choice, phrase, prefix or word that source starts with, and
// returns what follows. The words to search for go to text.
func (q *Question) addTerm(source string, text *strings.Builder) (rest string) {
	if options, rest, ok := cutChoice(source); ok {
		q.Choices = append(q.Choices, Choice{Options: options, At: text.Len()})
		return rest
	}
	body, negated := strings.CutPrefix(source, "-")
	if phrase, rest, ok := cutQuoted(body); ok {
		if negated {
			q.Excluded = append(q.Excluded, phrase)
		} else {
			q.addPhrase(phrase, text)
		}
		return rest
	}
	word, rest := cutWord(source, unicode.IsSpace)
	if prefix, ok := CutPrefix(word); ok {
		q.Prefixes = append(q.Prefixes, prefix)
	} else {
		text.WriteString(word + " ")
	}
	return rest
}

func (q *Question) addPhrase(phrase string, text *strings.Builder) {
	q.Phrases = append(q.Phrases, phrase)
	for word := range strings.FieldsSeq(phrase) {
		if options, _, ok := cutChoice(word); ok {
			q.Choices = append(q.Choices, Choice{Options: options, At: text.Len()})
		} else {
			text.WriteString(word + " ")
		}
	}
}

// WithProse returns q with text, in which nothing is syntax, on a line after it.
func (q Question) WithProse(text string) Question {
	if text != "" {
		q.Plain = strings.TrimSpace(q.Plain + "\n" + text)
		q.Text = strings.TrimSpace(q.Text + "\n" + text)
	}
	return q
}

func cutWord(text string, ends func(rune) bool) (word, rest string) {
	if i := strings.IndexFunc(text, ends); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// cutQuoted cuts quoted text from the start of text.
func cutQuoted(text string) (quoted, rest string, ok bool) {
	for _, quotes := range [...][2]string{{`"`, `"`}, {"“", "”"}} {
		if inside, opened := strings.CutPrefix(text, quotes[0]); opened {
			quoted, rest, ok = strings.Cut(inside, quotes[1])
			return quoted, rest, ok && strings.TrimSpace(quoted) != ""
		}
	}
	return "", "", false
}

// cutFilter cuts a filter from the start of text. A value may be quoted, and a
// quote inside it doubled.
func cutFilter(text string, names []string) (f Filter, rest string, ok bool) {
	name, rest := cutWord(text, func(r rune) bool { return !unicode.IsLetter(r) })
	f.Name = strings.ToLower(name)
	if !slices.Contains(names, f.Name) || strings.HasPrefix(rest, "://") || strings.HasPrefix(rest, "::") {
		return f, "", false
	}
	for separator := ":"; strings.HasPrefix(rest, separator); separator = "," {
		var value string
		value, rest = cutValue(rest[1:])
		if value != "" {
			f.Values = append(f.Values, value)
		}
	}
	return f, rest, len(f.Values) > 0
}

func cutValue(text string) (value, rest string) {
	if inside, ok := strings.CutPrefix(text, `"`); ok {
		for end := 0; end < len(inside); end++ {
			if strings.HasPrefix(inside[end:], `""`) {
				end++
			} else if inside[end] == '"' {
				return strings.ReplaceAll(inside[:end], `""`, `"`), inside[end+1:]
			}
		}
	}
	value, rest = cutWord(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	isOpenRange := strings.HasSuffix(value, "..") && !strings.HasSuffix(value, "...")
	if !strings.Contains(value, "(") && !isOpenRange {
		value = strings.TrimRight(value, sentenceEnds)
	}
	return value, rest
}

// CutPrefix returns word without its star if it is like tomb*, and not like *bold* or a*b.
func CutPrefix(word string) (prefix string, ok bool) {
	prefix, starred := strings.CutSuffix(word, "*")
	return prefix, starred && !strings.Contains(prefix, "*") && startsWord(prefix)
}

// FilterText writes a filter so that Parse reads back the same values.
func FilterText(name string, values ...string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
	}
	return name + ":" + strings.Join(quoted, ",")
}

// Literal rewrites text so that Parse finds only prose in it.
func Literal(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`:*|"“”`, r) {
			return ' '
		}
		return r
	}, text)
}
