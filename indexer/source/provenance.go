package source

import (
	"context"

	"bd-explore/indexer/doltbeads"
)

// Bindings returns what bd's provenance log says of commits. Only a Dolt database has one.
func (s *Sources) Bindings(ctx context.Context) ([]doltbeads.Binding, error) {
	if s.Dolt == nil {
		return nil, nil
	}
	_, root, err := s.Dolt.workingSet(ctx)
	if err != nil {
		return nil, err
	}
	return s.Dolt.beads.Bindings(root)
}
