package indexer

import (
	"cmp"
	"context"
	"strings"

	"bd-explore/indexer/setback"
	"bd-explore/indexer/snapshot"
	"bd-explore/indexer/timeline"
	"bd-explore/query/answer"
)

// setbacksName ends in the version of the rules that find them.
const setbacksName = "setbacks2"

// Setbacks returns those of the history that leads to state, which at names.
// Those of the present are kept until its history grows.
func (x *Indexer) Setbacks(ctx context.Context, at string, state *State) (*setback.Report, error) {
	report, err := x.committedSetbacks(ctx, cmp.Or(at, AtNow))
	if err != nil || state.About.Source != answer.FromFile || x.git == nil {
		return report, err
	}
	head, err := x.git.head(ctx)
	if err != nil || head.Key == state.About.Digest {
		return report, nil //nolint:nilerr // with no export at HEAD, the file has taken nothing back
	}
	committed, err := x.OpenPoint(ctx, head)
	if err != nil {
		return nil, err
	}
	for _, s := range setback.InWorkingFile(committed.Snapshot, x.Index.Compose(state.Snapshot.Docs(), nil)) {
		s.Source = head
		report.Setbacks = append(report.Setbacks, s)
	}
	return report, nil
}

func (x *Indexer) committedSetbacks(ctx context.Context, at string) (*setback.Report, error) {
	strands, err := x.strands(ctx, at)
	if err != nil {
		return nil, err
	}
	stored := setback.Decode(x.Index.DocNote(x.own(setbacksName)))
	if stored != nil && stored.Basis == x.basis(ctx, strands) {
		return stored, nil
	}
	t, warnings, err := x.weave(ctx, strands)
	if err != nil {
		return nil, err
	}
	var ancestries []string
	for _, s := range strands {
		ancestries = append(ancestries, s.ancestry())
	}
	ancestry := strings.Join(ancestries, " ")
	if stored != nil && stored.Ancestry != ancestry {
		stored = nil
	}
	report := setback.Find(t, x.Index.Compose(t.Docs(), nil), stored)
	report.Basis = x.basis(ctx, strands)
	report.Ancestry = ancestry
	report.Warnings = warnings
	if at != AtNow {
		return report, nil
	}
	return report, x.write(func(w *snapshot.Writer) error {
		w.SetDocNote(x.own(setbacksName), report.Encode())
		return nil
	})
}

// basis identifies all that a summary of some strands depends on.
func (x *Indexer) basis(ctx context.Context, strands []strand) string {
	parts := []string{x.choose(ctx).errNoDolt().Error()}
	for _, s := range strands {
		parts = append(parts, s.tip, s.ancestry())
	}
	return strings.Join(parts, " ")
}

// Names reports whether --at reads a commit's own state when given its hash. In a
// Dolt store, a git revision may stand for Dolt's state at that time instead.
func (x *Indexer) Names(ctx context.Context, p timeline.Point) bool {
	c := x.choose(ctx)
	return p.Origin == timeline.Dolt || c.dolt == nil || c.exportIsCurrent
}
