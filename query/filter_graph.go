package query

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/syntax"
)

var epicFilter = Filter{
	Name: "epic", Example: "ID", Help: "Is under that epic, at any depth",
	apply: anyOf(func(v *view, value string) (*snapshot.Set, error) {
		id, err := v.resolve(value)
		if err != nil {
			return nil, err
		}
		return v.setOf(v.graph().Descendants(id)), nil
	}),
}

var isFilter = Filter{
	Name: "is", Example: "ready|blocked|stale", Help: "Is in that state, as bd decides it",
	apply: func(v *view, f syntax.Filter, s *selection) error {
		return anyOf(func(v *view, state string) (*snapshot.Set, error) {
			ids, err := v.inState(state)
			if bead.Key(state) == "ready" && !f.Negated && len(f.Values) == 1 {
				s.order = ids // that of triage
			}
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
