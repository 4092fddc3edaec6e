package query

import (
	"context"

	"bd-explore/indexer/export"
	"bd-explore/query/answer"
)

// Export returns beads as bd import takes them.
func (s *Service) Export(ctx context.Context, req ShowRequest) (*answer.Export, error) {
	if len(req.IDs) == 0 || req.Offset != 0 {
		return nil, Usagef("show --format jsonl needs an id, and takes no offset")
	}
	return askAll(ctx, s, req.Scope, latest, func(g *group) (*answer.Export, error) {
		beads, err := g.resolveEach(req.IDs)
		if err != nil {
			return nil, err
		}
		a := &answer.Export{}
		seen := map[string]bool{}
		for _, one := range beads {
			if seen[one.id] {
				return nil, Usagef("several of the stores have %q, and an export has an id once; give --store once", one.id)
			}
			seen[one.id] = true
			doc, _ := one.find(one.id)
			a.Lines = append(a.Lines, export.Importable(one.snap.Line(doc), one.snap.Bead(doc)))
		}
		return a, nil
	})
}
