package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bd-explore/graph"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
)

// find returns the version of the bead with exactly this id. In a history that
// is its last whole one.
func (v *view) find(id string) (snapshot.Doc, bool) {
	docs := v.snap.Versions(id)
	if len(docs) == 0 {
		return snapshot.None, false
	}
	if v.past == nil {
		return docs[0], true
	}
	return slices.MaxFunc(docs, v.compareVersions), true
}

// resolveIn returns the id that text names. A tombstone answers only to its whole id.
func resolveIn(snap *snapshot.Snapshot, text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", Usagef("an id is needed")
	}
	if len(snap.Versions(text)) > 0 {
		return text, nil
	}
	var ids []string
	snapshot.Each(snap.Containing(text).Difference(snap.Tombstones()), func(doc snapshot.Doc) { ids = append(ids, snap.ID(doc)) })
	return bead.Resolve(text, ids)
}

// resolve is resolveIn for the view, and says where else an unknown id may be.
func (v *view) resolve(text string) (string, error) {
	id, err := resolveIn(v.snap, text)
	switch {
	case !isUnknownID(err):
	case slices.ContainsFunc(v.uncommitted, func(d snapshot.Difference) bool { return strings.Contains(d.ID, text) }):
		err = fmt.Errorf("%w in this commit; it is uncommitted, so use --at now", err)
	case v.past != nil:
		err = fmt.Errorf("%w%s", err, whyNeverSeen(err, v.meta.Warnings))
	case v.x.Store.Repo != nil && v.x.Store.Repo.Shallow():
		err = fmt.Errorf("%w; it may be in the history that this shallow clone is missing", err)
	case v.x.Store.Repo != nil:
		err = fmt.Errorf("%w; if it was deleted, `history` and --at all will find it", err)
	}
	return id, err
}

func isUnknownID(err error) bool {
	unresolved, ok := errors.AsType[*bead.IDError](err)
	return ok && len(unresolved.Candidates) == 0
}

// graph returns the graph of the view's beads.
func (v *view) graph() *graph.Graph {
	if v.edges == nil {
		v.edges = graph.New(source{v}, v.today)
	}
	return v.edges
}

// source is a view as a graph.Source.
type source struct{ *view }

func (s source) isBead(doc snapshot.Doc) bool {
	shape := s.snap.Shape(doc)
	return !shape.Tombstone() && !shape.Memory()
}

func (s source) Card(id string) (*bead.Card, bool) {
	if doc, ok := s.find(id); ok && s.isBead(doc) {
		return s.snap.Card(doc), true
	}
	return nil, false
}

func (s source) Dependents(id string) []*bead.Card {
	return slices.DeleteFunc(s.cards(s.snap.Pointing(id)), func(c *bead.Card) bool {
		return !slices.ContainsFunc(c.Edges, func(e bead.Edge) bool { return e.To == id })
	})
}

func (s source) Unclosed() []*bead.Card { return s.cards(s.snap.Unclosed()) }

// cards returns the cards of those of docs that are beads, by id and each bead once.
func (s source) cards(docs []snapshot.Doc) []*bead.Card {
	cards := make([]*bead.Card, 0, len(docs))
	for _, doc := range docs {
		if s.isBead(doc) {
			cards = append(cards, s.snap.Card(doc))
		}
	}
	slices.SortFunc(cards, func(a, b *bead.Card) int { return strings.Compare(a.ID, b.ID) })
	if s.past != nil {
		cards = slices.CompactFunc(cards, func(a, b *bead.Card) bool { return a.ID == b.ID })
		for i := range cards {
			cards[i], _ = s.Card(cards[i].ID)
		}
	}
	return cards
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
