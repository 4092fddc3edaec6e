// Package config edits other programs' JSON and TOML settings by splicing
// their text, so that comments, order, spacing and line ends stay as they are.
//
// Setting a value that is already there changes nothing. Deleting what was
// set gives back the earlier text, byte for byte. After an error the text is
// unchanged.
package config

import (
	"strings"

	"github.com/tailscale/hujson"
)

// Value is the text of a value, spelled so that JSON and TOML read it alike.
type Value string

// True is the boolean.
const True Value = "true"

// String returns s as a Value.
func String(s string) Value {
	return Value(hujson.String(s))
}

// List returns a list of strings as a Value.
func List(items ...string) Value {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = string(String(item))
	}
	return Value("[" + strings.Join(quoted, ", ") + "]")
}

// bom is the byte order mark that some Windows editors write and neither
// parser accepts.
const bom = "\ufeff"

// newline returns the line end that text uses.
func newline(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// lineStart returns the offset of the line that holds offset at.
func lineStart(text string, at int) int {
	return strings.LastIndexByte(text[:at], '\n') + 1
}

// beforeNewline steps back from offset at over one line end, if one is there.
func beforeNewline(text string, at int) int {
	if head, ok := strings.CutSuffix(text[:at], "\n"); ok {
		return len(strings.TrimSuffix(head, "\r"))
	}
	return at
}

// IsBlank reports whether text is only white space and byte order marks.
func IsBlank(text string) bool {
	return strings.Trim(text, " \t\r\n"+bom) == ""
}
