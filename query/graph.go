package query

import (
	"cmp"
	"context"
	"fmt"

	"bd-explore/graph"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Blast finds everything upstream and downstream of a bead, and its epics.
func (s *Service) Blast(ctx context.Context, req BeadRequest) (*answer.Blast, error) {
	return ask(ctx, s, req.Scope, func(v *view) (*answer.Blast, error) {
		id, err := v.resolve(req.ID)
		if err != nil {
			return nil, err
		}
		doc, _ := v.find(id)
		around, err := v.around(ctx, doc)
		if err != nil {
			return nil, err
		}
		formerID := v.askedAs[id]
		v.narrowTo(around)
		blast, ok := v.blast(id)
		if !ok {
			return nil, fmt.Errorf("%s is deleted or a memory, so it has no place in the graph; `show` prints it", id)
		}
		blast.FormerID = formerID
		v.markBlast(blast)
		return blast, nil
	})
}

func (v *view) blast(id string) (*answer.Blast, bool) {
	return graph.New(onceSource{graphSource{v}, map[snapshot.Doc]bool{}}, v.today).Blast(id)
}

// onceSource gives each dependent once. A blast asks for the dependents of every
// bead it reaches, and would otherwise decode a bead of n edges n times.
type onceSource struct {
	graphSource
	given map[snapshot.Doc]bool
}

func (s onceSource) Dependents(id string) []*bead.Card {
	var docs []snapshot.Doc
	for _, doc := range s.snap.Pointing(id) {
		if !s.given[doc] {
			s.given[doc] = true
			docs = append(docs, doc)
		}
	}
	return s.cards(docs)
}

// Triage says what to resume, what to pick next and why.
func (s *Service) Triage(ctx context.Context, req TriageRequest) (*answer.Triage, error) {
	if req.Limit < 0 {
		return nil, Usagef("the limit must be at least 1")
	}
	return askNow(ctx, s, req.Scope, func(v *view) (*answer.Triage, error) {
		v.narrowTo(v.latest())
		keep, err := v.narrow(ctx, req)
		if err != nil {
			return nil, err
		}
		plan := v.graph().Triage(graph.TriageOptions{Keep: keep, Limit: cmp.Or(req.Limit, defaultLimit)})
		for i := range plan.Recommendations {
			pick := &plan.Recommendations[i]
			pick.Labels = append(pick.Labels, v.labels(pick.ID)...)
		}
		plan.Undone = v.undonePicks(ctx, s.at(req.Scope), plan.Recommendations)
		plan.ByStatus = v.statusCounts()
		return &answer.Triage{Triage: *plan, Explain: req.Explain}, nil
	})
}
