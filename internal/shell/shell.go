// Package shell builds command lines in which text from a store stays text:
// the program takes no operand for an option, and a shell expands nothing.
package shell

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/plain"
)

// Command is a command line.
type Command struct {
	name, options, operands []string
}

// New returns a command. Its name, such as "bd dep add", is ours and is not quoted.
func New(name string, operands ...string) Command {
	return Command{name: strings.Fields(name), operands: operands}
}

// With adds an option, unless its value is empty.
func (c Command) With(option, value string) Command {
	if value == "" {
		return c
	}
	return c.Switch(option + "=" + value)
}

// Switch adds an option that takes no value.
func (c Command) Switch(option string) Command {
	c.options = append(slices.Clip(c.options), "--"+option)
	return c
}

// HasOptions reports whether any was added.
func (c Command) HasOptions() bool { return len(c.options) > 0 }

// Args returns the command's words, for a program that is started without a shell.
func (c Command) Args() []string {
	if len(c.operands) == 0 {
		return slices.Concat(c.name, c.options)
	}
	return slices.Concat(c.name, c.options, []string{"--"}, c.operands)
}

// String returns the command as one line for a POSIX shell.
func (c Command) String() string {
	var operands, options []string
	for _, operand := range c.operands {
		operands = append(operands, Quote(operand))
	}
	for _, option := range c.options {
		if name, value, hasValue := strings.Cut(option, "="); hasValue {
			option = name + "=" + Quote(value)
		}
		options = append(options, option)
	}
	words := slices.Concat(c.name, operands, options)
	if slices.ContainsFunc(c.operands, func(operand string) bool { return strings.HasPrefix(operand, "-") }) {
		words = slices.Concat(c.name, options, []string{"--"}, operands)
	}
	return strings.Join(words, " ")
}

// Quote returns text as one word that is safe to print and to paste. printf
// writes the characters that are not, line feeds among them.
func Quote(text string) string {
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
