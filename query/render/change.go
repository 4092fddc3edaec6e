package render

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"bd-explore/internal/plain"
	"bd-explore/internal/record"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// fullDetail is the last of the levels at which changes are told. Detail goes before any entry does.
const fullDetail = 4

// detailAt returns the most characters that a level shows of one change.
func detailAt(level, budget int) int {
	return [fullDetail + 1]int{0, 120, 400, 1200, max(1200, budget)}[level]
}

func isProseField(name string) bool {
	for field := range record.NumFields {
		if field.String() == name {
			return record.ProseFields.Has(field)
		}
	}
	return false
}

// changes draws each change after lead, with at most detail characters of text.
func (p *page) changes(lead string, changes []answer.Change, detail int) {
	for _, c := range changes {
		entry := cmp.Or(c.New, c.Old)
		if c.Edge != nil {
			// An edge is worded as in a neighbourhood: the export's "blocks X" means blocked by X.
			relation, _ := c.Edge.Relations()
			entry = strings.TrimSpace(relation + " " + c.Edge.Target())
		}
		field := asHeading(c.Field + ":")
		listed := c.Listed && !isProseField(c.Field)
		switch {
		case detail == 0:
		case listed && c.New != "":
			p.entryf(lead, "%s %s", field, styled.As(styled.Good, "+ "+clip(entry, detail)))
		case listed:
			p.entryf(lead, "%s %s", field, styled.As(styled.Bad, "- "+clip(entry, detail)))
		case !isProseField(c.Field):
			p.entryf(lead, "%s %s → %s", field, clip(cmp.Or(c.Old, "none"), detail), clip(cmp.Or(c.New, "none"), detail))
		default:
			p.textChange(lead, c, detail)
		}
	}
}

// textChange draws the lines that went and came, and no others.
func (p *page) textChange(lead string, c answer.Change, detail int) {
	before, after := ended(c.Old), ended(c.New)
	var lines []styled.Span
	add := func(role styled.Role, sign, text string) {
		for line := range strings.Lines(text) {
			line = strings.TrimRight(line, "\r\n")
			if strings.TrimSpace(line) != "" {
				lines = append(lines, styled.Span{Role: role, Text: sign + line})
			}
		}
	}
	for _, edit := range udiff.Lines(before, after) {
		went, came := narrow(before[edit.Start:edit.End], edit.New)
		add(styled.Bad, "- ", went)
		add(styled.Good, "+ ", came)
	}
	field := asHeading(c.Field + ":")
	switch len(lines) {
	case 0:
		p.entryf(lead, "%s white space only", field)
	case 1:
		p.entryf(lead, "%s %s", field, styled.As(lines[0].Role, clip(lines[0].Text, detail)))
	default:
		p.entryf(lead, "%s", field)
		for i, line := range lines {
			if detail <= 0 {
				p.faintf(lead+"  ", "… %s omitted", plain.Count(len(lines)-i, "line", "lines"))
				break
			}
			// A long old line must leave room for the new one.
			text := clip(line.Text, max(detail/min(2, len(lines)-i), 40))
			p.linef(lead+"  ", "%s", styled.As(line.Role, text))
			detail -= size(text)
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
