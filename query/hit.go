package query

import (
	"context"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// hit puts a version in its surroundings.
func (v *view) hit(ctx context.Context, doc snapshot.Doc, b *bead.Bead) (answer.Hit, error) {
	around, err := v.around(ctx, doc)
	if err != nil {
		return answer.Hit{}, err
	}
	hit := answer.Hit{Record: b.Record(), Bead: b, Neighbors: around.neighbors(b, v.consultedNames()), Now: v.statusNow(b.ID, b.Status)}
	around.describeNeighbors(ctx, hit.Neighbors)
	hit.Store = v.x.Label
	hit.FormerID = v.askedAs[b.ID]
	_, hit.Uncommitted = v.changeSince(b.ID)
	if v.past == nil && (v.named || hit.Uncommitted) {
		hit.At = atOf(v.state.About)
	}
	if b.Type == bead.Epic {
		if closed, total := around.graph().Progress(b.ID); total > 0 {
			hit.Progress = &answer.Progress{Closed: closed, Total: total}
		}
	}
	if v.past != nil {
		v.markVersion(&hit, doc, around)
	}
	return hit, nil
}
