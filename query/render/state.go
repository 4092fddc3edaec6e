package render

import (
	"slices"
	"strings"

	"bd-explore/internal/plain"
	"bd-explore/internal/styled"
	"bd-explore/query/answer"
)

// reflects says which state of the store an answer is about. It ends the last
// line of every answer.
func reflects(s *answer.Snapshot) styled.Text {
	if s.Store != "" {
		return styled.Format("%s: %s", s.Store, stateOf(s))
	}
	return stateOf(s)
}

func stateOf(s *answer.Snapshot) styled.Text {
	var text styled.Text
	switch {
	case s.History && s.WithPresent:
		return styled.Format("all history up to %s (%s), and now", briefly(s), day(s.Date))
	case s.History:
		return styled.Format("all history up to %s (%s)", briefly(s), day(s.Date))
	case s.Source == answer.FromDatabase:
		return styled.Format("now (bd's database)")
	case s.Source == answer.FromFile && s.Written.IsZero():
		return styled.Format("now (the export file)")
	case s.Source == answer.FromFile:
		return styled.Format("the export file, last written %s", day(s.Written))
	case s.Fetched:
		return styled.Format("%s (%s), as last fetched", briefly(s), day(s.Date))
	case s.ClockCommit != "":
		return styled.Format("%s (%s), %s", commitName(nil, s.DoltCommit), day(s.Date), byTheClock(s))
	case s.Written.IsZero():
		text = styled.Format("%s (%s)", briefly(s), day(s.Date))
	default:
		text = styled.Format("%s (export last written %s)", briefly(s), day(s.Written))
	}
	if s.Uncommitted > 0 {
		return styled.Format("%s · %s uncommitted (see %s)", text, plain.Count(s.Uncommitted, "bead", "beads"), styled.Advice("at", "now"))
	}
	return text
}

// briefly is reflects in as few words as name the snapshot.
func briefly(s *answer.Snapshot) string {
	switch {
	case s.Source == answer.FromCommit:
		return "commit " + short(*s.Commit)
	case s.ClockCommit != "":
		return commitName(nil, s.DoltCommit) + ", " + byTheClock(s)
	case s.Source == answer.FromDolt:
		return commitName(nil, s.DoltCommit)
	}
	return "now"
}

func byTheClock(s *answer.Snapshot) string {
	return "chosen by the clock for commit " + short(s.ClockCommit)
}

// commitName abbreviates a commit of git's or, if that is nil, of Dolt's, as --at takes it.
func commitName(git, dolt *string) string {
	if git != nil {
		return short(*git)
	}
	return "dolt:" + short(*dolt)
}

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
func reflectsAll(m *answer.Meta, budget int) styled.Text {
	if len(m.Stores) < 2 {
		return reflects(m.Snapshot)
	}
	return listStates(m.Stores, convert(m.Stores, func(s answer.Snapshot) styled.Text { return stateOf(&s) }), budget)
}

// listStates gives the state of each store, as far as their share of the budget goes.
func listStates(stores []answer.Snapshot, states []styled.Text, budget int) styled.Text {
	total := plain.Count(len(stores), "store", "stores")
	n := 0
	lines, _ := fit(budget/storesShare, func(p *page) {
		names := map[string][]string{}
		for i, state := range states[:n] {
			names[state.String()] = append(names[state.String()], stores[i].Store)
		}
		text := styled.Format("%s", total)
		separator := " · "
		for _, state := range states[:n] {
			if alike := names[state.String()]; alike != nil {
				text = styled.Format("%s%s%s: %s", text, separator, strings.Join(alike, ", "), state)
				separator = "; "
				delete(names, state.String())
			}
		}
		if 0 < n && n < len(stores) {
			text = styled.Format("%s; … %d more", text, len(stores)-n)
		}
		p.linef("", "%s", text)
	}, upTo(&n, len(stores)))
	areAlike := !slices.ContainsFunc(states, func(state styled.Text) bool { return !slices.Equal(state, states[0]) })
	if n < len(stores) && areAlike {
		return styled.Format("%s, each %s", total, states[0])
	}
	return lines[0].Text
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
	kept := 0
	_, _, _ = fitValue(budget/storesShare, func() any { return m.Stores[:kept] }, upTo(&kept, len(m.Stores))) // an error will come again, to the caller
	m.StoresOmitted = len(m.Stores) - kept
	m.Stores = m.Stores[:kept]
	return m
}
