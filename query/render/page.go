package render

import (
	"bytes"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// indent precedes all text from the store, so that it cannot pass for ours.
const indent = "    "

// page is text being written, one line at a time.
type page struct{ bytes.Buffer }

func (p *page) size() int { return utf8.RuneCount(p.Bytes()) }

// linef writes one line. Whatever the arguments hold, it stays one harmless line.
func (p *page) linef(format string, args ...any) {
	p.WriteString(plain.Line(fmt.Sprintf(format, args...)))
	p.WriteByte('\n')
}

// size measures text as the budget does.
func size(text string) int { return utf8.RuneCountInString(text) }

// largest returns the largest n in [0, most] for which draw(n) is within budget,
// or -1. draw must grow with n, which as a rule is how many entries of each list
// it may show. The search doubles n before it bisects, so its cost follows the
// budget and not the length of the lists.
func largest(budget, most int, draw func(n int) string) int {
	low, high := -1, most+1 // draw(low) fits and draw(high) does not
	for n := min(most, 64); high-low > 1; {
		if size(draw(n)) <= budget {
			low = n
		} else {
			high = n
		}
		n = (low + high) / 2
		if high > most {
			n = min(2*low+1, most)
		}
	}
	return low
}

// fit returns the largest drawing that is within budget, and whether there is one.
func fit(budget, most int, draw func(n int) string) (string, bool) {
	n := largest(budget, most, draw)
	return draw(max(n, 0)), n >= 0
}

// fitText is fit for an answer in text. If not even draw(0) fits, that is cut to
// budget, but for its last line, which says what the answer reflects, if that
// takes no more than half.
func fitText(budget, most int, draw func(n int) string) string {
	text, fits := fit(budget, most, draw)
	if fits {
		return text
	}
	text = strings.TrimSuffix(text, "\n")
	last := ""
	if i := strings.LastIndexByte(text, '\n'); i >= 0 && size(text[i:]) <= budget/2 {
		last = text[i:]
		text = strings.TrimRight(text[:i], "\n")
	}
	return clip(text, budget-size(last)-1) + last + "\n"
}

// clip cuts text to at most n characters, the last of which marks the cut.
func clip(text string, n int) string {
	if size(text) <= n {
		return text
	}
	return fmt.Sprintf("%.*s…", max(n-1, 0), text)
}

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

// reflects says which state of the store an answer is about. It ends the last
// line of every answer.
func reflects(s *answer.Snapshot) string {
	if s.Store != "" {
		return plain.Line(s.Store) + ": " + stateOf(s)
	}
	return stateOf(s)
}

func stateOf(s *answer.Snapshot) string {
	var text string
	switch {
	case s.History && s.WithPresent:
		return fmt.Sprintf("all history up to %s (%s), and now", briefly(s), day(s.Date))
	case s.History:
		return fmt.Sprintf("all history up to %s (%s)", briefly(s), day(s.Date))
	case s.Source == answer.FromDatabase:
		return "now (bd's database)"
	case s.Source == answer.FromFile && s.Written.IsZero():
		return "now (the export file)"
	case s.Source == answer.FromFile:
		return "the export file, last written " + day(s.Written)
	case s.Fetched:
		return fmt.Sprintf("%s (%s), as last fetched", briefly(s), day(s.Date))
	case s.Written.IsZero():
		text = fmt.Sprintf("%s (%s)", briefly(s), day(s.Date))
	default:
		text = fmt.Sprintf("%s (export last written %s)", briefly(s), day(s.Written))
	}
	if s.Uncommitted > 0 {
		text += " · " + plain.Count(s.Uncommitted, "bead", "beads") + " uncommitted (see --at now)"
	}
	return text
}

// briefly is reflects in as few words as name the snapshot.
func briefly(s *answer.Snapshot) string {
	switch s.Source {
	case answer.FromCommit:
		return "commit " + short(*s.Commit)
	case answer.FromDolt:
		return commitName(nil, s.DoltCommit)
	}
	return "now"
}

// commitName abbreviates a commit of git's or, if that is nil, of Dolt's, as --at takes it.
func commitName(git, dolt *string) string {
	if git != nil {
		return short(*git)
	}
	return "dolt:" + short(*dolt)
}

// statusThen writes a status, and what it has become if that is not "".
func statusThen(status, now string) string {
	if now == "" {
		return status
	}
	return status + ", now " + now
}
