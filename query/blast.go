package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bd-explore/indexer"
	"bd-explore/query/answer"
	"bd-explore/query/corpus"
)

// Blast finds everything upstream and downstream of a bead, and its epics.
func (s *Service) Blast(ctx context.Context, req BeadRequest) (*answer.Blast, error) {
	if err := req.OneStore("blast"); err != nil {
		return nil, err
	}
	return askAbout(ctx, s, req, indexer.Committed, func(root corpus.Named) (*answer.Blast, error) {
		around, err := root.Around(root.Doc())
		if err != nil {
			return nil, err
		}
		blast, ok := around.Blast(root.ID)
		if !ok {
			return nil, fmt.Errorf("%s is deleted or a memory, so it has no place in the graph; `show` prints it", root.ID)
		}
		blast.FormerID = root.Store.AskedAs(root.ID)
		markChanges(blast, around.Since)
		describeOutside(around, blast.Outside)
		adviseOnCycles(blast, around)
		blast.Meta = corpus.About(around)
		return blast, nil
	})
}

// markChanges says what has become of a blast's beads since its commit.
func markChanges(b *answer.Blast, since corpus.Since) {
	if since.Present == nil {
		return
	}
	b.Root.Now = since.Status(b.Root.ID, b.Root.Status)
	for _, steps := range [][]answer.Step{b.BlockedBy, b.Upstream, b.Downstream} {
		for i := range steps {
			steps[i].Now = since.Status(steps[i].ID, steps[i].Status)
		}
	}
	for i := range b.Ancestors {
		b.Ancestors[i].Now = since.Status(b.Ancestors[i].ID, b.Ancestors[i].Status)
	}

	now, exists := since.Present.Blast(b.Root.ID)
	if !exists {
		if b.Root.Now == answer.Gone {
			b.Present = &answer.Readiness{NotReady: "it has been deleted", BlockedBy: []answer.Step{}}
		}
		return
	}
	sameBlockers := slices.EqualFunc(now.BlockedBy, b.BlockedBy, func(x, y answer.Step) bool { return x.ID == y.ID })
	if b.Root.Now != "" || now.Ready != b.Ready || now.Blocked != b.Blocked || !sameBlockers {
		b.Present = &now.Readiness
	}
}

// adviseOnCycles gives a command to each break that the present still needs.
func adviseOnCycles(blast *answer.Blast, b *corpus.Beads) {
	if len(blast.Breaks) == 0 {
		return
	}
	present := cmp.Or(b.Since.Present, b)
	now, exists := present.Blast(blast.Root.ID)
	if !exists {
		return
	}
	needed := map[answer.Break]bool{}
	for _, cut := range now.Breaks {
		needed[cut] = true
	}
	advice := newAdviser(present)
	for i, cut := range blast.Breaks {
		if needed[cut] {
			blast.Breaks[i].Command = advice.breaking(cut)
		}
	}
}

// describeOutside gives a title and a status to the blockers that are in other stores.
func describeOutside(b *corpus.Beads, blockers []answer.Outside) {
	for i := range blockers {
		o := &blockers[i]
		ref := b.Elsewhere(o.ID)
		o.Title = ref.Title
		o.Status = ref.Status
		o.Store = ref.Store
		if ref.ID != o.ID {
			o.Provider = ref.ID
		}
	}
}
