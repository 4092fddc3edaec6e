package render

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"bd-explore/internal/bead"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// reportText draws a report as Markdown. Its lines are never wrapped, so that it can be pasted.
func reportText(r *answer.Report, budget int) styled.Lines {
	shipped := 0
	for _, s := range r.Shipped {
		shipped += len(s.Beads)
	}
	ranges := enumerate(r.Ranges, "; ", namedIDs, func(r answer.Range) string { return markdown(rangeText(r).String()) })
	var n int
	return fitText(budget, func(p *page) {
		p.unbrokenf("", "# %d shipped · %d dropped · %d in progress · %d new", shipped, len(r.Dropped), len(r.InProgress), len(r.New))
		p.shipments(r.Shipped, n)
		bullets(p, "## Dropped", r.Dropped, n, func(c answer.Closing) string {
			reason := clip(oneLine(c.Reason), shortReason)
			return strings.TrimSuffix(titled(c.Ref)+": "+markdown(reason), ": ")
		})
		bullets(p, "## In progress", r.InProgress, n, func(w answer.Work) string {
			if w.Assignee == "" {
				return titled(w.Ref)
			}
			return titled(w.Ref) + ", with " + markdown(w.Assignee)
		})
		bullets(p, "## Reopened", r.Reopened, n, titled)
		bullets(p, "## New", r.New, n, titled)
		p.blank()
		p.unbrokenf("", "%s", ranges)
	}, upTo(&n, max(shipped+len(r.Shipped), len(r.Dropped), len(r.InProgress), len(r.Reopened), len(r.New))))
}

// shipments draws what was shipped, in up to n lines.
func (p *page) shipments(all []answer.Shipment, n int) {
	if len(all) == 0 {
		return
	}
	p.blank()
	p.unbrokenf("", "## Shipped")
	left := 0
	for _, s := range all {
		if n <= 0 {
			left += len(s.Beads)
			continue
		}
		if s.Epic != nil || len(all) > 1 {
			p.blank()
			p.unbrokenf("", "### %s", epicHeading(s.Epic))
		}
		bullets(p, "", s.Beads, n, titled)
		n -= 1 + len(s.Beads)
	}
	if left > 0 {
		p.blank()
		p.unbrokenf("", "… %d more", left)
	}
}

func epicHeading(epic *answer.Epic) string {
	switch {
	case epic == nil:
		return "Other"
	case epic.Status == bead.Closed:
		return titled(epic.Ref) + ": closed"
	case epic.Total == 0:
		return titled(epic.Ref)
	}
	return titled(epic.Ref) + ": " + progress(epic.Closed, epic.Total)
}

// bullets draws the first n items of a list that has any, under its heading unless that is "".
func bullets[T any](p *page, heading string, items []T, n int, text func(T) string) {
	if len(items) == 0 {
		return
	}
	if heading != "" {
		p.blank()
		p.unbrokenf("", "%s", heading)
	}
	p.blank()
	for _, item := range first(items, n) {
		if p.isOver() {
			break
		}
		p.unbrokenf("", "- %s", text(item))
	}
	if len(items) > n {
		p.unbrokenf("", "- … %d more", len(items)-n)
	}
}

// titled names a bead in Markdown.
func titled(r answer.Ref) string {
	return markdown(fmt.Sprintf("%s (%s%s)", strings.TrimSpace(r.Title), r.ID, inStore(r.Store)))
}

// markup matches what Markdown could take for its own: at the start of a line, and anywhere.
// An underscore within a word is not among it.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^[#+>=-]|^\\d+[.)]|[\\\\`*\\[\\]<~$]|&#?\\w+;|\\b_+|_+\\b")
})

// markdown returns text so that Markdown shows it as it is.
func markdown(text string) string {
	return markup().ReplaceAllStringFunc(text, func(found string) string {
		mark := strings.TrimLeft(found, "0123456789")
		return found[:len(found)-len(mark)] + `\` + mark[:1] + strings.ReplaceAll(mark[1:], "_", `\_`)
	})
}
