package fix

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// bag counts lines or words.
type bag map[string]int

// surplus returns what a has more of than b.
func surplus(a, b []string) bag {
	more := bag{}
	for _, text := range a {
		more[text]++
	}
	for _, text := range b {
		more.take(text)
	}
	delete(more, "")
	return more
}

// take removes one of a text, and reports whether there was one.
func (b bag) take(text string) bool {
	count := b[text]
	if count > 1 {
		b[text]--
	} else {
		delete(b, text)
	}
	return count > 0
}

func (b bag) size() (n int) {
	for _, count := range b {
		n += count
	}
	return n
}

// codeOf returns the lines of a text with single spaces and no comment at the end, and "" for each
// that decides nothing, as those of a message for the log do not.
func codeOf(text string) []string {
	text, _, _ = strings.Cut(text, "\n#[cfg(test)]\nmod tests {") // where Rust keeps its tests
	lines := strings.Split(text, "\n")
	inMessage := false
	for i, line := range lines {
		lines[i], _, _ = strings.Cut(strings.Join(strings.Fields(line), " "), " // ")
		inMessage = inMessage || opensMessage(lines[i])
		endsCall := strings.HasSuffix(strings.TrimRight(lines[i], ";,"), ")") || lines[i] == ""
		if inMessage || isIdle(lines[i]) {
			lines[i] = ""
		}
		inMessage = inMessage && !endsCall
	}
	return lines
}

// isIdle reports whether a line is only brackets, a comment, an import, a pin or the heading of a function.
func isIdle(line string) bool {
	isHeading := opens(line, "func ", "fn ", "pub fn ", "function ", "async ", "export function ") && strings.HasSuffix(line, "{")
	return !strings.ContainsFunc(line, isOfName) || isHeading || isPin(line) ||
		opens(line, "//", "/*", "* ", "# ", "-- ", "<!--", "import ", "use ", "from ", "#include")
}

func opensMessage(line string) bool {
	return opens(line, "console.", "log.", "logger.", "slog.", "fmt.Print", "fmt.Fprintf(os.Stderr", "print(", "println!", "eprintln!")
}

func opens(line string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(line, start) })
}

// isValue tells a number, a truth value or an operator from a name.
func isValue(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return !unicode.IsLetter(first) && first != '_' || hasAny([]string{strings.ToLower(word)}, "true false")
}

// isPin reports whether a line sets a version or a checksum, which is meant to move on.
func isPin(line string) bool {
	name, value, _ := strings.Cut(line, "=")
	isVersion := strings.Contains(strings.ToLower(name), "version") && strings.Count(value, ".") == 2 && strings.HasPrefix(value, ` "`)
	return isVersion || strings.Contains(value, "sha256-") || opens(line, "uses: ", "- uses: ")
}

func isOfName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordsOf returns the names and numbers in some lines, and the operators that compare or decide.
func wordsOf(lines ...string) (words []string) {
	operators := []string{"<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||", "??", "+", "-", "!"}
	for _, line := range lines {
		words = slices.AppendSeq(words, strings.FieldsFuncSeq(line, func(r rune) bool { return !isOfName(r) }))
		for field := range strings.FieldsSeq(line) {
			if field = strings.TrimLeft(field, "("); slices.Contains(operators, field) {
				words = append(words, field)
			} else if strings.HasPrefix(field, "!") {
				words = append(words, "!")
			}
		}
	}
	return words
}
