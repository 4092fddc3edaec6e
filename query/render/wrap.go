package render

import (
	"regexp"
	"strings"

	"bd-explore/internal/terminal"
)

// wrapper knows from the shape of a line how to break it.
type wrapper struct {
	// command finds a line for the shell. Broken in two, it would be pasted as two.
	command *regexp.Regexp
	// entry finds what precedes a bead, a commit or a named value in a list: an
	// indent, and perhaps a depth and the branches of a tree.
	entry *regexp.Regexp
	// paragraph finds an indent, and the bullet or the sign after it.
	paragraph *regexp.Regexp
}

// Wrap breaks the lines of text at width columns, each under its own indent.
func Wrap(text string, width int) string {
	w := wrapper{
		command:   regexp.MustCompile(`^ +(?:\$ |to break it.*: bd )`),
		entry:     regexp.MustCompile(`^( [ \d│├└┊]*) (?:\S+ \[\w|(?:[\d-]{10} )?[0-9a-f]{7} |[a-z_ -]{1,20}: |score \d|LABELS: )`),
		paragraph: regexp.MustCompile(`^ +(?:[-+*>] |\d+[.)] )?`),
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if terminal.Width(line) <= width {
			continue
		}
		if bare := terminal.Plain(line); !w.command.MatchString(bare) {
			lines[i] = terminal.Wrap(line, width, w.hang(bare))
		}
	}
	return strings.Join(lines, "\n")
}

// hang returns what the rows that continue a line start with. It is never empty,
// so no text from the store comes to stand at the margin. A paragraph keeps its
// edge, while an entry is set in, so that the next one stands out.
func (w wrapper) hang(line string) string {
	const setIn = "  "
	if entry := w.entry.FindStringSubmatch(line); entry != nil {
		return strings.Map(below, entry[1]) + " " + setIn
	}
	if lead := w.paragraph.FindString(line); lead != "" {
		return strings.Map(below, lead)
	}
	return indent
}

// below returns what stands under a character of a line's lead: a tree's trunks go on.
func below(r rune) rune {
	if r == '│' || r == '├' {
		return '│'
	}
	return ' '
}
