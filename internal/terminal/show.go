package terminal

import (
	"strings"

	"bd-explore/internal/styled"
)

// Show returns lines as the screen shows them: broken at its edge, and coloured by their roles.
func (s Screen) Show(lines styled.Lines) string {
	var out strings.Builder
	for _, line := range lines {
		for _, row := range wrap(line, s.Width) {
			s.writeRow(&out, row)
		}
	}
	return out.String()
}

// writeRow ends its colours before its line feed, since a pager forgets them there.
func (s Screen) writeRow(out *strings.Builder, row styled.Text) {
	const reset = "\x1b[0m"
	current := ""
	for _, span := range row {
		text := span.String()
		if style := styleOf(span.Role); s.Color && text != "" && style != current {
			if current != "" {
				out.WriteString(reset)
			}
			out.WriteString(style)
			current = style
		}
		out.WriteString(text)
	}
	if current != "" {
		out.WriteString(reset)
	}
	out.WriteByte('\n')
}

// styleOf returns the code that starts a role's colour, or "" if it has none.
func styleOf(role styled.Role) string {
	const (
		bold, faint                 = "\x1b[1m", "\x1b[2m"
		red, green, yellow, magenta = "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[35m"
		boldYellow, boldCyan        = "\x1b[1;33m", "\x1b[1;36m"
	)
	return [...]string{
		styled.Heading: bold,
		styled.Faint:   faint,
		styled.ID:      boldCyan,
		styled.Commit:  yellow,
		styled.Match:   boldYellow,
		styled.Command: bold,
		styled.Good:    green,
		styled.Pending: yellow,
		styled.Bad:     red,
		styled.Unusual: magenta,
	}[role]
}
