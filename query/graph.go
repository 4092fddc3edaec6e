package query

import (
	"context"
	"fmt"

	"bd-explore/graph"
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/answer"
)

// Blast finds everything upstream and downstream of a bead, and its epics.
func (s *Service) Blast(ctx context.Context, req BeadRequest) (*answer.Blast, error) {
	if err := req.OneStore("blast"); err != nil {
		return nil, err
	}
	return askAbout(ctx, s, req.Scope, req.ID, committed, func(v *view, id string) (*answer.Blast, error) {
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
		v.describeOutside(ctx, blast.Outside)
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
