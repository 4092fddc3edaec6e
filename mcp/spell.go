package mcp

import (
	"regexp"
	"strings"
	"sync"
)

// The core gives advice as a person at a shell would follow it: "try --at all".
// A model has arguments instead, so it is told "try at: all". No text grows by that.

// flagOrQuote matches a flag that is an argument of ours. It also matches quoted
// text and shell commands, in which a flag stays as it is.
var flagOrQuote = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`]*`" + `|"(?:[^"\\]|\\.)*"|\B--(?:at|offset|budget|store|list|count|everywhere)\b(?: [^\s;,)]+)?`)
})

// asArguments respells the flags in a message.
func asArguments(message string) string { return respell(message, false) }

// respell is asArguments. In the mark of a cut, --store comes with a path; elsewhere a word of prose follows it.
func respell(message string, isMark bool) string {
	if !strings.Contains(message, "--") {
		return message
	}
	return flagOrQuote().ReplaceAllStringFunc(message, func(match string) string {
		flag, isFlag := strings.CutPrefix(match, "--")
		if !isFlag {
			return match
		}
		if name, value, _ := strings.Cut(flag, " "); (name == "at" || name == "offset" || name == "store" && isMark) && value != "" {
			return name + ": " + value
		}
		return flag
	})
}

// adviceAsArguments is asArguments for an answer. It leaves the store's text
// alone, which is indented, but for the marks of what was cut from it.
func adviceAsArguments(answer string) string {
	var out strings.Builder
	for line := range strings.Lines(answer) {
		text := strings.TrimLeft(line, " ")
		isMark := strings.HasPrefix(text, "… ") && strings.Contains(text, " omitted (")
		hasTitle := strings.HasPrefix(text, "history of ")
		if isMark || text == line && !hasTitle {
			line = respell(line, isMark)
		}
		out.WriteString(line)
	}
	return out.String()
}
