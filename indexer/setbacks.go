package indexer

import (
	"context"

	"bd-explore/indexer/setback"
	"bd-explore/indexer/source"
)

// setbacksName ends in the version of the rules that find them.
const setbacksName = "setbacks4"

// Setbacks returns those of the history that leads to a state of this store. If
// the store has no history, the report has none, and a warning that says so.
func (s *Store) Setbacks(ctx context.Context, state *State) (*setback.Report, error) {
	s.choose(ctx)
	revision := state.At.revision()
	strands, err := s.sources.Strands(ctx, revision)
	if err != nil && !s.sources.HasHistory() {
		return &setback.Report{Warnings: []string{"undone work cannot be looked for: " + err.Error()}}, nil
	}
	if err != nil {
		return nil, err
	}
	report, err := committedSetbacks(ctx, s, strands, revision == "")
	if err != nil {
		return nil, err
	}
	uncommitted, err := uncommittedSetbacks(ctx, s, state)
	if err != nil {
		return nil, err
	}
	report.Setbacks = append(report.Setbacks, uncommitted...)
	report.Warnings = s.health.OfHistory(report.Warnings)
	return report, nil
}

// committedSetbacks searches the commits that the stored report does not cover.
// If keep is set, the result takes that one's place.
func committedSetbacks(ctx context.Context, s *Store, strands source.Strands, keep bool) (*setback.Report, error) {
	report := setback.Decode(s.cache.DocNote(setbacksName))
	if report == nil || report.Basis.Ancestry != strands.Basis().Ancestry {
		report = &setback.Report{}
	}
	if report.Basis == strands.Basis() {
		return report, nil
	}
	if _, isOnlyCode := strands.OnlyCodeSince(ctx, report.Basis); !isOnlyCode {
		t, gaps, err := strands.Timeline(ctx)
		if err != nil {
			return nil, err
		}
		report = setback.Find(t, s.Compose(t.Docs()), report)
		report.Warnings = gaps
	}
	report.Basis = strands.Basis()
	if !keep {
		return report, nil
	}
	return report, s.cache.SetDocNote(setbacksName, report.Encode())
}

// uncommittedSetbacks returns those of a working file against the commit that it was edited from.
func uncommittedSetbacks(ctx context.Context, s *Store, state *State) ([]setback.Setback, error) {
	head, isFile := s.sources.EditedFrom(ctx, state.About)
	if !isFile {
		return nil, nil
	}
	committed, err := s.sources.Open(ctx, head)
	if err != nil {
		return nil, err
	}
	return setback.InWorkingFile(committed.Snapshot, s.Compose(state.Snapshot.Docs())), nil
}
