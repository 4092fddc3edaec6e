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

// asArguments respells the flags in an error.
func asArguments(message string) string {
	return flagOrQuote().ReplaceAllStringFunc(message, func(match string) string {
		flag, isFlag := strings.CutPrefix(match, "--")
		if !isFlag {
			return match
		}
		if name, value, _ := strings.Cut(flag, " "); name == "at" || name == "offset" {
			return asArgument(name, value)
		}
		return flag
	})
}
