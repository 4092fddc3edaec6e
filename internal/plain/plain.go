// Package plain makes untrusted text safe to print: whatever it holds, it
// cannot move the cursor, start a line or reorder what stands beside it.
package plain

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Line returns text as one harmless line, with as many characters as it had.
// Tabs stay. Other control characters become their Unicode pictures (␛, ␊), and
// the remaining unsafe ones and invalid bytes become U+FFFD.
func Line(text string) string { return strings.Map(harmless, text) }

// Text is Line for text whose line feeds are its own.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return harmless(r)
	}, text)
}

// JSON encodes value as one line, with an escape for each unsafe character.
func JSON(value any) (string, error) {
	var encoded, out strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	for _, r := range encoded.String() {
		if r >= 0x7f && harmless(r) != r { // the encoder has escaped those below
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String(), err
}

func harmless(r rune) rune {
	switch {
	case r == '\t', ' ' <= r && r < 0x7f:
		return r
	case r < ' ':
		return '␀' + r
	case r == 0x7f:
		return '␡'
	case r < 0xa0, // C1 controls
		0x2028 <= r && r <= 0x202e, // line separators, direction overrides
		0x2066 <= r && r <= 0x2069: // direction isolates
		return '\ufffd'
	}
	return r
}

// ShellWord returns text as one word of a POSIX shell's command line.
func ShellWord(text string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:"
	if text != "" && strings.Trim(text, safe) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
