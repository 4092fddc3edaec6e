package render

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"bd-explore/internal/plain"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
)

func isProse(name string) bool {
	for field := range record.NumFields {
		if field.String() == name {
			return record.ProseFields.Has(field)
		}
	}
	return false
}

// changes writes each change after prefix, with at most detail characters of text.
func (p *page) changes(prefix string, changes []answer.Change, detail int) {
	for _, c := range changes {
		entry := cmp.Or(c.New, c.Old)
		if c.Edge != nil {
			// An edge is worded as in a neighbourhood: the export's "blocks X" means blocked by X.
			relation, _ := c.Edge.Relations()
			entry = strings.TrimSpace(relation + " " + c.Edge.Target())
		}
		listed := c.Listed && !isProse(c.Field)
		switch {
		case detail == 0:
		case listed && c.New != "":
			p.linef("%s%s: + %s", prefix, c.Field, clip(entry, detail))
		case listed:
			p.linef("%s%s: - %s", prefix, c.Field, clip(entry, detail))
		case !isProse(c.Field):
			p.linef("%s%s: %s → %s", prefix, c.Field, clip(cmp.Or(c.Old, "none"), detail), clip(cmp.Or(c.New, "none"), detail))
		default:
			p.textChange(prefix, c, detail)
		}
	}
}

// textChange writes the lines that went and came, and no others.
func (p *page) textChange(prefix string, c answer.Change, detail int) {
	before, after := ended(c.Old), ended(c.New)
	var lines []string
	add := func(sign, text string) {
		for line := range strings.Lines(text) {
			line = strings.TrimRight(line, "\r\n")
			if strings.TrimSpace(line) != "" {
				lines = append(lines, sign+line)
			}
		}
	}
	for _, edit := range udiff.Lines(before, after) {
		went, came := narrow(before[edit.Start:edit.End], edit.New)
		add("- ", went)
		add("+ ", came)
	}
	switch len(lines) {
	case 0:
		p.linef("%s%s: white space only", prefix, c.Field)
	case 1:
		p.linef("%s%s: %s", prefix, c.Field, clip(lines[0], detail))
	default:
		p.linef("%s%s:", prefix, c.Field)
		for i, line := range lines {
			if detail <= 0 {
				p.linef("%s  … %s omitted", prefix, plain.Count(len(lines)-i, "line", "lines"))
				break
			}
			// A long old line must leave room for the new one.
			line = clip(line, max(detail/min(2, len(lines)-i), 40))
			p.linef("%s  %s", prefix, line)
			detail -= size(line)
		}
	}
}

func ended(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// narrow drops the words that two long lines start and end with, but for a few.
func narrow(went, came string) (string, string) {
	const context = 6
	if strings.Count(went, "\n") != 1 || strings.Count(came, "\n") != 1 {
		return went, came
	}
	a, b := strings.Split(strings.TrimRight(went, "\r\n"), " "), strings.Split(strings.TrimRight(came, "\r\n"), " ")
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	middle := func(words []string) string {
		if tail > 2*context {
			words = append(words[:len(words)-tail+context], "…")
		}
		if head > 2*context {
			words = append([]string{"…"}, words[head-context:]...)
		}
		return strings.Join(words, " ")
	}
	return middle(a), middle(b)
}
