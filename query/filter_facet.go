package query

import (
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/syntax"
)

var statusFilter = Filter{
	Name: "status", Example: "open", Help: "Has that status; all is any",
	apply: func(v *view, f syntax.Filter, s *selection) error {
		if !f.Negated && hasKey(f.Values, bead.Tombstone) {
			s.wantedTombstones.InPlaceUnion(v.snap.Tombstones())
		}
		return anyOf(withStatus)(v, f, s)
	},
}

var typeFilter = Filter{
	Name: "type", Example: "bug", Help: "Has that type",
	apply: anyOf(func(v *view, value string) (*snapshot.Set, error) {
		return v.known("type", snapshot.Type, value, bead.Types())
	}),
}

var labelFilter = Filter{
	Name: "label", Example: "NAME", Help: "Has that label",
	apply: anyOf(func(v *view, value string) (*snapshot.Set, error) {
		return v.snap.Having(snapshot.Label, value), nil
	}),
}

var assigneeFilter = Filter{
	Name: "assignee", Example: "NAME", Help: "Is assigned to that name",
	apply: anyOf(func(v *view, value string) (*snapshot.Set, error) {
		return v.snap.Having(snapshot.Assignee, value), nil
	}),
}

func withStatus(v *view, value string) (*snapshot.Set, error) {
	if bead.Key(value) == "all" {
		return v.snap.All(), nil
	}
	return v.known("status", snapshot.Status, value, append(bead.Statuses(), "all"))
}

// known selects by a facet whose value must be one that bd or the store knows.
func (v *view) known(name string, facet snapshot.Facet, value string, builtIn []string) (*snapshot.Set, error) {
	docs := v.snap.Having(facet, value)
	if docs.Any() || hasKey(builtIn, value) {
		return docs, nil
	}
	for _, own := range v.snap.Values(facet) {
		if own != "" && !hasKey(builtIn, own) {
			builtIn = append(builtIn, own)
		}
	}
	return nil, badValue(name, value, builtIn)
}

// hasKey reports whether value, however it is spelled, is among values.
func hasKey(values []string, value string) bool {
	return slices.ContainsFunc(values, func(other string) bool { return bead.Key(other) == bead.Key(value) })
}
