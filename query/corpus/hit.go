package corpus

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Hit puts a version in its surroundings.
func (b *Beads) Hit(doc snapshot.Doc) (answer.Hit, error) { return b.hit(doc, b.renames()) }

// WholeHit is Hit with the mentions that use a former id, for which it may read the history.
func (b *Beads) WholeHit(doc snapshot.Doc) (answer.Hit, error) {
	if mayHaveFormerMentions(b.Snapshot, b.Snapshot.Record(doc)) {
		return b.hit(doc, b.Store.Names())
	}
	return b.Hit(doc)
}

func (b *Beads) hit(doc snapshot.Doc, names timeline.Names) (answer.Hit, error) {
	around, err := b.Around(doc)
	if err != nil {
		return answer.Hit{}, err
	}
	whole := b.Snapshot.Bead(doc)
	hit := answer.Hit{Record: whole.Record(), Bead: whole, Store: b.Store.Label, FormerID: b.Store.askedAs[whole.ID]}
	hit.Outdated = whole.Outdated()
	if hit.FormerID != "" {
		names = b.Store.Names()
	}
	hit.Neighbors = neighbors(around, hit.Record, whole.Edges, names)
	describeNeighbors(around, hit.Neighbors)
	if whole.Type == bead.Epic {
		if closed, total := around.Graph.Progress(whole.ID); total > 0 {
			hit.Progress = &answer.Progress{Closed: closed, Total: total}
		}
	}
	b.mark(&hit, doc, around)
	return hit, nil
}
