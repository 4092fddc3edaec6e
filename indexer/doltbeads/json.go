package doltbeads

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// escapes marks the bytes that a JSON string may not hold as they are.
type escapes [256]bool

func newEscapes(also string, beyondASCII bool) (e escapes) {
	for c := range e {
		e[c] = c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf && beyondASCII
	}
	for _, c := range []byte(also) {
		e[c] = true
	}
	return e
}

var (
	goEscapes    = newEscapes("<>&", true)
	mySQLEscapes = newEscapes("", false)
)

// appendString quotes s. With goEscapes it does what encoding/json does, without reflection or a copy.
func appendString(out, s []byte, e *escapes) []byte {
	out = append(out, '"')
	copied := 0
	for i := 0; i < len(s); {
		if !e[s[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRune(s[i:])
		if size == 1 || r == '\u2028' || r == '\u2029' {
			out = append(out, s[copied:i]...)
			out = appendEscape(out, r)
			copied = i + size
		}
		i += size
	}
	out = append(out, s[copied:]...)
	return append(out, '"')
}

func appendEscape(out []byte, r rune) []byte {
	if i := strings.IndexRune("\n\"\\\t\r\b\f", r); i >= 0 {
		return append(out, '\\', `n"\trbf`[i])
	}
	const hex = "0123456789abcdef"
	return append(out, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}

// appendMySQLJSON prints a decoded document as Dolt's SQL engine does: short
// keys first, a space after each separator, and no exponents.
func appendMySQLJSON(out []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		keys := slices.SortedFunc(maps.Keys(value), func(a, b string) int {
			return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
		})
		out = append(out, '{')
		for i, key := range keys {
			if i > 0 {
				out = append(out, ", "...)
			}
			out = appendMySQLJSON(out, key)
			out = append(out, ": "...)
			out = appendMySQLJSON(out, value[key])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ", "...)
			}
			out = appendMySQLJSON(out, item)
		}
		return append(out, ']')
	case string:
		return appendString(out, []byte(value), &mySQLEscapes)
	case float64:
		if value == float64(int64(value)) {
			return strconv.AppendInt(out, int64(value), 10)
		}
		return strconv.AppendFloat(out, value, 'f', -1, 64)
	case bool:
		return strconv.AppendBool(out, value)
	}
	return append(out, "null"...)
}
