package code

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bd-explore/indexer/blame"
	"bd-explore/internal/plain"
	"bd-explore/query/usage"
)

// excerpt is some lines of a file of the work tree.
type excerpt struct {
	file  string
	lines blame.Lines
	text  string
}

// findExcerpt reads PATH:LINE, PATH:FROM-TO or PATH:NAME. It returns nil for a text of no such form.
func (c *Code) findExcerpt(text string, fromRoot bool) (*excerpt, error) {
	if local := c.repo.Locate(text, fromRoot); c.repo.OnDisk(local) || c.head.Commits.Has(local) {
		return nil, nil
	}
	path, lines, hasLines := cutLines(text)
	name := ""
	if !hasLines {
		if path, name = cutName(text); name == "" {
			return nil, nil
		}
	} else if lines.First < 1 || lines.Len() == 0 {
		return nil, usage.Errorf("%q: lines count from 1, and FROM may not be after TO", text)
	}
	p, err := c.findPlace(path, fromRoot)
	if err != nil {
		return nil, err
	}
	if p.dir != "" || len(p.files) != 1 {
		return nil, &PathError{path, "is not one file, and so has no lines"}
	}
	all, err := c.linesOf(p.files[0])
	if err != nil {
		return nil, err
	}
	if !hasLines {
		if lines = definition(all, name); lines.Len() == 0 {
			return nil, fmt.Errorf("%s defines no %q; give its lines as FROM-TO", plain.Line(path), name)
		}
	}
	if lines.First > len(all) {
		return nil, fmt.Errorf("%s has only %s", plain.Line(path), plain.Count(len(all), "line", "lines"))
	}
	lines.Last = min(lines.Last, len(all))
	return &excerpt{p.files[0], lines, strings.Join(all[lines.First-1:lines.Last], "")}, nil
}

// linesOf returns those of a file of the work tree, each with its newline.
func (c *Code) linesOf(file string) ([]string, error) {
	text, err := c.repo.Text(c.ctx(), c.head.Commits.Tip().ID, file)
	return slices.Collect(strings.Lines(text)), err
}

// cutName cuts ":NAME" from the end of text. The colon of a Windows drive is followed by no name.
func cutName(text string) (path, name string) {
	start := len(filepath.VolumeName(text))
	before, name, _ := strings.Cut(text[start:], ":")
	if before == "" {
		return text, ""
	}
	return text[:start] + before, name
}

// cutLines cuts ":LINE" or ":FROM-TO" from the end of text. A compiler's ":LINE:COLUMN:" is the line.
func cutLines(text string) (path string, lines blame.Lines, found bool) {
	text = strings.TrimSuffix(text, ":")
	colon := strings.LastIndexByte(text, ':')
	if colon <= 0 {
		return "", lines, false
	}
	path = text[:colon]
	from, to, isRange := strings.Cut(text[colon+1:], "-")
	if !isRange {
		to = from
	}
	first, err := strconv.Atoi(from)
	if err != nil {
		return "", lines, false
	}
	last, err := strconv.Atoi(to)
	if err != nil {
		return "", lines, false
	}
	if shorter, line, found := cutLines(path); found {
		return shorter, line, true
	}
	return path, blame.Lines{First: first, Last: last}, true
}
