package render

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"bd-explore/internal/styled"
)

// indent precedes all text from the store, so that it cannot pass for ours.
const indent = "    "

// page is lines being drawn. Its formats are those of [styled.Format].
type page struct {
	lines styled.Lines
	// size is that of the lines, and room what they may take.
	size, room int
}

// isOver reports whether the page will not fit, so that a long list need not be finished.
func (p *page) isOver() bool { return p.size > p.room }

func (p *page) add(lines ...styled.Line) {
	p.lines = append(p.lines, lines...)
	p.size += styled.Lines(lines).Size()
}

func (p *page) blank() { p.add(styled.Line{}) }

// linef draws a paragraph after lead.
func (p *page) linef(lead, format string, args ...any) {
	p.add(styled.Line{Lead: lead, Text: styled.Format(format, args...)})
}

// entryf draws a bead, a commit or a named value in a list.
func (p *page) entryf(lead, format string, args ...any) {
	p.add(styled.Line{Shape: styled.Entry, Lead: lead, Text: styled.Format(format, args...)})
}

// unbrokenf draws a line for a program to read.
func (p *page) unbrokenf(lead, format string, args ...any) {
	p.add(styled.Line{Shape: styled.Unbroken, Lead: lead, Text: styled.Format(format, args...)})
}

// faintf draws the mark of a cut, a rule or a footer.
func (p *page) faintf(lead, format string, args ...any) {
	p.add(styled.Line{Lead: lead, Text: styled.Format(format, args...).In(styled.Faint)})
}

func (p *page) headingf(format string, args ...any) {
	p.add(styled.Line{Text: styled.Format(format, args...).In(styled.Heading)})
}

// listSection draws a heading and the first n items. An empty list gets no section.
func listSection[T any](p *page, heading string, items []T, n int, draw func(T)) {
	partSection(p, heading, items, len(items), n, draw)
}

// partSection is listSection for items that are only some of total.
func partSection[T any](p *page, heading string, items []T, total, n int, draw func(T)) {
	if total == 0 {
		return
	}
	items = first(items, n)
	p.blank()
	p.headingf("%s (%d):", heading, total)
	for _, item := range items {
		if p.isOver() {
			break
		}
		draw(item)
	}
	p.rest(indent, total-len(items))
}

// rest counts the entries that a list has lost, if any.
func (p *page) rest(lead string, n int) {
	if n > 0 {
		p.faintf(lead, "… %d more", n)
	}
}

// more ends a line that has shown entries of a list.
func more(total, shown int) string {
	if total == shown {
		return ""
	}
	return fmt.Sprintf(" … %d in all", total)
}

// enumerate names up to n items on a line, but at least one, and counts the rest.
func enumerate[T any](items []T, separator string, n int, name func(T) string) string {
	names := convert(first(items, min(max(n, 1), namedIDs)), name)
	if rest := len(items) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("… %d more", rest))
	}
	return strings.Join(names, separator)
}

func enumerateIDs(ids []string, separator string, n int) string {
	return enumerate(ids, separator, n, func(id string) string { return id })
}

// aside puts notes in brackets, to follow other text.
func aside(notes ...string) string {
	if len(notes) == 0 {
		return ""
	}
	return " (" + strings.Join(notes, "; ") + ")"
}

// withFlag adds a flag to a command that we advise, unless value is "".
func withFlag(command styled.Text, flag, value string) styled.Text {
	if value == "" {
		return command
	}
	return slices.Concat(command, styled.Format(" %s", styled.Advice(flag, value)))
}

func raiseBudget() styled.Text { return styled.Format("raise %s", styled.Advice("budget", "")) }

func asID(id string) styled.Text { return styled.As(styled.ID, id) }

func asHeading(text string) styled.Text { return styled.As(styled.Heading, text) }

// size measures text as the budget does.
func size(text string) int { return utf8.RuneCountInString(text) }

// clip cuts text to at most n characters, the last of which marks the cut.
func clip(text string, n int) string {
	if size(text) <= n {
		return text
	}
	return fmt.Sprintf("%.*s…", max(n-1, 0), text)
}

// oneLine puts a space for each run of white space in text.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// first returns at most n items.
func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// convert returns what f makes of each item. The list is never nil.
func convert[T, U any](items []T, f func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

func day(t time.Time) string { return t.Format(time.DateOnly) }

func short(commit string) string { return commit[:min(len(commit), 7)] }

// dated names a commit in a list.
func dated(date time.Time, commit string) styled.Text {
	return styled.Format("%s %s", styled.As(styled.Faint, day(date)), styled.As(styled.Commit, short(commit)))
}
