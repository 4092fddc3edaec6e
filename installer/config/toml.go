package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// TOML is a TOML document. Names in a path must be bare keys, though the
// document may quote them. Every edit is decoded again before it is accepted.
type TOML struct {
	Text string
}

// Has reports whether there is a value at path.
func (d *TOML) Has(path []string) bool {
	value, _ := lookup(d.Text, path)
	return value != nil
}

// Set puts value at path. A table that has no header yet goes at the end.
func (d *TOML) Set(path []string, value Value) error {
	want, err := lookup("v = "+string(value), []string{"v"})
	if err != nil {
		return err
	}
	if have, err := lookup(d.Text, path); err != nil || reflect.DeepEqual(have, want) {
		return err
	}
	return d.accept(set(d.Text, path, value), path, want)
}

func set(text string, path []string, value Value) string {
	table := path[:len(path)-1]
	nl := newline(text)
	line := path[len(table)] + " = " + string(value)
	at := -1
	for _, s := range statements(text) {
		if !s.header && slices.Equal(s.path, path) {
			return text[:s.valueStart] + string(value) + text[s.valueEnd:]
		}
		if slices.Equal(s.table, table) {
			at = beforeNewline(text, s.end)
		}
	}
	if at >= 0 {
		return text[:at] + nl + line + text[at:]
	}
	section := "[" + strings.Join(table, ".") + "]" + nl + line
	switch {
	case strings.TrimPrefix(text, bom) == "":
		return text + section + nl
	case strings.HasSuffix(text, "\n"):
		return text + nl + section + nl
	}
	return text + nl + nl + section
}

// Delete removes the value at path and every table below it. Comments on
// lines of their own stay.
func (d *TOML) Delete(path []string) error {
	if have, err := lookup(d.Text, path); err != nil || have == nil {
		return err
	}
	text := d.Text
	for _, s := range slices.Backward(statements(text)) {
		if len(s.path) < len(path) || !slices.Equal(s.path[:len(path)], path) {
			continue
		}
		start := s.start
		end := min(s.end, len(text)) // its line end may have gone with the line below
		above := beforeNewline(text, start)
		if s.header && above == lineStart(text, above) {
			start = above // the empty line that sets a table off
		}
		if !strings.HasSuffix(text[:end], "\n") {
			start = beforeNewline(text, start) // the file had no final line end
		}
		text = text[:start] + text[end:]
	}
	return d.accept(text, path, nil)
}

// accept takes text as the document if it has the wanted value at path.
func (d *TOML) accept(text string, path []string, want any) error {
	if have, err := lookup(text, path); err != nil || !reflect.DeepEqual(have, want) {
		return fmt.Errorf("%s cannot be edited safely: it is not written as a [table] of its own", describe(path[:len(path)-1]))
	}
	d.Text = text
	return nil
}

// lookup decodes text and returns the value at path, or nil.
func lookup(text string, path []string) (any, error) {
	var value any
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, bom)), &value); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			cause = fmt.Sprintf("line %d: %s", line, cause)
		}
		return nil, fmt.Errorf("not valid TOML: %s", cause)
	}
	for _, name := range path {
		table, _ := value.(map[string]any)
		value = table[name]
	}
	return value, nil
}

// statement locates a table header or a key with its value.
type statement struct {
	header               bool
	table, path          []string // the header in force, and the full name
	start, end           int      // whole lines
	valueStart, valueEnd int
}

// statements lists the statements of a valid document.
func statements(text string) []statement {
	body := strings.TrimPrefix(text, bom)
	base := len(text) - len(body)
	var (
		parser unstable.Parser
		all    []statement
		table  []string
	)
	for parser.Reset([]byte(body)); parser.NextExpression(); {
		node := parser.Expression()
		var names []string
		var keyEnd int
		for key := node.Key(); key.Next(); {
			names = append(names, string(key.Node().Data))
			keyEnd = base + int(key.Node().Raw.Offset+key.Node().Raw.Length)
		}
		s := statement{header: node.Kind != unstable.KeyValue, start: max(base, lineStart(text, keyEnd)), end: keyEnd}
		if s.header {
			table = names
			s.path = names
		} else {
			s.path = slices.Concat(table, names)
			s.valueStart = len(text) - len(strings.TrimLeft(text[keyEnd:], " \t="))
			s.valueEnd = base + int(node.Raw.Offset+node.Raw.Length)
			s.end = s.valueEnd
		}
		_, below, _ := strings.Cut(text[s.end:], "\n")
		s.table = table
		s.end = len(text) - len(below)
		all = append(all, s)
	}
	return all
}
