package render

import (
	"slices"
	"strings"
	"time"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// historyText tells a bead's life. If it must leave events out, it keeps the
// first and the latest.
func historyText(h *answer.History, budget int) styled.Lines {
	var n, level int
	return fitText(budget, func(p *page) {
		detail := detailAt(level, budget)
		p.linef("", "%s %s: %s", asHeading("history of"), asID(h.ID), clip(h.Title, listedTitle))
		skipped := max(0, len(h.Events)-n)
		earliest := min(1, n/2)
		for i, e := range h.Events {
			switch {
			case skipped > 0 && i == earliest:
				p.faintf("", "… %s omitted", plain.Count(skipped, "event", "events"))
			case (i < earliest || i >= earliest+skipped) && !p.isOver():
				p.event(e, detail)
			}
		}
		partSection(p, "commits that cite it", h.Commits[max(0, len(h.Commits)-n):], len(h.Commits), n, func(c answer.Citation) {
			p.entryf(indent, "%s %s: %s", dated(c.Date, c.Commit), c.Author, clip(c.Subject, listedTitle))
			if files := first(c.Files, max(3, detail/40)); len(files) > 0 {
				p.linef(indent+indent, "%s%s", strings.Join(files, ", "), more(len(c.Files), len(files)))
			}
		})
		p.blank()
		p.faintf("", "%s · %s", plain.Count(len(h.Events), "event", "events"), reflects(h.Snapshot))
	}, upTo(&n, max(len(h.Events), len(h.Commits))), thenUpTo(&level, fullDetail))
}

func (p *page) event(e answer.Event, detail int) {
	where := styled.As(styled.Pending, "uncommitted")
	if e.Commit != nil || e.DoltCommit != nil {
		when := styled.As(styled.Faint, e.Date.Format(time.DateOnly+" 15:04"))
		where = styled.Format("%s %s", when, styled.As(styled.Commit, commitName(e.Commit, e.DoltCommit)))
	}
	if e.Author != "" {
		where = styled.Format("%s %s", where, e.Author)
	}
	if detail > 0 {
		p.blank()
	}
	kind := asHeading(string(e.Kind))
	switch e.Kind {
	case answer.KindDeleted:
		p.linef("", "%s: %s", where, kind)
	case answer.KindCreated, answer.KindFirstSeen:
		// The plain values of a new bead go on its line, and its texts below.
		var values []string
		rest := slices.DeleteFunc(slices.Clone(e.Changes), func(c answer.Change) bool {
			if !isProseField(c.Field) && c.Edge == nil {
				values = append(values, c.Field+" "+clip(c.New, listedTitle))
				return true
			}
			return false
		})
		p.linef("", "%s: %s%s", where, kind, aside(enumerateIDs(values, ", ", len(values))))
		p.changes(indent, rest, detail)
	default:
		p.linef("", "%s: %s%s", where, kind, aside(changedFields(e.Changes, detail)...))
		p.changes(indent, e.Changes, detail)
	}
}

// changedFields is the note that names them, where there is no room for the changes.
func changedFields(changes []answer.Change, detail int) []string {
	if detail > 0 || len(changes) == 0 {
		return nil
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
	return []string{strings.Join(slices.Compact(fields), ", ")}
}
