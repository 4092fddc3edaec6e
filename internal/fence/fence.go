// Package fence adds and removes a marked block in someone else's text.
//
// Removing a block gives back, byte for byte, the text it was put into. Nothing
// is recorded for that: a block takes the text's line ends, and one added after
// an unterminated last line is itself left unterminated.
//
//	"a\n"  ->  "a\n\nSTART\nbody\nEND\n"
//	"a"    ->  "a\n\nSTART\nbody\nEND"
package fence

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// ErrUnbalanced means that a marker lacks its partner, so that there is no
// telling where our text ends and the owner's begins.
var ErrUnbalanced = errors.New("unbalanced markers")

// Markers are the lines that open and close a block. A marker counts only when
// it has a line to itself, so prose may mention one.
type Markers struct{ Start, End string }

// Placement says where a new block goes.
type Placement int

const (
	// AtEnd appends the block after a blank line.
	AtEnd Placement = iota
	// AfterShebang puts the block first, or second if a #! line is first.
	AfterShebang
)

const bom = "\uFEFF"

// block is the extent of a marked block, from line start to line end.
type block struct{ from, to int }

// Has reports whether text holds a block and no stray marker.
func (m Markers) Has(text []byte) bool {
	blocks, _ := m.find(text)
	return len(blocks) > 0
}

// Put returns text with exactly one block, which holds body. An existing block
// is replaced where it stands.
func (m Markers) Put(text, body []byte, where Placement) ([]byte, error) {
	if blocks, err := m.find(body); err != nil || len(blocks) > 0 {
		return nil, fmt.Errorf("%w: a block cannot hold its own markers", ErrUnbalanced)
	}
	blocks, err := m.find(text)
	if err != nil {
		return nil, err
	}
	if len(blocks) == 0 {
		return m.insert(text, body, where), nil
	}
	if len(blocks) > 1 {
		return m.Put(cut(text, blocks[1:]), body, where)
	}
	first := blocks[0]
	old := text[first.from:first.to]
	eol := lineEnd(old)
	fresh := m.render(body, eol)
	if terminated(old) {
		fresh = append(fresh, eol...)
	}
	return slices.Concat(text[:first.from], fresh, text[first.to:]), nil
}

// Remove returns text without its blocks. The result is nil only if text is.
func (m Markers) Remove(text []byte) ([]byte, error) {
	blocks, err := m.find(text)
	if err != nil {
		return nil, err
	}
	return cut(text, blocks), nil
}

func (m Markers) insert(text, body []byte, where Placement) []byte {
	eol := lineEnd(text)
	fresh := m.render(body, eol)
	start := contentStart(text)
	content := text[start:]
	at := start
	var gap []byte
	switch {
	case where == AtEnd && len(content) > 0:
		at = len(text)
		gap = eol
	case bytes.HasPrefix(content, []byte("#!")):
		at += len(firstLine(content))
	}
	if at > start && !terminated(text[:at]) {
		return slices.Concat(text, eol, gap, fresh)
	}
	return slices.Concat(text[:at], gap, fresh, eol, text[at:])
}

// render returns a block without its last line end.
func (m Markers) render(body, eol []byte) []byte {
	out := append([]byte(m.Start), eol...)
	for line := range bytes.Lines(body) {
		out = append(append(out, bytes.TrimRight(line, "\r\n")...), eol...)
	}
	return append(out, m.End...)
}

func (m Markers) find(text []byte) ([]block, error) {
	var blocks []block
	at := contentStart(text)
	number := 0
	var from, opened int // offset and line number of a start marker awaiting its end
	for line := range bytes.Lines(text[at:]) {
		number++
		switch marker := bytes.TrimSpace(line); {
		case string(marker) == m.Start && opened > 0:
			return nil, unpaired(opened, m.Start, m.End)
		case string(marker) == m.Start:
			from = at
			opened = number
		case string(marker) == m.End && opened == 0:
			return nil, unpaired(number, m.End, m.Start)
		case string(marker) == m.End:
			blocks = append(blocks, block{from, at + len(line)})
			opened = 0
		}
		at += len(line)
	}
	if opened > 0 {
		return nil, unpaired(opened, m.Start, m.End)
	}
	return blocks, nil
}

func unpaired(line int, found, missing string) error {
	return fmt.Errorf("%w: line %d has %q with no %q to match; add that or delete the line", ErrUnbalanced, line, found, missing)
}

// cut returns a copy of text without the blocks and the line ends that insert
// put before each.
func cut(text []byte, blocks []block) []byte {
	out := bytes.Clone(text[:0])
	at := 0
	for _, b := range blocks {
		out = append(out, text[at:b.from]...)
		at = b.to
		old := text[b.from:b.to]
		eol := lineEnd(old)
		if rest, ok := bytes.CutSuffix(out, eol); ok && terminated(rest) {
			out = rest
		}
		if !terminated(old) {
			out = bytes.TrimSuffix(out, eol)
		}
	}
	return append(out, text[at:]...)
}

func contentStart(text []byte) int {
	return len(text) - len(bytes.TrimPrefix(text, []byte(bom)))
}

func firstLine(text []byte) []byte {
	for line := range bytes.Lines(text) {
		return line
	}
	return nil
}

func lineEnd(text []byte) []byte {
	if bytes.HasSuffix(firstLine(text), []byte("\r\n")) {
		return []byte("\r\n")
	}
	return []byte("\n")
}

func terminated(text []byte) bool {
	return bytes.HasSuffix(text, []byte("\n"))
}
