package record

import (
	"fmt"
	"strconv"
	"strings"
)

// What the id of a commit, and of a document's section, starts with.
const (
	CommitPrefix = "commit:"
	DocPrefix    = "doc:"
)

// HeadingSeparator stands between the headings in the title of a section.
const HeadingSeparator = " › "

// IsWriting reports whether an id is that of a commit or a document.
func IsWriting(id string) bool {
	return strings.HasPrefix(id, CommitPrefix) || strings.HasPrefix(id, DocPrefix)
}

// Section names some lines of a document, counted from 1. With First 0 it names all of it.
type Section struct {
	Path        string
	First, Last int
}

// ID returns doc:PATH:FIRST-LAST, or doc:PATH.
func (s Section) ID() string {
	if s.First == 0 {
		return DocPrefix + s.Path
	}
	return fmt.Sprintf("%s%s:%d-%d", DocPrefix, s.Path, s.First, s.Last)
}

// ParseSection is the inverse of ID. It also takes doc:PATH:LINE.
func ParseSection(id string) (s Section, ok bool) {
	s.Path, ok = strings.CutPrefix(id, DocPrefix)
	colon := strings.LastIndexByte(s.Path, ':')
	from, to, isRange := strings.Cut(s.Path[colon+1:], "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	if colon > 0 && errFirst == nil && errLast == nil && first > 0 {
		s = Section{s.Path[:colon], first, last}
	}
	return s, ok
}

// Overlaps reports whether two sections share a line.
func (s Section) Overlaps(other Section) bool {
	return s.Path == other.Path && (s.First == 0 || other.First == 0 || s.First <= other.Last && other.First <= s.Last)
}
