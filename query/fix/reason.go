package fix

import (
	"slices"
	"strings"
	"unicode"
)

// A commit of narrowFiles, as a file and its test are, does one thing if it is small.
const narrowFiles = 2

// IsExplained reports whether what was written of a fix is likely to be about the part that is lost. A fix
// often brings along changes that its message passes over, and that message would then be no reason for them.
// texts holds the subject, and then any body and the texts of its bead. files counts those that it changed.
func (l Loss) IsExplained(files int, texts []string) bool {
	isNarrow := files <= narrowFiles && l.lines <= smallFix
	if len(texts) <= 1 { // a subject is reason enough only for what speaks for itself
		return len(texts) == 1 && (l.isReverted || isNarrow && (l.lines <= tinyFix || l.Share == 1))
	}
	return isNarrow || l.isReverted || speaksOf(strings.ToLower(strings.Join(texts, "\n")), l.words)
}

// speaksOf reports whether a text in lower case has a compound name from among words, or two telling parts of any.
func speaksOf(text string, words []string) bool {
	const (
		shortest = 4
		anywhere = "return error errorf string sprintf const false true else failed with from this self name"
	)
	written := lettersOf(text)
	shared := map[string]bool{}
	for _, word := range words {
		parts := partsOf(word)
		if len(parts) > 1 && strings.Contains(text, strings.ToLower(word)) {
			return true
		}
		for _, part := range parts {
			if len(part) >= shortest && slices.Contains(written, part) && !hasAny([]string{part}, anywhere) {
				shared[part] = true
			}
		}
	}
	return len(shared) > 1
}

// partsOf returns max and attempts for maxAttempts or MAX_ATTEMPTS.
func partsOf(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name {
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		afterLower = unicode.IsLower(r)
	}
	return lettersOf(spaced.String())
}
