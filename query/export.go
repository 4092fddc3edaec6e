package query

import (
	"context"
	"slices"

	"bd-explore/indexer/export"
	"bd-explore/query/answer"
)

// Export returns beads as bd import takes them.
func (s *Service) Export(ctx context.Context, req ShowRequest) (*answer.Export, error) {
	if len(req.IDs) == 0 || req.Offset != 0 {
		return nil, Usagef("show --format jsonl needs an id, and takes no offset")
	}
	return askNow(ctx, s, req.Scope, func(v *view) (*answer.Export, error) {
		a := &answer.Export{}
		var ids []string
		for _, text := range req.IDs {
			id, err := v.resolve(text)
			if err != nil {
				return nil, err
			}
			if slices.Contains(ids, id) {
				continue
			}
			ids = append(ids, id)
			doc, _ := v.find(id)
			a.Lines = append(a.Lines, export.Importable(v.snap.Line(doc), v.snap.Bead(doc)))
		}
		return a, nil
	})
}
