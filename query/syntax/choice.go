package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Choice is homepage|website: any of several ways to say one thing.
type Choice struct {
	// Options are words, prefixes with their star, and the insides of quotes.
	Options []string
	// At is where it stood in the question's Text.
	At int
}

// cutChoice cuts the options of a choice from the start of text. The bars of
// code have a space or another bar beside them, and so make none.
func cutChoice(text string) (options []string, rest string, ok bool) {
	rest = strings.TrimPrefix(text, "(")
	for more := true; more; rest, more = strings.CutPrefix(rest, "|") {
		option, after, quoted := cutQuoted(rest)
		if !quoted {
			option, after = cutWord(rest, func(r rune) bool { return r == '|' || unicode.IsSpace(r) })
			option = strings.TrimRight(option, sentenceEnds+",:")
			if !startsWord(option) {
				return nil, "", false
			}
		}
		options = append(options, option)
		rest = after
	}
	return options, rest, len(options) > 1
}

func startsWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) || unicode.IsDigit(first)
}
