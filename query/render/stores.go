package render

import (
	"fmt"
	"slices"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/query/answer"
)

// storesShare is the part of a budget that the states of several stores may take: a quarter.
const storesShare = 4

// inStore ends the stamp of a bead with its store, if the answer names that.
func inStore(store string) string {
	if store == "" {
		return ""
	}
	return " · in " + store
}

// reflectsAll is reflects for an answer that may be about several stores. Those
// in the same state share an entry.
func reflectsAll(m *answer.Meta, budget int) string {
	if len(m.Stores) < 2 {
		return reflects(m.Snapshot)
	}
	return listStates(m.Stores, budget, func(i int) string { return stateOf(&m.Stores[i]) })
}

// listStates says what describe does of each store, as far as its share of the budget goes.
func listStates(stores []answer.Snapshot, budget int, describe func(i int) string) string {
	described := make([]string, len(stores))
	for i := range stores {
		described[i] = describe(i)
	}
	total := plain.Count(len(stores), "store", "stores")
	draw := func(n int) string {
		var states []string
		names := map[string][]string{}
		for i, state := range described[:n] {
			if names[state] == nil {
				states = append(states, state)
			}
			names[state] = append(names[state], stores[i].Store)
		}
		entries := convert(states, func(state string) string { return strings.Join(names[state], ", ") + ": " + state })
		if n < len(stores) {
			entries = append(entries, fmt.Sprintf("… %d more", len(stores)-n))
		}
		return plain.Line(total + " · " + strings.Join(entries, "; "))
	}
	listed := largest(budget/storesShare, len(stores), draw)
	areAlike := !slices.ContainsFunc(described, func(state string) bool { return state != described[0] })
	switch {
	case listed < len(stores) && areAlike:
		return total + ", each " + described[0]
	case listed <= 0:
		return total
	}
	return draw(listed)
}

// brieflyAll is briefly for an answer that may be about several stores.
func brieflyAll(m *answer.Meta) string {
	if len(m.Stores) < 2 {
		return briefly(m.Snapshot)
	}
	return plain.Count(len(m.Stores), "store", "stores")
}

// fitStores keeps the states of the stores, in JSON, within their share of a budget.
func fitStores(m answer.Meta, budget int) answer.Meta {
	if budget == 0 || len(m.Stores) == 0 {
		return m
	}
	kept := largest(budget/storesShare, len(m.Stores), func(n int) string {
		text, _ := plain.JSON(m.Stores[:n]) // an error will come again, to the caller
		return text
	})
	kept = max(kept, 0)
	m.StoresOmitted = len(m.Stores) - kept
	m.Stores = m.Stores[:kept]
	return m
}
