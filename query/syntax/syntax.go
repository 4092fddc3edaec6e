// Package syntax parses a question. It knows nothing of any store, and no text
// is an error: what is not well-formed syntax is prose.
//
//	why "pool size" -status:closed tomb*
//
// has the text `why pool size`, the phrase `pool size`, one negated filter and
// the prefix `tomb`.
package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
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
	Filters           []Filter
}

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
	var plain strings.Builder
	var text []string
	for rest := strings.TrimSpace(question); rest != ""; {
		body, negated := strings.CutPrefix(rest, "-")
		if f, after, ok := cutFilter(body, filterNames); ok {
			f.Negated = negated
			q.Filters = append(q.Filters, f)
			rest = strings.TrimSpace(after)
			continue
		}
		term, after, quoted := cutQuoted(body)
		if !quoted {
			term, after = cutWord(rest, unicode.IsSpace)
		}
		switch {
		case quoted && negated:
			q.Excluded = append(q.Excluded, term)
		case quoted:
			q.Phrases = append(q.Phrases, term)
			text = append(text, term)
		case isPrefix(term):
			q.Prefixes = append(q.Prefixes, strings.TrimSuffix(term, "*"))
		default:
			text = append(text, term)
		}
		after = strings.TrimSpace(after)
		plain.WriteString(strings.TrimSuffix(rest, after))
		rest = after
	}
	q.Plain = strings.TrimSpace(plain.String())
	q.Text = strings.Join(text, " ")
	return q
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
	if !slices.Contains(names, f.Name) || strings.HasPrefix(rest, "://") {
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
	// A filter may end a sentence or an aside.
	if !strings.Contains(value, "(") {
		value = strings.TrimRight(value, "?!.;)")
	}
	return value, rest
}

// isPrefix reports whether word is like tomb*, and not like *bold* or a*b.
func isPrefix(word string) bool {
	stem, starred := strings.CutSuffix(word, "*")
	first, _ := utf8.DecodeRuneInString(stem)
	return starred && !strings.Contains(stem, "*") && (unicode.IsLetter(first) || unicode.IsDigit(first))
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
		if strings.ContainsRune(`:*"“”`, r) {
			return ' '
		}
		return r
	}, text)
}
