// Package analysis turns text into terms, for documents and questions alike.
//
// Scan finds the tokens of a text and Term normalises one. The text
//
//	see ShouldFlush in sync_loop.go (GH#88)
//
// has the words see, ShouldFlush, in, sync, loop, go, GH and 88, the parts Should
// and Flush, the compound sync_loop.go and the reference #88.
//
// Any change to either function changes the index, so it must come with a new
// snapshot.Format.
package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the sort of a token.
type Kind uint8

// The kinds. Every letter and digit of a text is in exactly one Word or Char;
// the other kinds overlap them.
const (
	// Word is a run of letters and digits, or a letter with its signs: C#, g++.
	Word Kind = iota
	// Char is one character of a script that is written without spaces, or whose
	// words take endings freely: Chinese, Japanese, Korean, Thai.
	Char
	// Part is a piece of a word in camel case.
	Part
	// Pair is two Chars in a row.
	Pair
	// Compound is words joined by "-", "_" or ".": an id, a file name, an identifier.
	Compound
	// Flag is a word or compound with the dashes before it.
	Flag
	// Ref is the number of a GitHub issue or pull request.
	Ref
)

// Token is text[Start:End]. Pos counts the Words and Chars that end before it.
type Token struct {
	Start, End, Pos int
	Kind            Kind
}

// IsWord reports whether the token is one of those that tile the text.
func (t Token) IsWord() bool { return t.Kind <= Char }

// Scan calls emit with each token of text. Words come in order, and a token
// that overlaps words comes after the last of them.
func Scan(text string, emit func(Token)) {
	s := scanner{text: text, emit: emit}
	for i := 0; i < len(text); {
		if text[i] < '0' { // spaces and most punctuation
			i++
			continue
		}
		switch class, width := classAt(text, i); class {
		case other:
			i += width
		case dense:
			i = s.chars(i)
		default:
			i = s.run(i)
		}
	}
}

type class uint8

const (
	other class = iota
	digit
	lower // and letters without case
	upper
	dense
)

func classAt(text string, i int) (class, int) {
	switch c := text[i]; {
	case c-'a' < 26:
		return lower, 1
	case c-'A' < 26:
		return upper, 1
	case c-'0' < 10:
		return digit, 1
	case c < utf8.RuneSelf:
		return other, 1
	}
	return wideClassAt(text, i)
}

func wideClassAt(text string, i int) (class, int) {
	r, width := utf8.DecodeRuneInString(text[i:])
	switch {
	case unicode.IsUpper(r):
		return upper, width
	case unicode.IsDigit(r):
		return digit, width
	case unicode.IsLetter(r):
		if r == 'ー' || r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			return dense, width
		}
		return lower, width
	case unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		return lower, width
	}
	return other, width
}

type scanner struct {
	text string
	emit func(Token)
	pos  int
}

// run scans a word and those joined to it, and returns where they end.
func (s *scanner) run(start int) int {
	text := s.text
	first := s.pos
	end := s.word(start)
	for end < len(text) && text[end] != ' ' {
		next := end
		for next < len(text) && text[next] == '_' {
			next++
		}
		if next == end && next < len(text) && (text[next] == '-' || text[next] == '.') {
			next++
		}
		if next == end || next == len(text) {
			break
		}
		if class, _ := classAt(text, next); class == other || class == dense {
			break
		}
		end = s.word(next)
	}
	if s.pos-first > 1 {
		s.emit(Token{start, end, first, Compound})
	}
	if start > 0 && text[start-1] == '-' {
		s.flag(start, end, first)
	}
	return end
}

func (s *scanner) word(start int) int {
	text := s.text
	end := start
	cased := false
	for end < len(text) {
		if text[end]-'a' < 26 { // most of any text
			end++
			continue
		}
		if text[end] < '0' {
			break
		}
		class, width := classAt(text, end)
		if class == other || class == dense {
			break
		}
		cased = cased || class == upper && end > start
		end += width
	}
	signs := signsAt(text, start, end)
	if end-start == 1 {
		end += signs
	}
	s.emit(Token{start, end, s.pos, Word})
	if signs == len("++") && text[end-1] != '+' { // clang++ is also clang, as count++ is count
		s.emit(Token{start, end + signs, s.pos, Compound})
	}
	if isDotNET(text, start, end) {
		s.emit(Token{start - 1, end, s.pos, Compound})
	}
	switch {
	case cased:
		s.parts(start, end)
	case text[start]-'1' < 9:
		if isRef(text[:start], text[start:end]) {
			s.emit(Token{start, end, s.pos, Ref})
		}
	case text[start] == 'n' && start > 0 && text[start-1] == '\\' && end-start > 1:
		// Agents often write a line break as a backslash and an n.
		s.emit(Token{start + 1, end, s.pos, Part})
	}
	s.pos++
	return end
}

// signsAt returns the length of the "#" or "++" that ends the name text[start:end],
// or 0. In a#b, a++b and ++a++ they end no name, but a version may follow: C++17.
func signsAt(text string, start, end int) int {
	if end == len(text) || text[end] != '#' && text[end] != '+' {
		return 0
	}
	if text[start]-'0' < 10 || start > 0 && text[start-1] == text[end] {
		return 0
	}
	sign := text[end : end+1]
	rest := strings.TrimLeft(text[end:], sign)
	signs := text[end : len(text)-len(rest)]
	next := other
	if rest != "" {
		next, _ = classAt(rest, 0)
	}
	if signs != "#" && signs != "++" || next == lower || next == upper || next == digit && signs == "#" {
		return 0
	}
	return len(signs)
}

// isDotNET reports whether text[start:end] is the name in .NET, and not the end of example.net.
func isDotNET(text string, start, end int) bool {
	if start == 0 || text[start-1] != '.' || !strings.EqualFold(text[start:end], "net") {
		return false
	}
	return start == 1 || strings.IndexByte(openers, text[start-2]) >= 0
}

// openers are what may come before a flag, or a name that starts with a dot.
const openers = " \t\n`'\"([/|,"

// parts splits parseHTTPHeader into parse, HTTP and Header, but leaves URLs whole.
func (s *scanner) parts(start, end int) {
	from := start
	before := other
	for i := start; i < end; {
		class, width := classAt(s.text, i)
		next := i + width
		if class == upper && i > start {
			opensWord := false
			if next < end && s.text[next:end] != "s" {
				after, _ := classAt(s.text, next)
				opensWord = after == lower
			}
			if before == lower || opensWord {
				s.emit(Token{from, i, s.pos, Part})
				from = i
			}
		}
		before = class
		i = next
	}
	if from > start {
		s.emit(Token{from, end, s.pos, Part})
	}
}

func (s *scanner) flag(start, end, pos int) {
	from := start - 1
	if from > 0 && s.text[from-1] == '-' {
		from--
	}
	if s.text[start]-'0' >= 10 && (from == 0 || strings.IndexByte(openers, s.text[from-1]) >= 0) {
		s.emit(Token{from, end, pos, Flag})
	}
}

// isRef reports whether number, coming after before, is that of a GitHub issue:
// #12, GH#12, GH-12 or a URL. Six digits after a bare # are a colour.
func isRef(before, number string) bool {
	if before == "" || strings.IndexByte("#-/", before[len(before)-1]) < 0 ||
		len(number) > 7 || strings.Trim(number, "0123456789") != "" {
		return false
	}
	word := before[max(0, len(before)-200):]
	word = word[strings.LastIndexAny(word, " \t\n(")+1:]
	switch before[len(before)-1] {
	case '#':
		return !strings.HasSuffix(word, "&#") && (len(number) < 6 || len(word) > 1 && word[len(word)-2]|0x20-'a' < 26)
	case '-':
		return word == "GH-"
	default:
		return strings.Contains(word, "github.com/") && (strings.HasSuffix(word, "/issues/") || strings.HasSuffix(word, "/pull/"))
	}
}

// chars scans a run of dense characters and returns where it ends.
func (s *scanner) chars(start int) int {
	text := s.text
	previous := -1
	for start < len(text) {
		class, width := classAt(text, start)
		if class != dense {
			break
		}
		end := start + width
		// A character takes its marks along, and a decomposed Korean syllable its letters.
		for end < len(text) {
			r, width := utf8.DecodeRuneInString(text[end:])
			if (r < 0x1160 || r > 0x11ff) && r != 'ﾞ' && r != 'ﾟ' && !unicode.IsMark(r) {
				break
			}
			end += width
		}
		s.emit(Token{start, end, s.pos, Char})
		if previous >= 0 {
			s.emit(Token{previous, end, s.pos - 1, Pair})
		}
		s.pos++
		previous = start
		start = end
	}
	return start
}
