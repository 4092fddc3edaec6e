package corpus

import (
	"cmp"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/internal/record"
	"bd-explore/query/answer"
	"bd-explore/query/mention"
)

// neighbors lists what a record of b is linked to, in both directions: by edges, then by
// mentions, which may use the former ids in names. Within a relation, live beads come first.
func neighbors(b *Beads, r *record.Record, edges []bead.Edge, names timeline.Names) []answer.Neighbor {
	src := graphSource{b}
	list := []answer.Neighbor{}
	add := func(relation string, c *bead.Card) {
		list = append(list, answer.Neighbor{ID: c.ID, Relation: relation, Title: c.Title, Status: c.Status, Now: b.Since.Status(c.ID, c.Status)})
	}
	for _, e := range edges {
		c, ok := src.Card(e.To)
		if !ok {
			c = &bead.Card{ID: e.To}
		}
		out, _ := e.Relations()
		add(out, c)
	}
	for _, c := range src.Dependents(r.ID) {
		for _, e := range c.Edges {
			if e.To == r.ID {
				_, in := e.Relations()
				add(in, c)
			}
		}
	}
	addMention := func(relation string, doc snapshot.Doc) {
		if c := b.Snapshot.Card(doc); c.ID != r.ID && c.Status != bead.Tombstone {
			add(relation, c)
		}
	}
	for _, t := range r.Texts {
		if record.ProseFields.Has(t.Field) {
			cited := mention.Cited(b.Snapshot, t.Body)
			if reworded := names.Rewrite(t.Body); reworded != t.Body {
				cited = append(cited, mention.Cited(b.Snapshot, reworded)...)
			}
			for _, doc := range cited {
				addMention(answer.Mentions, doc)
			}
			for _, ref := range mention.Refs(t.Body) {
				add(answer.GitHubRefs, &bead.Card{ID: ref})
			}
		}
	}
	if r.Kind == record.Bead {
		for _, id := range append(names.Former(r.ID), r.ID) {
			snapshot.Each(mention.Citing(b.Snapshot, id), func(doc snapshot.Doc) { addMention(answer.MentionedBy, doc) })
		}
	}

	slices.SortFunc(list, func(a, b answer.Neighbor) int {
		return cmp.Or(
			cmp.Compare(relationOrder(a.Relation), relationOrder(b.Relation)), strings.Compare(a.Relation, b.Relation),
			cmp.Compare(statusOrder(a.Status), statusOrder(b.Status)), strings.Compare(a.ID, b.ID),
		)
	})
	return slices.Compact(list)
}

// relationOrder puts first what most affects the work, and prose last.
func relationOrder(relation string) int {
	const other = ""
	order := []string{"blocked by", "blocks", "child of", "children", other, answer.Mentions, answer.MentionedBy, answer.GitHubRefs}
	if !slices.Contains(order, relation) {
		relation = other
	}
	return slices.Index(order, relation)
}

func statusOrder(status string) int {
	switch status {
	case bead.Closed:
		return 1
	case "":
		return 2
	}
	return 0
}
