package document

import (
	"slices"
	"strings"
)

// restructured reads the outline of a reStructuredText file. A heading is underlined, and
// perhaps overlined, with punctuation. Each new style of that is a level deeper.
func restructured(lines []string) outline {
	o := outline{isCode: make([]bool, len(lines))}
	var styles []string
	for i := 0; i+1 < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		style := ruleOf(lines[i+1])
		if text == "" || style == "" || ruleOf(lines[i]) != "" {
			continue
		}
		h := heading{first: i, end: i + 2, text: text}
		if i > 0 && ruleOf(lines[i-1]) == style {
			h.first--
			style += style
		}
		if h.first > 0 && !isBlank(lines[h.first-1]) {
			continue
		}
		if !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
		h.level = 1 + slices.Index(styles, style)
		o.headings = append(o.headings, h)
	}

	// A literal block is what is indented under a line that announces it.
	depth := -1
	for i, line := range lines {
		text := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		o.isCode[i] = depth >= 0 && (text == "" || indent > depth)
		isDirective := strings.HasPrefix(text, ".. ")
		switch {
		case o.isCode[i]:
		case strings.HasPrefix(text, ".. code"), strings.HasSuffix(text, "::") && !isDirective:
			depth = indent
		default:
			depth = -1
		}
	}
	return o
}

// ruleOf returns the punctuation mark of which a line is three or more, or "".
func ruleOf(line string) string {
	line = strings.TrimRight(line, " \t\n")
	if len(line) < 3 || !strings.ContainsAny(line[:1], "=-~^\"'`#*+:._") || strings.Trim(line, line[:1]) != "" {
		return ""
	}
	return line[:1]
}

// asciidoc reads the outline of an AsciiDoc file. A heading starts with as many "=" as its level.
func asciidoc(lines []string) outline {
	o := outline{isCode: make([]bool, len(lines))}
	delimiter := "" // of the listing that is open
	for i, line := range lines {
		line = strings.TrimRight(line, " \t\n")
		o.isCode[i] = delimiter != ""
		marks, text, _ := strings.Cut(line, " ")
		switch rule := ruleOf(line); {
		case delimiter != "":
			if line == delimiter {
				delimiter = ""
			}
		case len(line) >= 4 && (rule == "-" || rule == "."):
			delimiter = line
			o.isCode[i] = true
		case marks != "" && text != "" && strings.Trim(marks, "=") == "":
			o.headings = append(o.headings, heading{i, i + 1, len(marks), strings.TrimSpace(text)})
		}
	}
	return o
}
