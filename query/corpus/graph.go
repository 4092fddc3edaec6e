package corpus

import (
	"slices"
	"strings"

	"bd-explore/graph"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// graphSource is Beads as a graph.Source.
type graphSource struct{ *Beads }

func (s graphSource) Card(id string) (*bead.Card, bool) {
	if doc, ok := s.Find(id); ok && s.Snapshot.Shape(doc).IsBead() {
		return s.Snapshot.Card(doc), true
	}
	return nil, false
}

func (s graphSource) Dependents(id string) []*bead.Card {
	return slices.DeleteFunc(s.cards(s.Snapshot.Pointing(id)), func(c *bead.Card) bool { return !c.PointsAt(id) })
}

func (s graphSource) Unclosed() []*bead.Card { return s.cards(s.Snapshot.Unclosed()) }

// cards returns the cards of those of docs that are beads, by id and each bead once.
func (s graphSource) cards(docs []snapshot.Doc) []*bead.Card {
	beads := make([]snapshot.Doc, 0, len(docs))
	for _, doc := range docs {
		doc = s.representative(doc)
		if doc != snapshot.None && s.Snapshot.Shape(doc).IsBead() {
			beads = append(beads, doc)
		}
	}
	cards := s.Snapshot.Cards(beads)
	slices.SortFunc(cards, func(a, b *bead.Card) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(cards, func(a, b *bead.Card) bool { return a.ID == b.ID })
}

// graphOf returns the graph of a source of these beads, by the rules of the store's bd.
func (b *Beads) graphOf(source graph.Source) *graph.Graph {
	g := graph.New(source, b.State.Today)
	g.KeepsDeferred = b.Store.Index.KeepsDeferred()
	return g
}

// Under returns the ids of the beads under an epic, at any depth. An epic of another store may have children here.
func (b *Beads) Under(epic string) (ids []string) {
	if _, isHere := b.Find(epic); isHere {
		return b.Graph.Descendants(epic)
	}
	for _, c := range (graphSource{b}).Dependents(epic) {
		if slices.ContainsFunc(c.Edges, func(e bead.Edge) bool { return e.To == epic && e.IsParent() }) {
			ids = append(ids, c.ID)
			ids = append(ids, b.Graph.Descendants(c.ID)...)
		}
	}
	return ids
}

// Blast returns all that a bead comes after and before, if it is in the graph.
func (b *Beads) Blast(id string) (*answer.Blast, bool) {
	return b.graphOf(onceSource{graphSource{b}, map[snapshot.Doc]bool{}}).Blast(id)
}

// onceSource gives each dependent once. A blast asks for the dependents of every
// bead it reaches, and would otherwise decode a bead of n edges n times.
type onceSource struct {
	graphSource
	given map[snapshot.Doc]bool
}

func (s onceSource) Dependents(id string) []*bead.Card {
	var docs []snapshot.Doc
	for _, doc := range s.Snapshot.Pointing(id) {
		if !s.given[doc] {
			s.given[doc] = true
			docs = append(docs, doc)
		}
	}
	return s.cards(docs)
}
