package indexer

import (
	"context"
	"slices"
	"strings"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
)

const pastName = "past"

// Past is every state that a store's beads were ever in.
type Past struct {
	*timeline.Past
	// All has one version for each of them.
	All *State
	// Latest is the state in which the history ends.
	Latest *State
}

// Past returns all that the store's history holds.
func (x *Indexer) Past(ctx context.Context) (*Past, error) {
	p, err := x.currentPast(ctx)
	if err != nil {
		return nil, err
	}
	if p.Docs.IsEmpty() {
		return nil, x.errNoHistory(p.Warnings)
	}
	return x.openPast(ctx, p)
}

// KnownPast returns the past as it was last indexed, or nil. It reads no history.
func (x *Indexer) KnownPast(ctx context.Context) *Past {
	p := x.storedPast()
	if p == nil && x.git != nil && x.keepsHistory() {
		if t := x.knownTimeline(x.git); len(t.Commits) > 0 {
			p = t.Past(x.Index.Compose(t.Docs(), nil))
		}
	}
	if p == nil {
		return nil
	}
	past, _ := x.openPast(ctx, p) // it only serves a hint
	return past
}

func (x *Indexer) storedPast() *timeline.Past {
	return timeline.DecodePast(x.Index.DocNote(x.own(pastName)))
}

// currentPast brings the stored past up to the heads.
func (x *Indexer) currentPast(ctx context.Context) (*timeline.Past, error) {
	strands, err := x.strands(ctx, AtAll)
	if err != nil {
		return nil, err
	}
	var basis []string
	for _, s := range strands {
		basis = append(basis, s.tip, s.ancestry())
	}
	if p := x.storedPast(); p != nil && p.Basis == strings.Join(basis, " ") {
		return p, nil
	}
	t, warnings, err := x.weave(ctx, strands)
	if err != nil {
		return nil, err
	}
	p := t.Past(x.Index.Compose(t.Docs(), nil))
	p.Basis = strings.Join(basis, " ")
	p.Warnings = warnings
	return p, x.write(func(w *snapshot.Writer) error {
		w.SetDocNote(x.own(pastName), p.Encode())
		return nil
	})
}

func (x *Indexer) openPast(ctx context.Context, p *timeline.Past) (*Past, error) {
	tip := p.Tips[len(p.Tips)-1]
	latest, err := x.OpenPoint(ctx, tip)
	if err != nil {
		return nil, err
	}
	about := describe(tip)
	about.History = true
	return &Past{Past: p, All: x.newState(x.Index.Compose(p.Docs, slices.Clone(p.Warnings)), about), Latest: latest}, nil
}
