// Package styled is output before it is text: lines made of spans, each with a role.
//
// A renderer says what each part is. A front end decides what that looks like: a
// terminal colours and wraps, and MCP spells our flags as arguments. So nothing
// reads finished text to find out what it holds. Spans hold text as it came, and
// it is made harmless on its way out.
package styled

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bd-explore/internal/plain"
)

// Role is what a span is to the reader.
type Role uint8

// The roles.
const (
	Plain Role = iota
	Heading
	// Faint is what may be skipped: a mark, a date, a footer.
	Faint
	ID
	Commit
	// Match is a word of the question in a quotation.
	Match
	// Command is for the reader to run.
	Command
	// Good, Pending, Bad and Unusual are states: of a bead, a verdict or a changed line.
	Good
	Pending
	Bad
	Unusual
)

// Span is a run of text with one role.
type Span struct {
	Role Role
	Text string
	// Flag, if set, makes the span our advice to give that flag. Text is its value, or "".
	Flag string
}

// Spelling writes the advice to give a flag. It may be no longer than [AsFlag], which the budget counts.
type Spelling func(flag, value string) string

// AsFlag spells advice for a shell: "--at all".
func AsFlag(flag, value string) string {
	if value == "" {
		return "--" + flag
	}
	return "--" + flag + " " + value
}

func (s Span) spell(spelling Spelling) string {
	if s.Flag == "" {
		return s.Text
	}
	return spelling(s.Flag, s.Text)
}

// String returns the span as harmless text for a shell.
func (s Span) String() string { return plain.Line(s.spell(AsFlag)) }

func (s Span) size() int { return utf8.RuneCountInString(s.spell(AsFlag)) }

// Text is all or part of a line.
type Text []Span

// As returns text in a role.
func As(role Role, text string) Text { return Text{{Role: role, Text: text}} }

// Advice returns the advice to give a flag. value may be "".
func Advice(flag, value string) Text { return Text{{Flag: flag, Text: value}} }

// Format is fmt.Sprintf, but an argument that is a Text keeps its spans. Each verb takes one argument.
func Format(format string, args ...any) Text {
	// An answer is drawn many times, so the spans are gathered on the stack.
	text := make(Text, 0, 16)
	add := func(part string) {
		if part != "" {
			text = append(text, Span{Text: part})
		}
	}
	for _, arg := range args {
		start := strings.IndexByte(format, '%')
		end := start + strings.IndexFunc(format[start:], unicode.IsLetter) + 1
		add(format[:start])
		verb := format[start:end]
		format = format[end:]
		if spans, ok := arg.(Text); ok {
			text = append(text, spans...)
		} else if part, ok := arg.(string); ok && verb == "%s" {
			add(part)
		} else {
			add(fmt.Sprintf(verb, arg))
		}
	}
	add(format)
	return append(Text{}, text...)
}

// In returns a copy of t that is all in one role.
func (t Text) In(role Role) Text {
	t = slices.Clone(t)
	for i := range t {
		t[i].Role = role
	}
	return t
}

// Size counts code points, as a budget does.
func (t Text) Size() (n int) {
	for _, s := range t {
		n += s.size()
	}
	return n
}

// String returns harmless text for a shell.
func (t Text) String() string {
	var out strings.Builder
	for _, s := range t {
		out.WriteString(s.String())
	}
	return out.String()
}

// start returns at most n characters of t. Advice is whole or not there.
func (t Text) start(n int) Text {
	var kept Text
	for _, s := range t {
		if s.size() > n {
			if s.Flag == "" {
				kept = append(kept, Span{Role: s.Role, Text: fmt.Sprintf("%.*s", n, s.Text)})
			}
			break
		}
		kept = append(kept, s)
		n -= s.size()
	}
	return kept
}
