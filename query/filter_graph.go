package query

import (
	"slices"

	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/syntax"
)

var epicFilter = Filter{
	Name: "epic", Example: "ID", Help: "Is under that epic, at any depth",
	takesID: true, apply: anyOf(underEpic),
}

func underEpic(v *view, value string) (*snapshot.Set, error) {
	id, err := v.resolveValue(value)
	if err != nil {
		return nil, err
	}
	if _, isHere := v.find(id); isHere {
		return v.setOf(v.graph().Descendants(id)), nil
	}
	// An epic of another store may have children in this one.
	var ids []string
	for _, c := range (graphSource{v}).Dependents(id) {
		if slices.ContainsFunc(c.Edges, func(e bead.Edge) bool { return e.To == id && e.IsParent() }) {
			ids = append(ids, c.ID)
			ids = append(ids, v.graph().Descendants(c.ID)...)
		}
	}
	return v.setOf(ids), nil
}

var isFilter = Filter{
	Name: "is", Example: "ready|blocked|stale", Help: "Is in that state, as bd decides it",
	apply: func(v *view, f syntax.Filter, s *selection) error {
		if !f.Negated && len(f.Values) == 1 && hasKey(f.Values, "ready") {
			s.byTriage = true
		}
		return anyOf(func(v *view, state string) (*snapshot.Set, error) {
			ids, err := v.inState(state)
			return v.setOf(ids), err
		})(v, f, s)
	},
}

func (v *view) inState(state string) ([]string, error) {
	switch bead.Key(state) {
	case "ready":
		return v.latest().graph().Ready(), nil
	case "blocked":
		return v.latest().graph().Blocked(), nil
	case "stale":
		return v.latest().graph().Stale(), nil
	}
	return nil, badValue("is", state, []string{"ready", "blocked", "stale"})
}
