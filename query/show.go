package query

import (
	"context"
	"slices"

	"bd-explore/query/answer"
)

// Show returns whole beads.
func (s *Service) Show(ctx context.Context, req ShowRequest) (*answer.Hits, error) {
	if len(req.IDs) == 0 || req.Offset < 0 {
		return nil, Usagef("show needs an id, and an offset that is not negative")
	}
	return askAll(ctx, s, req.Scope, latest, func(g *group) (*answer.Hits, error) {
		beads, err := g.resolveEach(req.IDs)
		if err != nil {
			return nil, err
		}
		a := &answer.Hits{Purpose: answer.Shown, Offset: req.Offset, Total: len(beads)}
		for _, one := range beads {
			doc, _ := one.find(one.id)
			b := one.snap.Bead(doc)
			if one.mayHaveFormerMentions(b) {
				one.ever(ctx) // so that its neighbours include them
			}
			hit, err := one.hit(ctx, doc, b)
			if err != nil {
				return nil, err
			}
			a.Hits = append(a.Hits, hit)
		}
		return a, nil
	})
}

// resolveEach returns the beads that texts name, each once, and keeps only their views.
func (g *group) resolveEach(texts []string) (beads []named, err error) {
	var views []*view
	for _, text := range texts {
		found, err := g.resolve(text)
		if err != nil {
			return nil, err
		}
		for _, one := range found {
			if !slices.Contains(beads, one) {
				beads = append(beads, one)
				views = append(views, one.view)
			}
		}
	}
	g.keepOnly(views...)
	return beads, nil
}
