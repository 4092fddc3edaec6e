package render

import (
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// How many neighbours of each relation a search names, and show.
const (
	searchNeighbors = 6
	showNeighbors   = 100
)

func (b *block) isAssigned() bool { return b.isWork && b.Bead.Assignee != "" }

// surroundingsOmitted marks that a hit's surroundings are left out, if it has any.
func (p *page) surroundingsOmitted(b *block) {
	switch {
	case len(b.Neighbors) > 0:
		p.faintf(indent, "… %s omitted", plain.Count(len(b.Neighbors), "neighbor", "neighbors"))
	case len(b.labels) > 0:
		p.faintf(indent, "… labels omitted")
	case b.isAssigned():
		p.faintf(indent, "… assignee omitted")
	}
}

// surroundings draws a hit's labels, assignee and neighbours, at most limit of each relation.
func (p *page) surroundings(b *block, limit int, withTitles bool) {
	if shown := first(b.labels, 2*limit); len(shown) > 0 {
		p.entryf(indent, "%s %s%s", asHeading("LABELS:"), strings.Join(shown, ", "), more(len(b.labels), len(shown)))
	}
	if b.isAssigned() {
		p.entryf(indent, "%s %s", asHeading("ASSIGNEE:"), b.Bead.Assignee)
	}
	if len(b.Neighbors) > 0 {
		p.faintf(indent, "── neighborhood ──")
	}
	for rest := b.Neighbors; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Relation == rest[0].Relation {
			n++
		}
		p.relation(rest[:min(n, limit)], n, withTitles)
		rest = rest[n:]
	}
}

// relation draws the first of a relation's total neighbours.
func (p *page) relation(shown []answer.Neighbor, total int, withTitles bool) {
	relation := shown[0].Relation
	if !withTitles || relation == answer.Mentions || relation == answer.MentionedBy || relation == answer.GitHubRefs {
		ids := convert(shown, func(n answer.Neighbor) string { return n.ID })
		p.entryf(indent, "%s: %s%s", relation, strings.Join(ids, ", "), more(total, len(shown)))
		return
	}
	for _, n := range shown {
		if n.Status == "" {
			p.entryf(indent, "%s: %s [not in the store]", relation, n.ID)
		} else {
			stamp := bracketed(stateRole(n.Status), statusThen(n.Status, n.Now), n.Store)
			p.entryf(indent, "%s: %s — %s %s", relation, asID(n.ID), clip(n.Title, listedTitle), stamp)
		}
	}
	if total > len(shown) {
		p.entryf(indent, "%s:%s", relation, more(total, len(shown)))
	}
}
