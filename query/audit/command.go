package audit

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/plain"
)

// command is a command line for a POSIX shell.
type command struct {
	// name is ours, and is not quoted.
	name     string
	operands []string
	flags    []string
}

func bd(name string, operands ...string) command {
	return command{name: "bd " + name, operands: operands}
}

// with adds a flag and its value.
func (c command) with(flag, value string) command {
	return c.withSwitch(flag + "=" + quote(value))
}

func (c command) withSwitch(flag string) command {
	c.flags = append(slices.Clip(c.flags), "--"+flag)
	return c
}

func (c command) String() string {
	var operands []string
	for _, operand := range c.operands {
		operands = append(operands, quote(operand))
	}
	words := slices.Concat(operands, c.flags)
	if slices.ContainsFunc(c.operands, func(operand string) bool { return strings.HasPrefix(operand, "-") }) {
		words = slices.Concat(c.flags, []string{"--"}, operands)
	}
	return c.name + " " + strings.Join(words, " ")
}

// quote returns text as one word that is safe to print and to paste. printf
// writes the characters that are not, line feeds among them.
func quote(text string) string {
	isSafe := func(text string) bool { return plain.Line(text) == text && !strings.Contains(text, "\t") }
	if isSafe(text) {
		return plain.ShellWord(text)
	}
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			escaped.WriteString(`\n`)
		case r == '\\':
			escaped.WriteString(`\\`)
		case isSafe(string(r)):
			escaped.WriteRune(r)
		default:
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&escaped, `\0%03o`, b)
			}
		}
	}
	return `"$(printf %b ` + plain.ShellWord(escaped.String()) + `)"`
}

// inTurn joins commands so that each runs if the one before it succeeded.
func inTurn(commands []command) string {
	var lines []string
	for _, c := range commands {
		lines = append(lines, c.String())
	}
	return strings.Join(lines, " && ")
}

// reimport returns the command that gives bd some beads as they were at a commit.
func reimport(at string, ids ...string) string {
	show := command{name: "bd-explore show", operands: ids}.with("at", at).with("format", "jsonl")
	return show.String() + " | bd import -"
}
