package query

import (
	"context"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
	"bd-explore/query/rank"
)

// ranked turns a ranking into an answer.
func (v *view) ranked(ctx context.Context, result *rank.Result) (*answer.Hits, error) {
	const namedTwins = 5
	a := &answer.Hits{Purpose: answer.Ranked, Total: result.Total, Weights: result.Weights, Caveats: result.Caveats}
	for _, found := range result.Hits {
		hit, err := v.hit(ctx, found.Doc, found.Bead)
		if err != nil {
			return nil, err
		}
		hit.Named = found.Naming != rank.Unnamed
		hit.Score = found.Score
		hit.Matches = found.Matches
		hit.Why = found.Why
		hit.TwinCount = len(found.Twins)
		for _, doc := range found.Twins[:min(len(found.Twins), namedTwins)] {
			c := v.snap.Card(doc)
			hit.Twins = append(hit.Twins, answer.Neighbor{ID: c.ID, Status: c.Status, Now: v.statusNow(c.ID, c.Status)})
		}
		a.Hits = append(a.Hits, hit)
	}
	return a, nil
}

// hit puts a version in its surroundings.
func (v *view) hit(ctx context.Context, doc snapshot.Doc, b *bead.Bead) (answer.Hit, error) {
	around, err := v.around(ctx, doc)
	if err != nil {
		return answer.Hit{}, err
	}
	hit := answer.Hit{Bead: b, Neighbors: around.neighbors(b, v.consultedNames()), Now: v.statusNow(b.ID, b.Status)}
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

// Show returns whole beads.
func (s *Service) Show(ctx context.Context, req ShowRequest) (*answer.Hits, error) {
	if len(req.IDs) == 0 || req.Offset < 0 {
		return nil, Usagef("show needs an id, and an offset that is not negative")
	}
	return askNow(ctx, s, req.Scope, func(v *view) (*answer.Hits, error) {
		a := &answer.Hits{Purpose: answer.Shown, Offset: req.Offset}
		shown := map[string]bool{}
		for _, text := range req.IDs {
			id, err := v.resolve(text)
			if err != nil {
				return nil, err
			}
			if shown[id] {
				continue
			}
			shown[id] = true
			doc, _ := v.find(id)
			b := v.snap.Bead(doc)
			if v.mayHaveFormerMentions(b) {
				v.ever(ctx) // so that its neighbours include them
			}
			hit, err := v.hit(ctx, doc, b)
			if err != nil {
				return nil, err
			}
			a.Hits = append(a.Hits, hit)
		}
		a.Total = len(a.Hits)
		return a, nil
	})
}
