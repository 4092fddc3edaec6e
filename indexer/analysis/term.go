package analysis

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"
)

// maxTerm bounds a term in bytes. Longer tokens are data, such as base64, and
// their start identifies them well enough.
const maxTerm = 128

// Term returns the term of a token of the given kind whose text is token.
func Term(token string, kind Kind) string {
	switch kind {
	case Word, Part:
		return Stem(Fold(token))
	case Ref:
		return "#" + token
	default:
		return Fold(token)
	}
}

// IDTerm returns the term under which an id is indexed. It is the term that a
// mention of the id yields; for an id with spaces, that of its last word.
func IDTerm(id string) string {
	id = strings.TrimSpace(id)
	return Fold(id[strings.LastIndexByte(id, ' ')+1:])
}

// Fold removes the differences of case, accents and compatibility forms.
func Fold(token string) string {
	token = strings.ToLower(token[:min(len(token), 4*maxTerm)])
	if !IsASCII(token) {
		token = norm.NFC.String(stripAccents(norm.NFKD.String(token)))
	}
	return token[:min(len(token), maxTerm)]
}

func stripAccents(decomposed string) string {
	var folded strings.Builder
	var base rune
	for _, r := range decomposed {
		// These marks are accents; й is a letter of its own.
		if 0x300 <= r && r <= 0x36f && (base != 'и' || r != 0x306) {
			continue
		}
		base = unicode.ToLower(r)
		switch base {
		case 'ß':
			folded.WriteString("ss")
		case 'æ':
			folded.WriteString("ae")
		case 'œ':
			folded.WriteString("oe")
		case 'ø':
			folded.WriteByte('o')
		case 'ł':
			folded.WriteByte('l')
		case 'đ':
			folded.WriteByte('d')
		case 'ı':
			folded.WriteByte('i')
		default:
			folded.WriteRune(base)
		}
	}
	return folded.String()
}

// Stem reduces a folded English or Russian word to its stem. The stem begins
// as the word does, except in its last two bytes at most.
func Stem(word string) string {
	var stem func(*snowballstem.Env) bool
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case len(word) < 3:
		return word
	case 'а' <= first && first <= 'я':
		stem = russian.Stem
	case !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }):
		stem = english.Stem
	default:
		return word
	}
	env := envs.Get().(*snowballstem.Env)
	defer envs.Put(env)
	env.SetCurrent(word)
	stem(env)
	return env.Current()
}

// Root returns the start of a term that every word in ASCII with that term starts with, once it is in lower case.
// It lacks the letters that stemming may have put at the end, as it makes happi of happy and die of dying.
func Root(term string) string { return strings.TrimRight(term, "eily") }

var envs = sync.Pool{New: func() any { return snowballstem.NewEnv("") }}

// IsASCII reports whether text is all ASCII.
func IsASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// TitleKey is equal for a title and a question that repeats it, whatever their
// case and spacing.
func TitleKey(title string) string {
	return strings.ToLower(strings.Join(strings.Fields(title), " "))
}
