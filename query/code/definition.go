package code

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bd-explore/indexer/blame"
)

// definition returns the lines of the function or type that has a name, or none.
//
// It follows the rule of git log -L :NAME, by which a definition opens with a line that starts
// with a letter and matches NAME, and lasts until the next that starts with a letter. Git is not
// asked, since a user's settings change its rule and its default sees no method. So here
// the rule holds at any indent, and a line that declares NAME comes before one that only has it.
func definition(lines []string, name string) blame.Lines {
	word := regexp.QuoteMeta(name)
	for _, pattern := range []string{
		// pub fn NAME, func (k *Kiln) NAME
		`^\s*(\w[\w()]* +)*(class|def|enum|fn|fun|func|function\*?|interface|struct|trait|type) +(\([^)]*\) *)?` + word + `\b`,
		// int NAME(void), const NAME = 1
		`^(\S.*)?\b` + word + ` *(\(.*[^;\s]|\(|=.*)\s*$`,
		// a method: async NAME(n) {
		`^\s+(\w[\w<>\[\],*&]* +)*` + word + ` *\(.*\{\s*$`,
		// git's own rule
		`^(\S.*)?(` + name + `)`,
	} {
		opens, err := regexp.Compile(pattern)
		if err != nil {
			continue // a name need not be a regular expression
		}
		first := slices.IndexFunc(lines, func(line string) bool { return startsWithName(line) && opens.MatchString(line) })
		if first >= 0 {
			return blame.Lines{First: first + 1, Last: first + blockLength(lines[first:])}
		}
	}
	return blame.Lines{First: 1}
}

// blockLength counts the lines of the definition that opens lines, without the comments that introduce the next.
func blockLength(lines []string) int {
	depth := indentOf(lines[0])
	length := 1
	for i, line := range lines[1:] {
		text := strings.TrimSpace(line)
		switch {
		case text == "":
		case indentOf(line) > depth || indentOf(line) == depth && continuesBlock(text):
			length = i + 2
		case startsWithName(line):
			return length
		}
	}
	return length
}

// continuesBlock reports whether a line with the indent of a definition's first line is a part of it.
func continuesBlock(text string) bool {
	return strings.ContainsAny(text[:1], "{})]") || text == "end" || text == "where"
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func startsWithName(line string) bool {
	r, _ := utf8.DecodeRuneInString(line[indentOf(line):])
	return unicode.IsLetter(r) || r == '_' || r == '$'
}
