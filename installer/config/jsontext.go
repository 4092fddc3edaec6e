package config

import (
	"cmp"
	"strings"

	"github.com/tailscale/hujson"
)

// item locates a member of an object or an element of a list.
type item struct {
	name       hujson.Literal // the member's name, or the element if it is a literal
	start, end int
	comma      int // offset of the comma that follows, or -1
}

func items(container *hujson.Value) []item {
	var all []item
	add := func(first, last *hujson.Value, final bool) {
		name, _ := first.Value.(hujson.Literal)
		it := item{name, first.StartOffset, last.EndOffset, last.EndOffset + len(last.AfterExtra)}
		if final && last.AfterExtra == nil {
			it.comma = -1
		}
		all = append(all, it)
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			add(&c.Members[i].Name, &c.Members[i].Value, i == len(c.Members)-1)
		}
	case *hujson.Array:
		for i := range c.Elements {
			add(&c.Elements[i], &c.Elements[i], i == len(c.Elements)-1)
		}
	}
	return all
}

// layout says how new text is spaced. The zero layout keeps to one line.
type layout struct {
	newline string
	indent  string // of the line being written
	step    string // one more level
}

func (l layout) deeper() layout    { return layout{l.newline, l.indent + l.step, l.step} }
func (l layout) lineBreak() string { return l.newline + l.indent }

// member spells value under the nested names of path: `"a": {"b": value}`.
func member(path []string, value Value, l layout) string {
	switch len(path) {
	case 0:
		return string(value)
	case 1:
		return string(String(path[0]) + ": " + value)
	}
	return string(String(path[0])) + ": {" + sole(path[1:], value, l) + "}"
}

// sole spells the inside of a container that holds one member.
func sole(path []string, value Value, l layout) string {
	return l.deeper().lineBreak() + member(path, value, l.deeper()) + l.lineBreak()
}

// insert adds a last item to the container at path, spaced like its neighbours.
func (d *JSON) insert(container *hujson.Value, path, names []string, value Value) {
	text, opening, closing := d.Text, container.StartOffset, container.EndOffset-1
	l := layout{newline(text), indentAt(text, opening), indentStep(text)}
	if IsBlank(text[opening+1 : closing]) {
		d.Empty[pointer(path)] = text[opening : closing+1]
		if len(path) > 0 && !strings.Contains(strings.TrimSpace(text), "\n") {
			l = layout{}
		}
		d.splice(opening+1, closing, sole(names, value, l))
		return
	}

	all := items(container)
	tail := len(strings.TrimRight(text[:closing], " \t\r\n"))
	lineEnd := strings.IndexByte(text[tail:closing], '\n')
	switch {
	case lineEnd < 0 && len(all) == 0:
		d.splice(opening+1, opening+1, member(names, value, layout{}))
	case lineEnd < 0:
		end := all[len(all)-1].end
		d.splice(end, end, ", "+member(names, value, layout{}))
	default:
		// A new line goes below any comment, which stays with the item it describes.
		d.insertLine(all, beforeNewline(text, tail+lineEnd+1), l.deeper(), names, value)
	}
}

func (d *JSON) insertLine(all []item, at int, l layout, names []string, value Value) {
	if len(all) == 0 {
		d.splice(at, at, l.lineBreak()+member(names, value, l))
		return
	}
	last := all[len(all)-1]
	if startsLine(d.Text, last.start) {
		l.indent = indentAt(d.Text, last.start)
	}
	line := l.lineBreak() + member(names, value, l)
	if last.comma >= 0 {
		d.splice(at, at, line+",")
		return
	}
	d.splice(at, at, line)
	d.splice(last.end, last.end, ",")
}

// cut removes item i with one comma and the spacing that insert gave it.
func (d *JSON) cut(all []item, i int) {
	text := d.Text
	it := all[i]
	isLast := i == len(all)-1
	start, end := it.start, it.end
	after, _, _ := strings.Cut(text[end:], "\n")
	ownLines := startsLine(text, start) && IsBlank(strings.TrimPrefix(after, ","))

	comma := it.comma
	if isLast && i > 0 && (comma < 0 || !ownLines) {
		comma = all[i-1].comma
	}
	switch {
	case ownLines:
		start = beforeNewline(text, lineStart(text, start))
	case i > 0:
		start = len(strings.TrimRight(text[:start], " \t"))
	case !isLast && comma == end:
		end = len(text) - len(strings.TrimLeft(text[comma+1:], " \t"))
		comma = -1
	}
	if comma >= end {
		d.splice(comma, comma+1, "")
	}
	d.splice(start, end, "")
	if 0 <= comma && comma < start {
		d.splice(comma, comma+1, "")
	}
}

func (d *JSON) splice(start, end int, with string) {
	d.Text = d.Text[:start] + with + d.Text[end:]
}

func startsLine(text string, at int) bool {
	return IsBlank(text[lineStart(text, at):at])
}

// indentAt returns the indentation of the line that holds offset at.
func indentAt(text string, at int) string {
	line := text[lineStart(text, at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentStep guesses one level of indentation from the first name that begins a line.
func indentStep(text string) string {
	for line := range strings.Lines(text) {
		if indent := indentAt(line, 0); strings.HasPrefix(line[len(indent):], `"`) {
			return cmp.Or(indent, "  ")
		}
	}
	return "  "
}
