package render

import (
	"slices"
	"strings"
	"time"

	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// fitDetail fits an answer whose entries can be told at several levels of
// detail, each the most characters shown of one change. Detail goes before any
// entry does.
func fitDetail(budget, entries int, draw func(n, detail int) string) string {
	for _, detail := range [...]int{budget, 1200, 400, 120} {
		if text, fits := drawAll(budget, entries, func(n int) string { return draw(n, detail) }); fits {
			return text
		}
	}
	return fitText(budget, entries, func(n int) string { return draw(n, 0) })
}

// drawAll draws all the entries if they fit. It tries a long list's beginning first.
func drawAll(budget, entries int, draw func(n int) string) (text string, fits bool) {
	for n := 128; n < entries/2; n *= 4 {
		if size(draw(n)) > budget {
			return "", false
		}
	}
	text = draw(entries)
	return text, size(text) <= budget
}

// historyText tells a bead's life. If it must leave events out, it keeps the
// first and the latest.
func historyText(h *answer.History, budget int) string {
	return fitDetail(budget, max(len(h.Events), len(h.Commits)), func(n, detail int) string {
		var p page
		p.linef("history of %s: %s", h.ID, clip(h.Title, listedTitle))
		skipped := max(0, len(h.Events)-n)
		for i, e := range h.Events {
			if opening := min(1, n/2); i < opening || i >= opening+skipped {
				p.event(e, detail)
			} else if i == opening {
				p.linef("… %s omitted", plain.Count(skipped, "event", "events"))
			}
		}
		listSection(&p, "commits that cite it", h.Commits[max(0, len(h.Commits)-n):], len(h.Commits), n, func(_ int, c answer.Citation) {
			p.linef("%s%s %s %s: %s", indent, day(c.Date), short(c.Commit), c.Author, clip(c.Subject, listedTitle))
			if files := first(c.Files, max(3, detail/40)); len(files) > 0 {
				p.linef("%s%s%s%s", indent, indent, strings.Join(files, ", "), more(len(c.Files), len(files)))
			}
		})
		p.linef("")
		p.linef("%s · %s", plain.Count(len(h.Events), "event", "events"), reflects(h.Snapshot))
		return p.String()
	})
}

func (p *page) event(e answer.Event, detail int) {
	where := "uncommitted"
	if e.Commit != nil || e.DoltCommit != nil {
		where = e.Date.Format(time.DateOnly+" 15:04") + " " + commitName(e.Commit, e.DoltCommit)
	}
	if e.Author != "" {
		where += " " + e.Author
	}
	if detail > 0 {
		p.linef("")
	}
	switch e.Kind {
	case answer.KindDeleted:
		p.linef("%s: %s", where, e.Kind)
	case answer.KindCreated, answer.KindFirstSeen:
		// The plain values of a new bead go on its line, and its texts below.
		var values []string
		rest := slices.DeleteFunc(slices.Clone(e.Changes), func(c answer.Change) bool {
			if !isProse(c.Field) && c.Edge == nil {
				values = append(values, c.Field+" "+clip(c.New, listedTitle))
				return true
			}
			return false
		})
		p.linef("%s: %s%s", where, e.Kind, aside(enumerateIDs(values, ", ", len(values))))
		p.changes(indent, rest, detail)
	default:
		p.linef("%s: %s%s", where, e.Kind, summary(e.Changes, detail))
		p.changes(indent, e.Changes, detail)
	}
}

// summary names the changed fields, where there is no room for the changes.
func summary(changes []answer.Change, detail int) string {
	if detail > 0 || len(changes) == 0 {
		return ""
	}
	var fields []string
	for _, c := range changes {
		if c.Field == "status" && c.Old == "" {
			fields = append(fields, c.New)
		} else if c.Field == "status" {
			fields = append(fields, c.Old+" → "+c.New)
		} else {
			fields = append(fields, c.Field)
		}
	}
	return aside(strings.Join(slices.Compact(fields), ", "))
}
