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

// surroundings returns a hit's labels, assignee and neighbours in some detail,
// with at most limit of each relation.
func (b *block) surroundings(d detail, limit int) string {
	var p page
	if d == countOnly {
		if len(b.Neighbors) > 0 {
			p.linef("%s… %s omitted", indent, plain.Count(len(b.Neighbors), "neighbor", "neighbors"))
		} else if len(b.Bead.Labels) > 0 {
			p.linef("%s… labels omitted", indent)
		} else if b.Bead.Assignee != "" {
			p.linef("%s… assignee omitted", indent)
		}
		return p.String()
	}
	if labels := b.Bead.Labels; len(labels) > 0 {
		shown := first(labels, 2*limit)
		p.linef("%sLABELS: %s%s", indent, strings.Join(shown, ", "), more(len(labels), len(shown)))
	}
	if b.Bead.Assignee != "" {
		p.linef("%sASSIGNEE: %s", indent, b.Bead.Assignee)
	}
	if len(b.Neighbors) > 0 {
		p.WriteString(indent + "── neighborhood ──\n")
	}
	for rest := b.Neighbors; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Relation == rest[0].Relation {
			n++
		}
		p.relation(rest[:min(n, limit)], n, d)
		rest = rest[n:]
	}
	return p.String()
}

// relation writes the first of a relation's total neighbours.
func (p *page) relation(shown []answer.Neighbor, total int, d detail) {
	relation := shown[0].Relation
	if d == idsOnly || relation == answer.Mentions || relation == answer.MentionedBy || relation == answer.GitHubRefs {
		ids := convert(shown, func(n answer.Neighbor) string { return n.ID })
		p.linef("%s%s: %s%s", indent, relation, strings.Join(ids, ", "), more(total, len(shown)))
		return
	}
	for _, n := range shown {
		if n.Status == "" {
			p.linef("%s%s: %s [not in the store]", indent, relation, n.ID)
		} else {
			p.linef("%s%s: %s — %s [%s]", indent, relation, n.ID, clip(n.Title, listedTitle), statusThen(n.Status, n.Now)+inStore(n.Store))
		}
	}
	if total > len(shown) {
		p.linef("%s%s:%s", indent, relation, more(total, len(shown)))
	}
}
