package render

import (
	"regexp"
	"strings"

	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// palette colours text if it is true.
type palette bool

// The styles, as parameters of the terminal's "select graphic rendition".
const (
	bold      = "1"
	faint     = "2"
	red       = "31"
	green     = "32"
	yellow    = "33"
	magenta   = "35"
	highlight = "1;33"
	idStyle   = "1;36"
)

func (p palette) paint(style, text string) string {
	if !p || text == "" {
		return text
	}
	// The style ends on its own line, where a pager expects it to.
	line := strings.TrimSuffix(text, "\n")
	return "\x1b[" + style + "m" + line + "\x1b[0m" + text[len(line):]
}

func statusStyle(status string) string {
	switch status {
	case bead.Open:
		return green
	case bead.InProgress:
		return yellow
	case bead.Closed, bead.Tombstone:
		return faint
	}
	return magenta
}

// byStatus stands for the style of the status that a stamp starts with: "[open · P2]".
const byStatus = "status"

// shape is a kind of line, with a style for each group of its pattern.
type shape struct {
	pattern *regexp.Regexp
	styles  []string
}

func newShape(pattern string, styles ...string) shape {
	return shape{regexp.MustCompile(pattern), styles}
}

// shapesOf returns the kinds of line that an answer has, the most particular first.
func shapesOf(a answer.Answer) []shape {
	var own []shape
	switch a.(type) {
	case *answer.History, *answer.Diff, *answer.Audit:
		// Elsewhere such lines are the bullets of a quoted list.
		own = []shape{
			newShape(`^ +(?:(\w+:) )?(\+ .*)$`, bold, green),
			newShape(`^ +(?:(\w+:) )?(- .*)$`, bold, red),
			newShape(`^ +(\w+:)(?: |$)`, bold),
		}
	case *answer.Status:
		own = []shape{newShape(`^(to fix:)`, red), newShape(`^([a-z ]+:)`, bold)}
	}
	const commit = `(?:dolt:[0-9a-v]{7}|[0-9a-f]{7})`
	return append(own,
		newShape(`^(?:═══| +[\d ├└│┊]*) (\S+) (\[(?:[^]]* · P\d[^]]*|memory|MEMORY)\])`, idStyle, byStatus),
		newShape(`^(\S.*:)$`, bold),
		newShape(`^(?:now |as committed, )?(?:(ready:)|(blocked:)|(not blocked:)) (\S+)`, green, red, yellow, idStyle),
		newShape(`^(\d+ [a-z]+ · \d.*)`, bold),
		newShape(`^(next:|history of) ([^\s:]+)`, bold, idStyle),
		newShape(`^(\d{4}-\d\d-\d\d [\d:]+) (`+commit+`).*?: (\w+(?: seen)?)`, faint, yellow, bold),
		newShape(`^(uncommitted).*?: (\w+)`, yellow, bold),
		newShape(`^ +(?:(\d{4}-\d\d-\d\d) )?(`+commit+`) `, faint, yellow),
		newShape(`^ +([A-Z][A-Z ]+(?: \(.*\))?:)$`, bold),
		newShape(`^ +(LABELS:|ASSIGNEE:) `, bold),
		newShape(`^ +[a-z -]+: (\S+) — .* (\[[\w, ]+\])$`, idStyle, byStatus),
		newShape(`^ +(\$) (.*)`, faint, bold),
		newShape(`^ +(score \d\.\d+:)`, faint),
		newShape(`^ *(…|… \d.*|… not shown.*|── .* ──)$`, faint),
	)
}

// colored lays colour over the finished text of an answer, by the shape of its
// lines. So no layout has to know of colour, the budget never counts it, and an
// answer that is written with [refLine] and [listSection] needs nothing more.
// Lines that have colour already are left as they are.
func colored(a answer.Answer, text string) string {
	shapes := shapesOf(a)
	lines := strings.Split(text, "\n")
	footer := len(lines) - 2
	for i, line := range lines {
		switch {
		case strings.Contains(line, "\x1b"):
		case i == footer && i > 0 && lines[i-1] == "":
			lines[i] = palette(true).paint(faint, line)
		default:
			lines[i] = coloredLine(line, shapes)
		}
	}
	return strings.Join(lines, "\n")
}

// coloredLine paints line as the first of shapes that it has.
func coloredLine(line string, shapes []shape) string {
	for _, s := range shapes {
		if groups := s.pattern.FindStringSubmatchIndex(line); groups != nil {
			return s.paint(line, groups[2:])
		}
	}
	return line
}

// paint styles the parts of line whose starts and ends are in groups.
func (s shape) paint(line string, groups []int) string {
	var out strings.Builder
	at := 0
	for i, style := range s.styles {
		start, end := groups[2*i], groups[2*i+1]
		if start < 0 {
			continue
		}
		part := line[start:end]
		if style == byStatus {
			status := part[1:strings.IndexAny(part, " ,]")]
			style = statusStyle(strings.ToLower(status))
		}
		out.WriteString(line[at:start])
		out.WriteString(palette(true).paint(style, part))
		at = end
	}
	return out.String() + line[at:]
}
