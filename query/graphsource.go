package query

import (
	"slices"
	"strings"

	"bd-explore/graph"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// graph returns the graph of the view's beads.
func (v *view) graph() *graph.Graph {
	if v.edges == nil {
		v.edges = graph.New(graphSource{v}, v.today)
	}
	return v.edges
}

// graphSource is a view as a graph.Source.
type graphSource struct{ *view }

func (s graphSource) isBead(doc snapshot.Doc) bool {
	shape := s.snap.Shape(doc)
	return !shape.Tombstone() && !shape.Memory()
}

func (s graphSource) Card(id string) (*bead.Card, bool) {
	if doc, ok := s.find(id); ok && s.isBead(doc) {
		return s.snap.Card(doc), true
	}
	return nil, false
}

func (s graphSource) Dependents(id string) []*bead.Card {
	return slices.DeleteFunc(s.cards(s.snap.Pointing(id)), func(c *bead.Card) bool {
		return !slices.ContainsFunc(c.Edges, func(e bead.Edge) bool { return e.To == id })
	})
}

func (s graphSource) Unclosed() []*bead.Card { return s.cards(s.snap.Unclosed()) }

// cards returns the cards of those of docs that are beads, by id and each bead once.
func (s graphSource) cards(docs []snapshot.Doc) []*bead.Card {
	beads := make([]snapshot.Doc, 0, len(docs))
	for _, doc := range docs {
		if s.past != nil {
			doc, _ = s.find(s.past.Names.Of(s.snap, doc))
		}
		if doc != snapshot.None && s.isBead(doc) {
			beads = append(beads, doc)
		}
	}
	cards := s.snap.Cards(beads)
	slices.SortFunc(cards, func(a, b *bead.Card) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(cards, func(a, b *bead.Card) bool { return a.ID == b.ID })
}

// statusCounts counts the beads of each status, without tombstones.
func (v *view) statusCounts() map[string]int {
	counts := map[string]int{}
	for _, status := range v.snap.Values(snapshot.Status) {
		if status != bead.Tombstone {
			counts[status] = int(v.snap.Having(snapshot.Status, status).Count())
		}
	}
	return counts
}

func (v *view) labels(id string) []string {
	if doc, ok := v.find(id); ok {
		return v.snap.Bead(doc).Labels
	}
	return nil
}
