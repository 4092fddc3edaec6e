package filter

import (
	"bd-explore/indexer/snapshot"
	"bd-explore/internal/bead"
	"bd-explore/query/corpus"
	"bd-explore/query/syntax"
)

var epicFilter = Filter{
	Name: "epic", Example: "ID", Help: "Is under that epic, at any depth",
	takesID: true, apply: anyOf(underEpic),
}

func underEpic(c *corpus.Corpus, value string) (*snapshot.Set, error) {
	id, err := resolve(c, value)
	if err != nil {
		return nil, err
	}
	return c.Collect(func(b *corpus.Beads) *snapshot.Set { return b.SetOf(b.Under(id)...) }), nil
}

var isFilter = Filter{
	Name: "is", Example: "ready|blocked|stale", Help: "Is in that state, as bd decides it",
	apply: func(s *Selection, f syntax.Filter) error {
		if !f.Negated && len(f.Values) == 1 && hasKey(f.Values, "ready") {
			s.byTriage = true
		}
		return anyOf(inEach(inState))(s, f)
	},
}

func inState(b *corpus.Beads, state string) (*snapshot.Set, error) {
	latest := b.Latest().Graph
	switch bead.Key(state) {
	case "ready":
		var ids []string
		for _, card := range latest.Ready() {
			ids = append(ids, card.ID)
		}
		return b.SetOf(ids...), nil
	case "blocked":
		return b.SetOf(latest.Blocked()...), nil
	case "stale":
		return b.SetOf(latest.Stale()...), nil
	}
	return nil, badValue("is", state, []string{"ready", "blocked", "stale"})
}
