// Package document cuts Markdown, reStructuredText and AsciiDoc files into sections.
// It leaves out what tools wrote: generated files, and the blocks that they maintain.
package document

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Section is the text under one heading, up to the next. A long one is cut into several.
type Section struct {
	// Headings holds its own last, after those above it.
	Headings []string
	// First and Last are its lines in the file, counted from 1. They include its heading.
	First, Last int
	// Parts tile its text.
	Parts []Part
}

// Part is a stretch of prose, or a block of code.
type Part struct {
	Text   string
	IsCode bool
}

// longSection is the size in bytes from which a section is cut at the next break. Words
// that are further apart, as in two entries of a changelog, are not about one thing.
const longSection = 2500

// outline is what a format's syntax says of the lines of a file.
type outline struct {
	headings []heading
	// isCode has an entry for each line.
	isCode []bool
}

// heading takes the lines from first up to end, counted from 0.
type heading struct {
	first, end, level int
	text              string
}

// formats gives the reader of each extension.
var formats = map[string]func(lines []string) outline{
	".md": markdown, ".markdown": markdown, ".mdx": markdown, ".mdown": markdown, ".mkd": markdown,
	".rst": restructured, ".rest": restructured,
	".adoc": asciidoc, ".asciidoc": asciidoc,
}

func formatOf(file string) func([]string) outline { return formats[strings.ToLower(path.Ext(file))] }

// Is reports whether a file's name is that of a document.
func Is(file string) bool { return formatOf(file) != nil }

// Sections returns those of the document with that name and content.
func Sections(file string, content []byte) []Section {
	content, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // it replaces what it cannot decode
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
	lines := slices.Collect(strings.Lines(text))
	title := blankFrontMatter(lines)
	if isGenerated(lines) {
		return nil
	}
	o := formatOf(file)(lines)
	c := cutter{lines: lines, isCode: o.isCode, managed: managedLines(lines, o.isCode)}

	var above []heading
	if title != "" && (len(o.headings) == 0 || o.headings[0].text != title) {
		above = append(above, heading{text: title})
	}
	last := heading{}
	for _, h := range o.headings {
		if c.managed[h.first] {
			continue
		}
		c.cut(above, last, h.first)
		above = append(slices.DeleteFunc(above, func(outer heading) bool { return outer.level >= h.level }), h)
		last = h
	}
	c.cut(above, last, len(lines))
	return c.sections
}

// blankFrontMatter empties the lines of a file's front matter, and returns the title that it gives.
func blankFrontMatter(lines []string) (title string) {
	if len(lines) == 0 {
		return ""
	}
	fence := strings.TrimSpace(lines[0])
	end := 1 + slices.IndexFunc(lines[1:], func(line string) bool { return strings.TrimSpace(line) == fence })
	decode := map[string]func([]byte, any) error{"---": yaml.Unmarshal, "+++": toml.Unmarshal}[fence]
	var matter struct{ Title string }
	// What does not decode is text between two rules.
	if end == 0 || decode == nil || decode([]byte(strings.Join(lines[1:end], "")), &matter) != nil {
		return ""
	}
	for i := range end + 1 {
		lines[i] = "\n"
	}
	return matter.Title
}

// cutter gathers the sections of a file.
type cutter struct {
	lines           []string
	isCode, managed []bool
	sections        []Section
}

// cut adds the sections from the heading own up to the line end. above ends with own, if that is a heading.
func (c *cutter) cut(above []heading, own heading, end int) {
	var headings []string
	for _, h := range above {
		headings = append(headings, h.text)
	}
	for start := own.end; start < end; {
		if c.managed[start] || isBlank(c.lines[start]) {
			start++
			continue
		}
		stop := c.stopOf(start, end)
		section := Section{Headings: headings, First: start + 1, Last: stop, Parts: c.parts(start, stop)}
		if own.end > 0 {
			section.First = own.first + 1
			own.end = 0 // only the first has the heading's lines
		}
		c.sections = append(c.sections, section)
		start = stop
	}
}

// stopOf returns the line before which a section that starts at start ends, which is at most end.
func (c *cutter) stopOf(start, end int) int {
	size := 0
	stop := start
	for ; stop < end && !c.managed[stop]; stop++ {
		opensParagraph := stop > start && isBlank(c.lines[stop-1]) && !c.isCode[stop]
		if size >= longSection && opensParagraph || size >= 2*longSection {
			break
		}
		size += len(c.lines[stop])
	}
	for isBlank(c.lines[stop-1]) {
		stop--
	}
	return stop
}

func (c *cutter) parts(start, stop int) (parts []Part) {
	for start < stop {
		end := start + 1
		for end < stop && (c.isCode[end] == c.isCode[start] || isBlank(c.lines[end])) {
			end++
		}
		parts = append(parts, Part{strings.Join(c.lines[start:end], ""), c.isCode[start]})
		start = end
	}
	last := &parts[len(parts)-1]
	last.Text = strings.TrimSuffix(last.Text, "\n")
	return parts
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
