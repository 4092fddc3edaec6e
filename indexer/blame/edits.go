package blame

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Lines is the lines of a file from First to Last, counted from 1. With Last before
// First it is none, and stands for the place just before line First.
type Lines struct{ First, Last int }

// Len returns how many they are.
func (l Lines) Len() int { return max(0, l.Last-l.First+1) }

// within returns those of l that are also in other.
func (l Lines) within(other Lines) Lines {
	return Lines{max(l.First, other.First), min(l.Last, other.Last)}
}

func (l Lines) shifted(by int) Lines { return Lines{l.First + by, l.Last + by} }

// plainPatch holds the options with which a patch is of the files' own text, in the form that parsePatch reads.
var plainPatch = []string{
	"--patch", "--text", "--no-textconv", "--no-ext-diff", "--no-color", "--diff-algorithm=myers", "--src-prefix=a/", "--dst-prefix=b/",
}

// Edit is how one file was changed.
type Edit struct {
	// Old is its path before and New after. One that it lacks is "".
	Old, New string
	// Removed and Added hold the text of the lines.
	Removed, Added string
	hunks          []hunk
}

// hunk is some lines, and those that took their place.
type hunk struct{ old, new Lines }

func parseEdits(patches string) (edits []Edit) {
	for _, patch := range strings.Split("\n"+patches, "\ndiff --git ")[1:] {
		if edit := parsePatch(patch); edit.Old != "" || edit.New != "" {
			edits = append(edits, edit)
		}
	}
	return edits
}

func parsePatch(patch string) Edit {
	header, body, _ := strings.Cut(patch, "\n@@ ")
	edit := parseHeader(header)
	if strings.Contains(body, "\x00") { // no text, and so no lines
		return edit
	}
	var removed, added strings.Builder
	for line := range strings.Lines("@@ " + body) {
		switch line[0] {
		case '-':
			removed.WriteString(line[1:])
		case '+':
			added.WriteString(line[1:])
		case '@':
			if words := strings.Fields(line); len(words) > 2 {
				edit.hunks = append(edit.hunks, hunk{parseLines(words[1]), parseLines(words[2])})
			}
		}
	}
	edit.Removed = removed.String()
	edit.Added = added.String()
	return edit
}

func parseHeader(header string) (edit Edit) {
	for line := range strings.SplitSeq(header, "\n") {
		line = strings.TrimSuffix(line, "\t")
		if path, found := strings.CutPrefix(line, "rename from "); found {
			edit.Old = unquotePath(path)
		} else if path, found := strings.CutPrefix(line, "rename to "); found {
			edit.New = unquotePath(path)
		} else if path, found := strings.CutPrefix(line, "--- "); found && path != "/dev/null" {
			edit.Old = strings.TrimPrefix(unquotePath(path), "a/")
		} else if path, found := strings.CutPrefix(line, "+++ "); found && path != "/dev/null" {
			edit.New = strings.TrimPrefix(unquotePath(path), "b/")
		}
	}
	return edit
}

// parseLines reads "-3,2" or "+3". With a count of 0, it is the place after that line.
func parseLines(text string) Lines {
	first := 0
	count := 1
	_, _ = fmt.Sscanf(text[1:], "%d,%d", &first, &count) // a count of 1 is left out
	if count == 0 {
		first++
	}
	return Lines{first, first + count - 1}
}

// unquotePath undoes the quoting that git gives an unusual path.
func unquotePath(path string) string {
	if unquoted, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return unquoted
	}
	return path
}

// Changed returns the lines of Old that were changed or removed, and those on either side of an insertion.
func (e Edit) Changed() (lines []Lines) {
	for _, h := range e.hunks {
		if h.old.Len() > 0 {
			lines = append(lines, h.old)
		} else if h.old.First > 1 {
			lines = append(lines, Lines{h.old.First - 1, h.old.First})
		}
	}
	return lines
}

// written returns the lines of New that the edit wrote.
func (e Edit) written() (lines []Lines) {
	for _, h := range e.hunks {
		lines = append(lines, h.new)
	}
	return lines
}

// Before returns the lines of Old that some lines of New were, or took the place of.
// It also counts those that the edit wrote.
func (e Edit) Before(lines Lines) (old []Lines, written int) {
	rest := lines
	shift := 0
	for _, h := range e.hunks {
		old = append(old, rest.within(Lines{1, h.new.First - 1}).shifted(shift))
		if n := rest.within(h.new).Len(); n > 0 {
			old = append(old, h.old)
			written += n
		}
		rest.First = max(rest.First, h.new.Last+1)
		shift = h.old.Last - h.new.Last
	}
	old = append(old, rest.shifted(shift))
	return slices.DeleteFunc(old, func(l Lines) bool { return l.Len() == 0 }), written
}
