package indexer

import (
	"context"
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

const pastName = "past"

// Past is every state that a store's beads were ever in, the present included.
type Past struct {
	*timeline.Past
	// All has one version for each of them.
	All *State
	// Latest is the present or, if that is gone, the last commit.
	Latest *State
}

// Past returns all that the store's history and its present hold.
func (x *Indexer) Past(ctx context.Context) (*Past, error) {
	p, err := x.currentPast(ctx)
	if err != nil {
		return nil, err
	}
	past, err := x.openPast(ctx, p)
	if err != nil {
		return nil, err
	}
	if c := x.choose(ctx); past.Docs.IsEmpty() && c.dolt == nil {
		return nil, x.errNoHistory(ctx, p.Warnings)
	}
	return past, nil
}

// KnownPast returns the past as it was last indexed, or nil. It reads no history.
func (x *Indexer) KnownPast(ctx context.Context) *Past {
	var timelines []*timeline.Timeline
	known := func(a archive) {
		if t := x.knownTimeline(a); len(t.Commits) > 0 {
			timelines = append(timelines, t)
		}
	}
	p := x.storedPast()
	if p == nil && x.git != nil {
		known(x.git)
	}
	if d := x.choose(ctx).dolt; p == nil && d != nil {
		known(d)
	}
	if timelines != nil {
		p = timeline.Join(timelines...).Past(x.Index)
	}
	if p == nil {
		return nil
	}
	past, _ := x.openPast(ctx, p) // it only serves a hint
	return past
}

// names returns the renames in a history, up to the state in which it ends.
func (x *Indexer) names(h *History) timeline.Names {
	renames := h.Renames()
	if h.Pending != nil {
		renames = append(renames, timeline.PendingRenames(h.TipDocs(), h.Pending.Snapshot, x.Index)...)
	}
	switch {
	case len(renames) == 0:
		return timeline.Names{}
	case h.Latest != nil:
		return timeline.NewNames(renames, h.Latest.Snapshot, h.All.Snapshot)
	}
	return timeline.NewNames(renames, x.Index.Compose(h.DocsAt(len(h.Timeline.Commits)-1), nil), h.All.Snapshot)
}

func (x *Indexer) storedPast() *timeline.Past {
	return timeline.DecodePast(x.Index.DocNote(x.own(pastName)))
}

// currentPast brings the stored past up to the heads.
func (x *Indexer) currentPast(ctx context.Context) (*timeline.Past, error) {
	strands, err := x.strands(ctx, AtNow)
	if err != nil {
		return nil, err
	}
	if p := x.storedPast(); p != nil && p.Basis == x.basis(ctx, strands) {
		return p, nil
	}
	t, warnings, err := x.weave(ctx, strands)
	if err != nil {
		return nil, err
	}
	p := t.Past(x.Index)
	p.Basis = x.basis(ctx, strands)
	p.Warnings = warnings
	return p, x.write(func(w *snapshot.Writer) error {
		w.SetDocNote(x.own(pastName), p.Encode())
		return nil
	})
}

// openPast adds the present to p.
func (x *Indexer) openPast(ctx context.Context, p *timeline.Past) (*Past, error) {
	about := answer.Snapshot{History: true}
	for _, tip := range p.Tips {
		named := x.Describe(tip)
		about.Source = named.Source
		about.Date = named.Date
		if tip.Origin == timeline.Dolt {
			about.DoltCommit = named.DoltCommit
		} else {
			about.Commit = named.Commit
		}
	}
	warnings := slices.Clone(p.Warnings)
	latest, err := x.Latest(ctx)
	if err != nil {
		if x.choose(ctx).database {
			warnings = append(warnings, "the present is left out: "+err.Error())
		}
		if latest, err = x.OpenPoint(ctx, p.Tips[len(p.Tips)-1]); err != nil {
			return nil, err
		}
	}
	about.WithPresent = latest.About.Source == answer.FromFile || latest.About.Source == answer.FromDatabase
	p.AddPresent(latest.Snapshot, x.Index)
	all := x.newState(x.Index.Compose(p.Docs, warnings), about)
	all.Warn(x.Behind()...)
	return &Past{Past: p, All: all, Latest: latest}, nil
}
